package io.doriscollector.core.model;

import io.doriscollector.core.wire.ProtoWriter;
import io.doriscollector.core.wire.Slice;

/** Builds a batch from some of another's records, copying each parent once. */
final class BatchAssembler {
  private final ProtoWriter out;
  private final int[] openOffsets = new int[RecordWalker.MAX_DEPTH];
  private final int[] marks = new int[RecordWalker.MAX_DEPTH];
  private final int[] likelyLengths = new int[RecordWalker.MAX_DEPTH];
  private int openLevels;
  private int records;
  private long flatBytes;
  private int metricFields;

  BatchAssembler(byte[] array) {
    out = new ProtoWriter(array);
  }

  boolean fits(RecordWalker record, int maxRecords, int maxBytes) {
    long room = Math.max(maxBytes, 2L * record.headerBytes());
    return records < maxRecords && (long) out.size() + record.bytes().length() <= room;
  }

  void add(RecordWalker record) {
    RecordWalker.Parent[] parents = record.parents();
    int shared = 0;
    while (shared < openLevels && openOffsets[shared] == parents[shared].offset) {
      shared++;
    }
    closeDownTo(shared);
    for (; openLevels < parents.length; openLevels++) {
      RecordWalker.Parent parent = parents[openLevels];
      openOffsets[openLevels] = parent.offset;
      likelyLengths[openLevels] = parent.length;
      marks[openLevels] = out.begin(parent.field, parent.length);
      out.raw(parent.header.toSlice());
    }
    Slice bytes = record.bytes();
    out.delimited(record.field(), bytes);
    records++;
    metricFields |= 1 << record.metricType().field;
    flatBytes += record.headerBytes() + bytes.length();
  }

  Slice finish() {
    closeDownTo(0);
    return out.toSlice();
  }

  Batch.Size size() {
    return new Batch.Size(records, flatBytes, metricFields);
  }

  private void closeDownTo(int levels) {
    while (openLevels > levels) {
      openLevels--;
      out.end(marks[openLevels], likelyLengths[openLevels]);
    }
  }
}
