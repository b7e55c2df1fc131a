package io.doriscollector.receivers.filelog;

import io.doriscollector.core.model.Attributes;
import io.doriscollector.core.model.LogRecord;
import io.doriscollector.core.wire.Slice;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** How far some content has been read. It follows the content from one file to another. */
final class Position {
  /** Where the next record starts. */
  long offset;

  /** The number of records before the offset, empty ones included. */
  long records;

  /** Marks all that has been seen, which may reach past the offset; empty until identified. */
  Mark mark = Mark.EMPTY;

  /**
   * Marks what any copy of the file is sure to hold. Lines that are read between the copying and
   * the truncation leave the copy shorter than {@link #mark}.
   */
  Mark copied = Mark.EMPTY;

  boolean compressed;

  /**
   * Whether the offset counts a gzip file's own bytes, as it does until the file has to be read.
   */
  boolean offsetIsCompressed;

  /** Whether the offset is inside a record that was cut at {@code max_log_size}. */
  boolean insideRecord;

  boolean pastHeader;

  /** The attributes that the file's header has given. */
  Attributes header = new Attributes();

  /** Another file has been found to hold the marked bytes. */
  void noteCopy(Mark shared) {
    if (shared.length() > copied.length()) {
      copied = shared;
    }
    if (shared.length() > mark.length()) {
      mark = shared;
    }
  }

  static Position read(DataInput in) throws IOException {
    Position position = new Position();
    position.offset = in.readLong();
    position.records = in.readLong();
    position.mark = Mark.read(in);
    position.copied = Mark.read(in);
    position.compressed = in.readBoolean();
    position.offsetIsCompressed = in.readBoolean();
    position.insideRecord = in.readBoolean();
    position.pastHeader = in.readBoolean();
    byte[] header = new byte[in.readInt()];
    in.readFully(header);
    position.header = LogRecord.trusted(Slice.of(header)).attributes();
    return position;
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(offset);
    out.writeLong(records);
    mark.write(out);
    copied.write(out);
    out.writeBoolean(compressed);
    out.writeBoolean(offsetIsCompressed);
    out.writeBoolean(insideRecord);
    out.writeBoolean(pastHeader);
    LogRecord carrier = new LogRecord();
    header.forEach(carrier.attributes()::add);
    Slice encoded = carrier.encode();
    out.writeInt(encoded.length());
    out.write(encoded.array(), encoded.offset(), encoded.length());
  }
}
