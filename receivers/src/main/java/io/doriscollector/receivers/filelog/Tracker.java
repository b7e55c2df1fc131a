package io.doriscollector.receivers.filelog;

import io.doriscollector.core.component.ComponentContext;
import io.doriscollector.core.component.Offsets;
import io.doriscollector.core.config.ComponentId;
import io.doriscollector.core.delivery.IoErrors;
import io.doriscollector.core.wire.Slice;
import io.doriscollector.receivers.filelog.FileFinder.Found;
import io.doriscollector.receivers.filelog.TrackedFile.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows where each tracked file is. A poll only notices growth. Anything else calls for a
 * <em>survey</em>, which looks at all files together, since rotation changes several at once.
 */
final class Tracker {
  /** How long a file that the globs no longer match is followed after its last growth. */
  static final long LINGER_NANOS = 300 * Moment.SECOND;

  static final long MEMORY_NANOS = TimeUnit.DAYS.toNanos(7);
  static final int MAX_REMEMBERED = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(Tracker.class);
  private static final long DELETED_LINGER_NANOS = 10 * Moment.SECOND;
  private static final long IDLE_BEFORE_DELETE_NANOS = Moment.SECOND;
  private static final long MAX_SURVEY_GAP_NANOS = TimeUnit.HOURS.toNanos(1);

  private final FilelogConfig config;
  private final ComponentId receiver;
  private final Ledger ledger;
  private final Descriptors descriptors;
  private final Troubles troubles;
  private final PathFilter filter;
  private final FileFinder finder;
  private final Identifier identifier;

  /** The files that are not gone. */
  private final Map<String, TrackedFile> byInode = new HashMap<>();

  /**
   * Those lost in the last survey, whose copies are looked for once more, as a listing can race.
   */
  private List<TrackedFile> lostBefore = List.of();

  private long surveyAt;

  Tracker(
      FilelogConfig config,
      ComponentContext context,
      Ledger ledger,
      Descriptors descriptors,
      Troubles troubles) {
    this.config = config;
    this.receiver = context.id();
    this.ledger = ledger;
    this.descriptors = descriptors;
    this.troubles = troubles;
    this.filter = new PathFilter(config.include(), config.exclude());
    this.finder =
        new FileFinder(filter, config.pollInterval(), context.memory().maxHeapBytes(), troubles);
    this.identifier = new Identifier(config, receiver, ledger, descriptors, troubles);
  }

  /** The first survey. The last one before the stop may have lost files whose copies it missed. */
  void start(Moment now, Predicate<Path> skipsHistory) {
    long last = ledger.files().stream().mapToLong(file -> file.goneSince).max().orElse(0);
    lostBefore =
        ledger.files().stream().filter(file -> last > 0 && file.goneSince == last).toList();
    survey(now, skipsHistory);
  }

  void surveyBy(long nanos) {
    surveyAt = Math.min(surveyAt, nanos);
  }

  void poll(Moment now) {
    for (TrackedFile file : ledger.files()) {
      if (file.place == Place.MOVED || file.place == Place.UNLINKED) {
        checkStray(file, now);
      }
    }
    if (now.nanos() >= surveyAt || finder.check(now, this::absorb)) {
      survey(now, path -> false);
    }
    for (TrackedFile file : ledger.files()) {
      // No copy is under way, so any that is made will hold all that has been seen by now.
      if (!file.beingCopied && file.place != Place.GONE) {
        file.position.copied = file.position.mark;
      }
    }
  }

  /** Looks at all files. The predicate says which new ones to read only from their end on. */
  private void survey(Moment now, Predicate<Path> skipsHistory) {
    surveyAt = now.nanos() + MAX_SURVEY_GAP_NANOS;
    Survey survey = new Survey(finder.scan(now), now);
    byInode.clear();
    List<TrackedFile> present = new ArrayList<>(ledger.files());
    present.removeIf(file -> file.place == Place.GONE);
    present.forEach(file -> byInode.put(file.inode, file));
    present.forEach(survey::follow);
    survey.trackNewFiles(skipsHistory);
    Set<TrackedFile> sought = new LinkedHashSet<>(survey.lost);
    sought.addAll(lostBefore);
    List<TrackedFile> unmatched = survey.unmatchedCopiesOf(sought);
    long identifyAt = identifier.identify(unmatched, now);
    surveyBy(identifyAt);
    byInode.values().removeIf(file -> file.place == Place.GONE);
    for (TrackedFile copy : unmatched) {
      if (copy.isIdentified()) {
        byInode.put(copy.inode, copy);
      } else {
        descriptors.close(copy);
      }
    }
    lostBefore =
        (identifyAt <= now.nanos() ? sought : survey.lost)
            .stream().filter(ledger.files()::contains).toList();
    if (!lostBefore.isEmpty()) {
      surveyBy(now.nanos());
    }
    forgetOldest(now);
  }

