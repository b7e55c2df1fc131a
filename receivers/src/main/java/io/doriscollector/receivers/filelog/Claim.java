package io.doriscollector.receivers.filelog;

import io.doriscollector.core.wire.Slice;
import io.doriscollector.receivers.filelog.TrackedFile.Place;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * A new file that holds a lost one's content.
 *
 * @param proof the part of that content which it is known to hold
 */
record Claim(TrackedFile heir, TrackedFile lost, Mark proof, boolean compressed) {
  static final Comparator<Claim> BEST_FIRST =
      Comparator.comparingInt((Claim claim) -> -claim.proof.headLength())
          .thenComparingLong(claim -> -claim.proof.length())
          .thenComparing(claim -> !claim.hasExpectedName())
          .thenComparing(Claim::compressed)
          .thenComparingLong(claim -> claim.heir.modified);

  /** Whether the heir holds only the start of what was seen, as any copy of a lookalike may. */
  boolean isPartial() {
    return proof.length() < lost.position.mark.length();
  }

  boolean isCompressedFrom(Set<Path> sources) {
    return compressed
        && sources.contains(heir.location.resolveSibling(FileNames.stem(heir.location)));
  }

  private boolean hasExpectedName() {
    return proof.isInherited()
        ? FileNames.of(heir.location).equals(FileNames.of(lost.path))
        : heir.isRotated(lost);
  }

  /** Gives the heir the lost file's position. */
  void handOver(Moment now) {
    Position position = lost.position;
    position.mark = proof;
    position.copied = proof;
    position.compressed = compressed;
    if (!position.offsetIsCompressed) {
      position.offset = Math.min(position.offset, proof.length());
    }
    heir.position = position;
    heir.examined = true;
    heir.grewAt = now.nanos();
    heir.readModified = heir.modified;
  }

  /** The claims that a file has on the lost ones. */
  static List<Claim> allOf(TrackedFile file, Content content, Lookalikes lost, int window)
      throws IOException {
    Slice head = content.slice(0, lost.longestHead());
    List<TrackedFile> others = new ArrayList<>(lost.of(file, head));
    // In this order a compressed file is inflated once.
    others.sort(Comparator.comparingLong(other -> other.position.mark.length()));
    List<Claim> claims = new ArrayList<>();
    for (TrackedFile other : others) {
      Mark seen = other.position.mark;
      Mark copied = other.position.copied;
      if (!mayContinue(file, content, other, window)) {
        continue;
      }
      if (seen.hasHead(head) && seen.hasTailIn(content)) {
        claims.add(new Claim(file, other, seen, content.isCompressed()));
      } else if (mayBeShortCopy(file, content, other) && copied.hasHead(head)) {
        long length = content.length(seen.length());
        if (length < seen.length() && content.fault() == null && copied.hasTailIn(content)) {
          claims.add(
              new Claim(file, other, Mark.of(content, length, window), content.isCompressed()));
        }
      }
    }
    return claims;
  }

  /** A copy that lacks lines which were read was finished before they were written. */
  private static boolean mayBeShortCopy(TrackedFile file, Content content, TrackedFile lost) {
    boolean succeeds =
        file.place == Place.MATCHED
            && (file.path.equals(lost.path) || file.inode.equals(lost.replacedBy));
    return !succeeds
        && file.isRotated(lost)
        && !lost.position.copied.isEmpty()
        && (content.isCompressed()
            || file.modified - lost.readModified < Identifier.COPY_GRACE_NANOS);
  }

  /** A few equal bytes prove little, so they count only with another sign. */
  private static boolean mayContinue(
      TrackedFile file, Content content, TrackedFile lost, int window) {
    Position position = lost.position;
    if (position.offsetIsCompressed) {
      boolean sameName = FileNames.of(file.location).equals(FileNames.of(lost.path));
      return content.isCompressed()
          && (file.size == position.offset
              || (file.size > position.offset && sameName && position.mark.isInherited()));
    }
    return position.mark.isInherited()
        || position.mark.length() >= window
        || file.isRotated(lost)
        || file.inode.equals(lost.inode)
        || file.inode.equals(lost.replacedBy)
        || file.modified == lost.readModified;
  }
}
