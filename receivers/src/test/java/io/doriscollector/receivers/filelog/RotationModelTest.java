package io.doriscollector.receivers.filelog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes numbered records while files rotate and the collector dies, and counts what arrives. */
class RotationModelTest {
  private static final int SEEDS = Integer.getInteger("seeds", 350);
  private static final int ACTIONS = 120;

  private enum Style {
    RENAME,
    COPY_TRUNCATE,
    RELINK
  }

  @Test
  void everyRecordArrivesOnce(@TempDir Path directory) throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      try (Rig rig = new Rig(Files.createDirectory(directory.toRealPath().resolve("s" + seed)))) {
        new World(rig, seed).run();
      }
    }
  }

  /** One program's log, and the tool that rotates it. */
  private static final class Log {
    final String name;
    final Style style;

    /** What is left to do of a rotation; polls and crashes come between the stages. */
    final Deque<Rig.Action> stages = new ArrayDeque<>();

    /** The name of the file that the writer has open. */
    String writing;

    int generation;

    /** Whether it has been copied and is about to be truncated. */
    boolean copied;

    /** Whether the file in use has been saved, without which its rotated name leaves no trace. */
    boolean known;

    Log(String name, Style style) {
      this.name = name;
      this.style = style;
    }
  }

  private static final class World {
    final Rig rig;
    final int seed;
    final Random random;
    final boolean matchesRotated;
    final boolean multiline;
    final boolean recombines;
    final String banner;
    final List<Log> logs = new ArrayList<>();
    final List<String> written = new ArrayList<>();
    final List<String> history = new ArrayList<>();

    /** Records that a truncation may destroy before they are read. */
    final Set<String> doomed = new HashSet<>();

    World(Rig rig, int seed) {
      this.rig = rig;
      this.seed = seed;
      random = new Random(seed * 7919L);
      random.nextInt();
      matchesRotated = random.nextBoolean();
      multiline = random.nextInt(3) == 0;
      recombines = !multiline && random.nextInt(4) == 0;
      banner = random.nextBoolean() ? Rig.BANNER : "";
    }

    void run() throws IOException {
      for (String name : List.of("app.log", "web.log")) {
        List<Style> styles = List.of(Style.values());
        Log log = new Log(name, styles.get(random.nextInt(styles.size())));
        logs.add(log);
        create(log);
      }
      String keys =
          "start_at: beginning, compression: auto, include: ['DIR/*.log%s'], max_concurrent_files: %d"
              .formatted(matchesRotated ? "*" : "", random.nextBoolean() ? 2 : 1024);
      if (multiline) {
        keys += ", multiline: {line_start_pattern: '^[r=]'}";
      } else if (recombines) {
        // Holds each line back until the next one, so that held state is in the checkpoints.
        keys +=
            ", operators: [{type: recombine, combine_field: body, is_first_entry: 'true',"
                + " force_flush_period: 1s}]";
      }
      history.add(
          keys
              + (banner.isEmpty() ? "" : " with a banner ")
              + logs.stream().map(log -> log.style).toList());
      rig.start(keys);
      if (seed % 2 == 1) {
        rig.beforeEachLook = this::interrupt;
      }
      for (int i = 0; i < ACTIONS; i++) {
        try {
          act(logs.get(random.nextInt(logs.size())));
        } catch (Rig.Killed e) {
          history.add("killed");
        }
      }
      finish();
    }

    private void act(Log log) throws IOException {
      int dice = random.nextInt(100);
      if (dice < 35) {
        write(log);
      } else if (dice < 62) {
        rotate(log);
      } else if (!rig.isRunning()) {
        if (dice < 80) {
          history.add("start");
          rig.restart();
        }
      } else if (dice < 90) {
        poll();
      } else if (dice < 93) {
        history.add("kill");
        rig.close();
      } else if (dice < 96) {
        rig.killsNextSubmission = true;
      } else {
        rig.full = !rig.full;
        history.add("full " + rig.full);
      }
    }

    /** Writers and rotation do not wait for a poll to end. */
    private void interrupt() throws IOException {
      while (random.nextInt(5) == 0) {
        history.add("meanwhile");
        Log log = logs.get(random.nextInt(logs.size()));
        if (random.nextInt(4) == 0) {
          write(log);
        } else if (!log.stages.isEmpty()) {
          rotate(log);
        }
      }
    }

    private void rotate(Log log) throws IOException {
      if (log.stages.isEmpty() && (matchesRotated || log.known)) {
        planRotation(log);
      }
      if (!log.stages.isEmpty()) {
        history.add("rotate " + log.name + ", " + log.stages.size() + " to go");
        log.stages.remove().run();
      }
    }

    private void poll() {
      history.add("poll");
      List<Log> seen = logs.stream().filter(this::isPastItsBanner).toList();
      rig.poll();
      seen.forEach(log -> log.known |= !rig.full && rig.hasCaughtUpWith(log.writing));
    }

    private boolean isPastItsBanner(Log log) {
      return rig.path(log.writing).toFile().length() > banner.length() && log.stages.isEmpty();
    }

    private void write(Log log) throws IOException {
      for (int i = random.nextInt(4); i >= 0; i--) {
        String record = "r" + written.size() + " " + "x".repeat(random.nextInt(3) * 300) + ".";
        record += multiline && random.nextBoolean() ? "\n at " + written.size() : "";
        written.add(record);
        if (log.copied) {
          doomed.add(record);
        }
        rig.append(log.writing, record + "\n");
      }
      history.add("write " + log.writing + " to r" + (written.size() - 1));
    }

    private void create(Log log) throws IOException {
      log.known = false;
      log.writing = log.style == Style.RELINK ? log.name + ".t" + log.generation : log.name;
      rig.append(log.writing, banner);
      if (log.style == Style.RELINK) {
        rig.link(log.name, log.writing);
      }
    }

    private void planRotation(Log log) {
      log.generation++;
      String old = log.style == Style.RELINK ? log.writing : log.name + "." + log.generation;
      switch (log.style) {
        case RENAME -> {
          log.stages.add(
              () -> {
                rig.rename(log.name, old);
                log.writing = old;
              });
          log.stages.add(() -> create(log));
        }
        case RELINK -> log.stages.add(() -> create(log));
        case COPY_TRUNCATE -> {
          log.stages.add(() -> copyMore(log.name, old, random.nextDouble()));
          log.stages.add(
              () -> {
                copyMore(log.name, old, 1);
                log.copied = true;
              });
          log.stages.add(
              () -> {
                rig.overwrite(log.name, "");
                log.copied = false;
                log.known = false;
              });
        }
      }
      if (random.nextBoolean()) {
        double share = random.nextDouble();
        log.stages.add(() -> writeUpTo(old + ".gz", Rig.gzip(rig.read(old)), share));
        log.stages.add(() -> writeUpTo(old + ".gz", Rig.gzip(rig.read(old)), 1));
        log.stages.add(() -> rig.delete(old));
      }
    }

    private void copyMore(String from, String to, double share) throws IOException {
      writeUpTo(to, rig.read(from), share);
    }

    private void writeUpTo(String name, byte[] whole, double share) throws IOException {
      int done = (int) rig.path(name).toFile().length();
      rig.append(name, Arrays.copyOfRange(whole, done, (int) (whole.length * share)));
    }

    private void finish() throws IOException {
      rig.beforeEachLook = () -> {};
      for (Log log : logs) {
        while (!log.stages.isEmpty()) {
          log.stages.remove().run();
        }
      }
      rig.full = false;
      rig.killsNextSubmission = false;
      if (!rig.isRunning()) {
        rig.restart();
      }
      rig.settle().after(Duration.ofSeconds(40)).after(Duration.ofMinutes(6));
      rig.restart().settle().after(Duration.ofSeconds(40));
      List<String> arrived = new ArrayList<>(rig.take());
      arrived.removeIf("banner"::equals);
      List<String> faults = new ArrayList<>();
      for (String record : written) {
        if (!arrived.remove(record) && !doomed.contains(record)) {
          faults.add("lost " + record.replace("x", ""));
        }
      }
      arrived.forEach(record -> faults.add("extra " + record.replace("x", "")));
      assertThat(faults).as("seed %d: %s", seed, history).isEmpty();
    }
  }
}
