package io.doriscollector.core.service;

import io.doriscollector.core.component.Checkpoint;
import io.doriscollector.core.component.Connector;
import io.doriscollector.core.component.Intake;
import io.doriscollector.core.component.MemoryBudget;
import io.doriscollector.core.component.NotReadyException;
import io.doriscollector.core.component.Outcome;
import io.doriscollector.core.component.RejectedException;
import io.doriscollector.core.component.SpareArrays;
import io.doriscollector.core.config.ByteSize;
import io.doriscollector.core.delivery.Delivery;
import io.doriscollector.core.delivery.SendingQueue;
import io.doriscollector.core.model.Batch;
import io.doriscollector.core.model.Signal;
import io.doriscollector.core.telemetry.Meters;
import io.doriscollector.core.telemetry.RateLimitedLog;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Takes a receiver's batches of one signal through all of its pipelines. Only an accepted request
 * moves the counters of processors, connectors and exporters, so that they add up to the
 * receiver's.
 */
final class FanOut implements Intake {
  private record Processed(Branch branch, Pipeline.Result result) {
    boolean holds(byte[] array) {
      return result.batch().bytes().array() == array;
    }
  }

  private static final int PIECE_RECORDS = 16_384;

  /** What a pipeline may add to a request, beyond doubling it. */
  private static final long GROWTH_BYTES = 32 << 20;

  private static final Duration RETRY_WHEN_NOT_READY = Duration.ofSeconds(1);
  private static final Duration RETRY_AFTER_BUG = Duration.ofSeconds(30);

  private final RateLimitedLog log = new RateLimitedLog(LoggerFactory.getLogger(FanOut.class));
  private final List<Branch> branches;
  private final Delivery delivery;
  private final long maxBytes;
  private final SpareArrays spares;
  private final Counter accepted;
  private final Counter refused;

  FanOut(
      List<Branch> branches, Delivery delivery, Signal signal, Meters meters, MemoryBudget memory) {
    this.maxBytes = memory.maxRequestBytes();
    this.spares = memory.spares();
    this.branches = List.copyOf(branches);
    this.delivery = delivery;
    this.accepted =
        meters.counter(
            "otelcol_receiver_accepted_" + signal.recordsName(),
            "Records that the pipelines took.");
    this.refused =
        meters.counter(
            "otelcol_receiver_refused_" + signal.recordsName(),
            "Records that the pipelines did not take.");
  }

  @Override
  public CompletionStage<Outcome> submit(Batch batch, @Nullable Checkpoint checkpoint) {
    int records = batch.records();
    List<byte[]> borrowed = new ArrayList<>(0);
    List<Processed> results;
    try {
      results = process(batch, checkpoint == null, borrowed);
    } catch (NotReadyException e) {
      refused.increment(records);
      return CompletableFuture.completedFuture(
          new Outcome.RetryLater(RETRY_WHEN_NOT_READY, String.valueOf(e.getMessage())));
    } catch (RejectedException e) {
      refused.increment(records);
      String reason = String.valueOf(e.getMessage());
      log.warn("Rejected a request of {} records: {}", records, reason);
      return CompletableFuture.completedFuture(new Outcome.Rejected(reason));
    }

    List<Runnable> tallies = new ArrayList<>();
    List<Delivery.Append> appends = new ArrayList<>();
    for (Processed processed : results) {
      tallies.add(processed.result().tally());
      Batch output = processed.result().batch();
      if (output.records() > 0) {
        for (Tap tap : processed.branch().taps) {
          tallies.add(tap.export(output));
        }
        for (Connector.Aggregating aggregator : processed.branch().aggregators) {
          tallies.add(read(aggregator, output));
        }
        for (SendingQueue queue : processed.branch().queues) {
          appends.add(new Delivery.Append(queue, output));
        }
      }
    }
    return append(appends, checkpoint)
        .thenApply(
            outcome -> {
              count(outcome, records, tallies);
              borrowed.forEach(spares::giveBack);
              return outcome;
            });
  }

  @Override
  public BooleanSupplier watchDelivery() {
    return delivery.watch(branches.stream().flatMap(Branch::allQueues).toList());
  }

  /**
   * Runs each pipeline, a piece at a time, since processors copy what they change.
   *
   * @param mayReject false for a source that has no sender to tell, and would offer the batch for
   *     ever
   * @param borrowed is given the spare arrays that the results lie in
   */
  private List<Processed> process(Batch batch, boolean mayReject, List<byte[]> borrowed)
      throws RejectedException {
    IntFunction<byte[]> borrow =
        length -> {
          byte[] array = spares.take(length);
          borrowed.add(array);
          return array;
        };
    Deque<Batch> pieces =
        new ArrayDeque<>(batch.split(PIECE_RECORDS, Delivery.MAX_ENTRY_BYTES, borrow));
    long runs = branches.stream().mapToLong(Branch::runs).sum();
    Run run =
        new Run(mayReject, Math.min(maxBytes, runs * (2L * batch.bytes().length() + GROWTH_BYTES)));
    while (!pieces.isEmpty()) {
      Batch piece = pieces.remove();
      int first = run.results.size();
      run.through(branches, piece);
      // A piece that every pipeline has copied is let go at once.
      byte[] array = piece.bytes().array();
      if (run.results.stream().skip(first).noneMatch(it -> it.holds(array))
          && borrowed.remove(array)) {
        spares.giveBack(array);
      }
    }
    return run.results;
  }

  /** One request's way through the pipelines, and through those that they forward to. */
  private static final class Run {
    final List<Processed> results = new ArrayList<>();
    private final boolean mayReject;
    private final long limit;
    private long copiedBytes;

    Run(boolean mayReject, long limit) {
      this.mayReject = mayReject;
      this.limit = limit;
    }

    void through(List<Branch> branches, Batch piece) throws RejectedException {
      for (Branch branch : branches) {
        Pipeline.Result result = branch.pipeline.process(piece);
        copiedBytes += result.batch() == piece ? 0 : result.batch().bytes().length();
        if (mayReject && result.rejection() != null) {
          throw new RejectedException(result.rejection());
        }
        if (mayReject && copiedBytes > limit) {
          throw new RejectedException(
              "the processors grow this request past "
                  + new ByteSize(limit)
                  + "; send smaller batches");
        }
        results.add(new Processed(branch, result));
        through(branch.next, result.batch());
      }
    }
  }

  /** A connector's failure costs no other exporter. */
  private Runnable read(Connector.Aggregating aggregator, Batch batch) {
    try {
      return aggregator.read(batch);
    } catch (RuntimeException bug) {
      log.error("A bug kept a connector from counting a batch", bug);
      return () -> {};
    }
  }

  private CompletionStage<Outcome> append(
      List<Delivery.Append> appends, @Nullable Checkpoint checkpoint) {
    try {
      return delivery.append(appends, checkpoint);
    } catch (RuntimeException bug) {
      // Exporters route records here. The sender keeps its data, which is not at fault.
      log.error("A bug kept a request from the queues", bug);
      return CompletableFuture.completedFuture(
          new Outcome.RetryLater(RETRY_AFTER_BUG, Pipeline.INTERNAL_ERROR));
    }
  }

  private void count(Outcome outcome, int records, List<Runnable> tallies) {
    if (outcome instanceof Outcome.Accepted) {
      accepted.increment(records);
      tallies.forEach(Runnable::run);
    } else {
      refused.increment(records);
    }
  }
}
