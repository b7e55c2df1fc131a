package io.doriscollector.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.proto.logs.v1.LogsData;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReloadIT extends SandboxScenario {
  private static final String RELOADED = "The config is reloaded";

  private Path editable;

  @BeforeEach
  void configure(@TempDir Path temp) throws IOException {
    editable = temp.resolve("editable.yaml");
    edit("first", "");
    collector.otlpPipelines("logs").configFile(editable);
  }

  private void edit(String service, String more) throws IOException {
    Files.writeString(
        editable,
        """
        processors: {resource: {attributes: [{key: service.name, value: %s, action: upsert}]}}
        service: {pipelines: {logs: {processors: [resource]}}}
        %s
        """
            .formatted(service, more));
  }

  private long rowsOf(String service) {
    return doris.queryLong(
        "SELECT count(*) FROM otel.otel_logs WHERE service_name = '" + service + "'");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void losesAndRepeatsNothingUnderLoad(boolean grpc) throws Exception {
    collector.start();
    AtomicInteger sent = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    ExecutorService pool = Executors.newCachedThreadPool();
    List<Future<Boolean>> senders =
        Stream.generate(() -> pool.submit(() -> sendUntil(done, sent, grpc))).limit(4).toList();

    for (int round = 1; round <= 3; round++) {
      int before = sent.get();
      Wait.until(() -> sent.get() > before + 20);
      edit("round" + round, "");
      collector.hangUp();
      int reloads = round;
      Wait.until(
          () -> collector.log().lines().filter(it -> it.contains(RELOADED)).count() == reloads);
    }
    int before = sent.get();
    Wait.until(() -> sent.get() > before + 20);
    done.set(true);
    for (Future<Boolean> sender : senders) {
      assertThat(sender.get()).isTrue();
    }
    pool.shutdown();

    assertDelivered("otel_logs", sent.get());
    assertThat(doris.queryLong("SELECT count(DISTINCT body) FROM otel.otel_logs"))
        .isEqualTo(sent.get());
    assertThat(Stream.of("first", "round1", "round2", "round3").map(this::rowsOf))
        .allMatch(rows -> rows > 0);
  }

  /** Sends each record until it is acknowledged, as an SDK does. */
  private boolean sendUntil(AtomicBoolean done, AtomicInteger sent, boolean grpc) {
    while (!done.get()) {
      String body = "record " + sent.incrementAndGet();
      boolean acknowledged = tryToSend(body, grpc);
      if (!acknowledged) {
        Wait.until(() -> tryToSend(body, grpc));
      }
    }
    return true;
  }

  private boolean tryToSend(String body, boolean grpc) {
    LogsData logs = Otlp.logs("cart", Otlp.log(body));
    try {
      return grpc
          ? "0".equals(Grpc.export(collector, logs).get("grpc-status"))
          : collector.post(logs).statusCode() == 200;
    } catch (IOException closed) {
      return false;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void aConfigThatIsWrongOrCannotStartLeavesTheOldOneRunning() throws Exception {
    collector.start();

    edit("second", "exporters: {doris: {databse: x}}");
    collector.hangUp();
    collector.awaitLog("did you mean \"database\"?", "the old one stays in force");
    collector.send(Otlp.logs("cart", 1));

    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      edit(
          "third",
          "receivers: {otlp: {protocols: {grpc: {endpoint: '127.0.0.1:%d'}}}}"
              .formatted(taken.getLocalPort()));
      collector.hangUp();
      collector.awaitLog("the old one runs again", ":" + taken.getLocalPort());
    }
    collector.send(Otlp.logs("cart", 1));

    assertDelivered("otel_logs", 2);
    assertThat(rowsOf("first")).isEqualTo(2);
  }

  @Test
  void waitsForAMemoryOnlyQueueToDrain() throws Exception {
    doris.beginOutage();
    collector.config("exporters: {doris: {sending_queue: {storage: none}}}").start();
    collector.send(Otlp.logs("cart", 3));

    edit("second", "");
    collector.hangUp();
    collector.awaitLog("The reload waits");
    collector.send(Otlp.logs("cart", 2));
    doris.endOutage();
    collector.awaitLog(RELOADED);
    collector.send(Otlp.logs("cart", 1));

    assertDelivered("otel_logs", 6);
    assertThat(rowsOf("second")).isEqualTo(1);
  }
}