  /** Deletes the files that are read to their end, at rest, and whose offsets have been saved. */
  void deleteFinished(Moment now, Offsets offsets) {
    List<TrackedFile> finished = new ArrayList<>();
    for (TrackedFile file : ledger.files()) {
      if (file.place == Place.MATCHED
          && file.isIdentified()
          && file.isDrained()
          && !file.deleted
          && !file.damaged
          && now.nanos() >= Math.max(file.restUntil, file.grewAt + IDLE_BEFORE_DELETE_NANOS)) {
        finished.add(file);
      }
    }
    Map<String, Slice> saved = finished.isEmpty() ? Map.of() : offsets.saved();
    for (TrackedFile file : finished) {
      try {
        FileStat stat = FileStat.of(file.path);
        if (ledger.isSafe(file, saved)
            && stat != null
            && stat.inode().equals(file.inode)
            && stat.size() == file.readSize) {
          Files.delete(file.path);
          file.deleted = true;
          surveyBy(now.nanos());
        }
      } catch (IOException e) {
        troubles.report("cannot delete " + file.path + ": " + IoErrors.describe(e));
        file.restUntil = now.nanos() + Troubles.RETRY_NANOS;
      }
    }
  }

  private boolean absorb(Found found) {
    TrackedFile file = byInode.get(found.stat().inode());
    if (file == null || !file.isIdentified() || found.stat().size() < file.size) {
      return false;
    }
    file.observe(found.stat().size(), found.stat().modified());
    return true;
  }

  private void checkStray(TrackedFile file, Moment now) {
    try {
      long size = descriptors.isOpen(file) ? descriptors.open(file).size() : sizeAtLocation(file);
      if ((size != file.size && !file.isIdentified()) || hasLingered(file, now)) {
        surveyBy(now.nanos());
      }
      file.observe(size, file.modified);
    } catch (IOException e) {
      descriptors.close(file);
      surveyBy(now.nanos());
    }
  }

  private static long sizeAtLocation(TrackedFile file) throws IOException {
    FileStat stat = FileStat.of(file.location);
    if (stat == null || !stat.inode().equals(file.inode)) {
      throw new FileChangedException();
    }
    return stat.size();
  }

  private static boolean hasLingered(TrackedFile file, Moment now) {
    long idle = now.nanos() - Math.max(file.grewAt, file.strayedAt);
    return idle >= (file.deleted ? DELETED_LINGER_NANOS : LINGER_NANOS)
        && (file.isDrained() || !file.isIdentified());
  }

  private void forgetOldest(Moment now) {
    List<TrackedFile> gone = new ArrayList<>(ledger.files());
    gone.removeIf(file -> file.place != Place.GONE);
    gone.sort(Comparator.comparingLong(file -> file.goneSince));
    for (int i = 0; i < gone.size(); i++) {
      if (gone.size() - i > MAX_REMEMBERED
          || now.unixNano() - gone.get(i).goneSince >= MEMORY_NANOS) {
        ledger.forget(gone.get(i));
      }
    }
  }

  /** What one survey has seen. */
  private final class Survey {
    final List<TrackedFile> lost = new ArrayList<>();
    private final List<Found> matches;
    private final Moment now;
    private final Map<String, Found> matchByInode = new HashMap<>();
    private final Map<Path, Found> matchByPath = new HashMap<>();
    private final Neighbours neighbours = new Neighbours(troubles);

    Survey(List<Found> matches, Moment now) {
      this.matches = matches;
      this.now = now;
      for (Found found : matches) {
        matchByInode.putIfAbsent(found.stat().inode(), found);
        matchByPath.put(found.path(), found);
      }
    }

    /** Finds a known file again, and checks that it still holds what it did. */
    void follow(TrackedFile file) {
      Path path = file.path;
      Path location = file.location;
      Found atPath = matchByPath.get(path);
      String inodeAtPath = atPath == null ? null : atPath.stat().inode();
      if (inodeAtPath != null
          && !byInode.containsKey(inodeAtPath)
          && !matchByInode.containsKey(file.inode)
          && FileStat.sameNumber(file.inode, inodeAtPath)) {
        renumber(file, inodeAtPath);
      }
      Found found = file.inode.equals(inodeAtPath) ? atPath : matchByInode.get(file.inode);
      if (found != null) {
        place(file, found);
      } else {
        if (file.place == Place.MATCHED) {
          file.replacedBy = inodeAtPath;
          file.strayedAt = now.nanos();
        }
        if (!filter.covers(file.path)) {
          release(file);
          return;
        }
        if (seek(file) && hasLingered(file, now)) {
          release(file);
          file.inode = "";
          return;
        }
      }
      boolean isLost = false;
      try {
        if (file.place != Place.GONE && holdsItsContent(file)) {
          return;
        }
        isLost = true;
      } catch (FileChangedException e) {
        identifier.noteRace();
      }
      // What has its inode now may be another file, whose name says nothing of this one's copies.
      file.path = path;
      file.location = location;
      if (isLost) {
        lose(file);
      }
    }

