package io.doriscollector.receivers.filelog;

import io.doriscollector.core.component.ComponentContext;
import io.doriscollector.core.component.Intake;
import io.doriscollector.core.component.Listing;
import io.doriscollector.core.component.Offsets;
import io.doriscollector.core.component.SampleReader;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a {@link Tailer} its thread and its clock. */
final class FilelogReceiver implements SampleReader, Listing.Source {
  private static final Logger LOG = LoggerFactory.getLogger(FilelogReceiver.class);
  private static final long PAUSE_AFTER_BUG_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final FilelogConfig config;
  private final ComponentContext context;
  private final Intake intake;
  private final Offsets offsets;
  private final long origin = System.nanoTime();
  private final FileListing listing = new FileListing();
  private @Nullable Thread thread;
  private volatile boolean stopping;

  FilelogReceiver(FilelogConfig config, ComponentContext context, Intake intake, Offsets offsets) {
    this.config = config;
    this.context = context;
    this.intake = intake;
    this.offsets = offsets;
  }

  @Override
  public void start() throws IOException {
    Descriptors descriptors = new Descriptors(config.maxConcurrentFiles(), context.meters());
    Tailer tailer = new Tailer(config, context, intake, offsets, descriptors);
    tailer.start(now());
    thread = new Thread(() -> run(tailer), context.id().toString());
    thread.start();
  }

  @Override
  public void stop() {
    stopping = true;
    if (thread != null) {
      // Not an interrupt, which would close the file that is being read.
      LockSupport.unpark(thread);
      try {
        thread.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public Listing listing() {
    return listing.ask(() -> LockSupport.unpark(thread));
  }

  @Override
  public void readSample(Path sample, Path shownAs, Sink sink) throws IOException {
    Entries entries = new Entries(config, context);
    RecordReader reader = new RecordReader(config, context, entries);
    TrackedFile file = new TrackedFile(0, "", shownAs, sample.toRealPath());
    try (FileChannel channel = FileChannel.open(sample);
        Content content = Content.of(channel, Long.MAX_VALUE)) {
      if (content.isCompressed() && config.compression() == null) {
        throw new IOException(Identifier.NEEDS_COMPRESSION);
      }
      for (boolean atEnd = false; !atEnd; ) {
        atEnd = reader.read(file, content, 0, now());
        if (atEnd) {
          entries.operators().flush();
        }
        sink.accept(entries.take(now()));
      }
      if (content.fault() != null) {
        throw new IOException(content.fault());
      }
    }
  }

  private void run(Tailer tailer) {
    try (tailer) {
      while (!stopping) {
        long wakeAt;
        try {
          wakeAt = tailer.step(now());
        } catch (RuntimeException e) {
          LOG.error("{}: a poll failed, and will be tried again", context.id(), e);
          wakeAt = now().nanos() + PAUSE_AFTER_BUG_NANOS;
        }
        listing.answer(tailer.files());
        LockSupport.parkNanos(wakeAt - now().nanos());
      }
    }
  }

  private Moment now() {
    Instant wall = Instant.now();
    return new Moment(
        System.nanoTime() - origin,
        TimeUnit.SECONDS.toNanos(wall.getEpochSecond()) + wall.getNano());
  }
}
