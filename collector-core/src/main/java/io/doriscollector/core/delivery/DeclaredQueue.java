package io.doriscollector.core.delivery;

import io.doriscollector.core.component.Batching;
import io.doriscollector.core.component.Exporter;
import io.doriscollector.core.component.Sender;
import io.doriscollector.core.component.Storage;
import io.doriscollector.core.config.ComponentId;
import io.doriscollector.core.model.Signal;
import io.doriscollector.core.telemetry.Meters;
import org.jspecify.annotations.Nullable;

/**
 * A queue and what it was made from.
 *
 * @param meters not yet tagged with the exporter
 */
record DeclaredQueue(
    ComponentId id,
    SendingQueue queue,
    QueueFolder folder,
    Storage storage,
    Exporter.Queued exporter,
    @Nullable Batching batching,
    Meters meters,
    QueueView view) {
  static DeclaredQueue of(
      ComponentId id,
      Exporter.Queued exporter,
      Signal signal,
      Storage storage,
      @Nullable Batching batching,
      Meters meters) {
    QueueFolder folder = QueueFolder.of(storage.directory(), id, signal);
    Sender sender = exporter.sender(signal);
    SendingQueue queue =
        new SendingQueue(
            folder.toString(),
            signal,
            sender,
            QueuePolicy.of(exporter, sender, batching),
            meters.tagged("exporter", id.toString()),
            Time.SYSTEM);
    QueueView view = new QueueView(id, signal, queue, new DeadLetters(folder.disk()));
    return new DeclaredQueue(id, queue, folder, storage, exporter, batching, meters, view);
  }

  /** Another queue of the same signal, storage and batching. */
  DeclaredQueue like(ComponentId otherId, Exporter.Queued otherExporter) {
    return of(otherId, otherExporter, folder.signal(), storage, batching, meters);
  }
}
