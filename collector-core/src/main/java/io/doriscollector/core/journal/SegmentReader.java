package io.doriscollector.core.journal;

import io.doriscollector.core.wire.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads the intact entries of segments, through one buffer. Not thread-safe. */
public final class SegmentReader {
  private static final int READ_AHEAD_BYTES = 64 << 10;

  /** Past an entry of this size, reading ahead would mostly fetch what is then skipped. */
  private static final int LARGE_ENTRY_BYTES = 8 << 10;

  /** Takes what a reader finds. */
  public interface Visitor {
    /** Entries that are not wanted are skipped unread. */
    default boolean wants(Entry entry) {
      return true;
    }

    /** Returns whether to go on. The payload's array is reused afterwards. */
    boolean visit(long position, long end, Entry entry, Slice payload) throws IOException;

    default void damaged(Damage damage) throws IOException {}
  }

  private final Visitor visitor;
  private byte[] window = new byte[0];
  private int windowOffset;
  private int windowLength;
  private int readAhead;

  public SegmentReader(Visitor visitor) {
    this.visitor = visitor;
  }

  /** Reads a file of its own that was written as segment 0. */
  public void readFile(Folder folder, String name) throws IOException {
    read(folder, name, 0, 0, Integer.MAX_VALUE);
  }

  /** Reads between two offsets of a file, if it exists. Returns false if the visitor stopped. */
  boolean read(Folder folder, String name, int number, int from, int to) throws IOException {
    try (Folder.File file = folder.open(name)) {
      if (file == null) {
        return true;
      }
      FileTag.SEGMENT.requireReadable(file, folder + "/" + name);
      windowLength = 0;
      readAhead = Header.MAX_BYTES;
      return read(file, number, Math.max(from, FileTag.BYTES), (int) Math.min(to, file.size()));
    }
  }

  private boolean read(Folder.File file, int number, int offset, int limit) throws IOException {
    while (offset < limit) {
      Header header = headerAt(file, number, offset, limit);
      if (header == null) {
        offset = skipDamage(file, number, offset, limit, null);
        continue;
      }
      Entry entry = header.entry();
      if (entry == null) {
        break;
      }
      int start = offset + header.length();
      int length = header.payloadLength();
      // It grows over a run of small entries, as one among large ones says little of the next.
      readAhead =
          length < LARGE_ENTRY_BYTES ? Math.min(READ_AHEAD_BYTES, 2 * readAhead) : Header.MAX_BYTES;
      if (visitor.wants(entry)) {
        Slice payload = bytesAt(file, start, length, limit);
        if (payload.length() < length || Header.checksum(payload) != header.payloadChecksum()) {
          offset = skipDamage(file, number, offset, limit, entry);
          continue;
        }
        long end = Position.of(number, start + length);
        if (!visitor.visit(Position.of(number, offset), end, entry, payload)) {
          return false;
        }
      }
      offset = start + length;
    }
    return true;
  }

  private int skipDamage(Folder.File file, int number, int start, int limit, @Nullable Entry entry)
      throws IOException {
    readAhead = READ_AHEAD_BYTES;
    int next = start + 1;
    while (next < limit && headerAt(file, number, next, limit) == null) {
      next++;
    }
    visitor.damaged(new Damage(Position.of(number, start), next - start, next == limit, entry));
    return next;
  }

  private @Nullable Header headerAt(Folder.File file, int number, int offset, int limit)
      throws IOException {
    Slice bytes = bytesAt(file, offset, Header.MAX_BYTES, limit);
    return Header.decode(Position.of(number, offset), bytes);
  }

  /** So many bytes from an offset, or as many as lie before the limit. */
  private Slice bytesAt(Folder.File file, int offset, int wanted, int limit) throws IOException {
    int length = Math.min(wanted, limit - offset);
    if (offset < windowOffset || offset + length > windowOffset + windowLength) {
      int fetch = (int) Math.min((long) length + readAhead, limit - offset);
      if (fetch > window.length) {
        window = new byte[fetch + fetch / 8];
      }
      ByteBuffer into = ByteBuffer.wrap(window, 0, fetch);
      file.read(into, offset);
      windowOffset = offset;
      windowLength = into.position();
    }
    int start = offset - windowOffset;
    return new Slice(window, start, Math.min(length, windowLength - start));
  }
}
