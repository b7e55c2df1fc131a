package io.doriscollector.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.doriscollector.sandbox.Fault;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.Headers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More arrives than Doris takes. */
class BackpressureIT extends SandboxScenario {
  private static final int SENDERS = 32;
  private static final int RECORDS = 80;
  private static final String UNAVAILABLE = "14";

  /** 4 MB, in records of 50 KB. */
  private static final LogsData LARGE =
      Otlp.logs(
          "flood",
          Collections.nCopies(RECORDS, Otlp.log("x".repeat(50_000)))
              .toArray(LogRecord.Builder[]::new));

  @Test
  void aQueueOfOneAfterBatchLosesNothingThatItAcknowledged() throws Exception {
    doris.inject(Fault.stall().untilCleared());
    collector
        .otlpPipelines("logs")
        .config(
            """
            processors: {batch: {send_batch_size: 10}}
            exporters: {doris: {sending_queue: {queue_size: 1}}}
            service: {pipelines: {logs: {processors: [batch]}}}
            """)
        .start();

    int acknowledged = 0;
    for (int i = 0; i < 20; i++) {
      acknowledged += acknowledges(Otlp.logs("cart", 5)) ? 5 : 0;
    }
    doris.clearFaults();

    assertThat(acknowledged).isEqualTo(10);
    assertDelivered("otel_logs", acknowledged);
  }

  /** The journal takes more than the heap, and more than one load may hold. */
  @ParameterizedTest
  @ValueSource(strings = {"max_disk_size: 260MiB", "storage: none"})
  void aFloodIsRefusedInTimeAndIntakeResumes(String storage) throws Exception {
    doris.inject(Fault.stall().untilCleared());
    collector
        .otlpPipelines("logs")
        .env("JAVA_OPTS", "-Xmx256m")
        .config(
            """
            processors: {memory_limiter: {limit_mib: 400}}
            exporters:
              doris: {timeout: 10m, sending_queue: {queue_size: 1000000, num_consumers: 1, %s}}
            service: {pipelines: {logs: {processors: [memory_limiter]}}}
            """
                .formatted(storage))
        .start();

    long acknowledged = floodUntilFull();
    assertGrpcIsUnavailable();
    doris.clearFaults();

    assertThat(acknowledged).isPositive();
    assertDelivered("otel_logs", acknowledged * RECORDS);
    assertThat(doris.loads()).allMatch(load -> load.bodyBytes() < 110_000_000, "about 100 MB");
    collector.send(LARGE);
    assertDelivered("otel_logs", (acknowledged + 1) * RECORDS);
  }

  private long floodUntilFull() throws Exception {
    AtomicLong acknowledged = new AtomicLong();
    Callable<Void> sender =
        () -> {
          do {
            acknowledged.addAndGet(acknowledges(LARGE) ? 1 : 0);
          } while (!collector.log().contains("is full"));
          return null;
        };
    ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
    try {
      for (Future<Void> done :
          senders.invokeAll(
              Collections.nCopies(SENDERS, sender), Wait.LIMIT.toSeconds(), TimeUnit.SECONDS)) {
        done.get();
      }
    } finally {
      senders.shutdownNow();
    }
    return acknowledged.get();
  }

  /** Any other answer must ask the sender to retry. */
  private boolean acknowledges(LogsData request) throws IOException, InterruptedException {
    HttpResponse<String> response = collector.post(request);
    if (response.statusCode() == 200) {
      return true;
    }
    assertThat(response.statusCode()).as(response.body()).isEqualTo(503);
    assertThat(response.headers().firstValue("Retry-After")).isPresent();
    return false;
  }

  private void assertGrpcIsUnavailable() throws IOException {
    Headers answer = Grpc.export(collector, LARGE);
    assertThat(answer.get("grpc-status")).isEqualTo(UNAVAILABLE);
    assertThat(answer.get("grpc-message")).contains("is full");
  }
}
