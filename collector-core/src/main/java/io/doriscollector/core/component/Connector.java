package io.doriscollector.core.component;

import io.doriscollector.core.model.Batch;

/** Stands among the exporters of some pipelines, and among the receivers of others. */
public sealed interface Connector extends Component {
  /** Takes each batch on into the next pipelines, as part of the same request. */
  record Forwarding() implements Connector {}

  /** Sums batches up, and submits the sums to the next pipelines in its own time. */
  non-sealed interface Aggregating extends Connector {
    /**
     * Reads a batch on the receiver's thread, and changes nothing yet: its request may be refused
     * and come again. What it keeps must be a copy, as the batch's array will be reused.
     *
     * @return what counts the batch. It is run only if the request is accepted, on a thread that
     *     must not be held up.
     */
    Runnable read(Batch batch);
  }
}