    void trackNewFiles(Predicate<Path> skipsHistory) {
      List<Found> wanted = new ArrayList<>(matches);
      long age = config.excludeOlderThan().toNanos();
      wanted.removeIf(found -> age > 0 && now.unixNano() - found.stat().modified() > age);
      for (Found found : config.orderingCriteria().pick(wanted)) {
        String inode = found.stat().inode();
        if (!byInode.containsKey(inode)) {
          TrackedFile file = ledger.newFile(inode, found.path(), resolve(found.path()));
          byInode.put(inode, file);
          ledger.changed(file);
          place(file, found);
          file.readModified = file.modified;
          if (file.size > 0 && skipsHistory.test(found.path())) {
            identifier.skipHistory(file);
          }
          LOG.debug("{}: watching {}", receiver, found.path());
        }
      }
    }

    /** The untracked files beside these lost ones that rotation may have put their content in. */
    List<TrackedFile> unmatchedCopiesOf(Set<TrackedFile> originals) {
      Map<String, TrackedFile> copies = new LinkedHashMap<>();
      for (TrackedFile original : originals) {
        for (Found found : neighbours.rotatedFrom(original)) {
          String inode = found.stat().inode();
          // One that the scan just missed is left to the next, which compares it with all others.
          boolean missed = !matchByInode.containsKey(inode) && filter.covers(found.path());
          if (!missed && !byInode.containsKey(inode) && !copies.containsKey(inode)) {
            TrackedFile copy = ledger.newFile(inode, original.path, found.path());
            copy.place = Place.MOVED;
            copy.strayedAt = now.nanos();
            copy.observe(found.stat().size(), found.stat().modified());
            copies.put(inode, copy);
          }
        }
      }
      return List.copyOf(copies.values());
    }

    private void renumber(TrackedFile file, String inode) {
      descriptors.close(file);
      byInode.remove(file.inode, file);
      byInode.put(inode, file);
      file.inode = inode;
      ledger.changed(file);
    }

    private void place(TrackedFile file, Found found) {
      if (!found.path().equals(file.path) || file.place != Place.MATCHED) {
        file.path = found.path();
        moveTo(file, resolve(found.path()));
      }
      file.place = Place.MATCHED;
      file.observe(found.stat().size(), found.stat().modified());
      try {
        if (descriptors.hasRoom() && !descriptors.isOpen(file)) {
          descriptors.open(file);
        }
      } catch (IOException e) {
        LOG.trace("{} is reported if it has to be read", file.path, e);
      }
    }

    /** Looks for a file that the globs do not match. Returns whether it can still be read. */
    private boolean seek(TrackedFile file) {
      boolean open = descriptors.isOpen(file);
      Found found = file.place == Place.UNLINKED ? null : neighbours.find(file);
      // Nothing but its name tells an empty file from another that has been given its inode.
      if (found != null
          && (open
              || file.isIdentified()
              || found.path().equals(file.location)
              || FileNames.isRotated(found.path(), file.location))) {
        if (!found.path().equals(file.location)) {
          moveTo(file, found.path());
        }
        file.place = Place.MOVED;
        file.observe(found.stat().size(), found.stat().modified());
        return true;
      }
      file.place = open ? Place.UNLINKED : Place.GONE;
      if (open) {
        checkStray(file, now);
      }
      return open;
    }

    private void moveTo(TrackedFile file, Path location) {
      file.location = location;
      file.attributes = null;
      ledger.changed(file);
    }

    private boolean holdsItsContent(TrackedFile file) throws FileChangedException {
      if (file.examined || !file.isIdentified()) {
        return true;
      }
      try (Content content = descriptors.content(file)) {
        boolean holds =
            content.isCompressed() == file.position.compressed && file.position.mark.isIn(content);
        file.examined = true;
        return holds;
      } catch (FileChangedException e) {
        throw e;
      } catch (IOException e) {
        troubles.report(file, e);
        return true;
      }
    }

    private void lose(TrackedFile file) {
      release(file);
      file.inode = "";
      if (file.isIdentified() && !file.deleted) {
        lost.add(file);
      }
    }

    private void release(TrackedFile file) {
      descriptors.close(file);
      byInode.remove(file.inode, file);
      if (file.isIdentified() && !file.deleted) {
        file.place = Place.GONE;
        file.goneSince = now.unixNano();
        ledger.changed(file);
      } else {
        ledger.forget(file);
      }
    }

    private static Path resolve(Path path) {
      try {
        return path.toRealPath();
      } catch (IOException e) {
        return path.toAbsolutePath();
      }
    }
  }
}
