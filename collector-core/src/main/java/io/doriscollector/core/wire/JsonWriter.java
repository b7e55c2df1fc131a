package io.doriscollector.core.wire;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.stream.IntStream;

/**
 * Appends JSON to an array that grows and can be reused. The caller writes the punctuation. Text
 * goes from UTF-8 to UTF-8, each invalid byte becoming U+FFFD. Not thread-safe.
 */
public final class JsonWriter extends Appender {
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = ONES << 7;
  private static final long CLOCK_ZEROS = LittleEndian.getLong(Slice.of("00:00:00").array(), 0);
  private static final long FRACTION_ZEROS = LittleEndian.getLong(Slice.of(".0000000").array(), 0);
  private static final long[] ASCII_ESCAPES =
      IntStream.range(0, 128).mapToLong(ascii -> packed(escapeOf(ascii))).toArray();
  private static final long REPLACEMENT = packed("\uFFFD");
  private static final long LINE_SEPARATOR = packed("\\u2028");
  private static final long PARAGRAPH_SEPARATOR = packed("\\u2029");
  private static final int MAX_ESCAPE_BYTES = 6;
  private static final int ESCAPE_STEP_BYTES = 1 << 10;

  /** Whole words are stored, so a write may spill this far past its end. */
  private static final int SLACK = 2 * Long.BYTES;

  private long invalidBytes;

  public JsonWriter() {
    this(128);
  }

  public JsonWriter(int capacity) {
    super(capacity);
  }

  /** Hands everything to the stream, and starts afresh. */
  public void drainTo(OutputStream sink) throws IOException {
    sink.write(array, 0, size);
    size = 0;
  }

  /** How many bytes this writer has ever replaced by U+FFFD. */
  public long invalidBytes() {
    return invalidBytes;
  }

  /** Writes one ASCII character as it is. */
  public JsonWriter raw(char ascii) {
    int at = reserve(1);
    array[at] = (byte) ascii;
    size = at + 1;
    return this;
  }

  public JsonWriter raw(char first, char second) {
    int at = reserve(2);
    LittleEndian.putInt(array, at, first | second << 8);
    size = at + 2;
    return this;
  }

  public JsonWriter raw(String ascii) {
    reserve(ascii.length());
    for (int i = 0; i < ascii.length(); i++) {
      array[size++] = (byte) ascii.charAt(i);
    }
    return this;
  }

  public JsonWriter raw(Slice json) {
    reserve(json.length());
    System.arraycopy(json.array(), json.offset(), array, size, json.length());
    size += json.length();
    return this;
  }

  /** Ends an array or object whose members were each followed by a comma. */
  public JsonWriter close(char bracket) {
    if (array[size - 1] != ',') {
      return raw(bracket);
    }
    array[size - 1] = (byte) bracket;
    return this;
  }

  public JsonWriter string(String text) {
    return string(Slice.of(text));
  }

  /** Writes text in quotes. */
  public JsonWriter string(Slice utf8) {
    int at = reserve(utf8.length() + 2);
    byte[] target = array;
    target[at] = '"';
    int plain = copyPlain(utf8.array(), utf8.offset(), utf8.length(), target, at + 1);
    if (plain < utf8.length()) {
      size = at + 1 + plain;
      escapeRest(utf8.array(), utf8.offset() + plain, utf8.end());
      return raw('"');
    }
    target[at + 1 + plain] = '"';
    size = at + 2 + plain;
    return this;
  }

  /**
   * Writes {@code "key":"value",} from two {@linkplain ProtoReader regions}. If either is more than
   * ASCII that needs no escape, it writes nothing and returns false.
   */
  public boolean plainMember(byte[] source, long key, long value) {
    int keyLength = ProtoReader.lengthOf(key);
    int valueLength = ProtoReader.lengthOf(value);
    int at = reserve(keyLength + valueLength + 6);
    byte[] target = array;
    target[at++] = '"';
    if (copyPlain(source, ProtoReader.offsetOf(key), keyLength, target, at) < keyLength) {
      return false;
    }
    LittleEndian.putInt(target, at + keyLength, '"' | ':' << 8 | '"' << 16);
    at += keyLength + 3;
    if (copyPlain(source, ProtoReader.offsetOf(value), valueLength, target, at) < valueLength) {
      return false;
    }
    LittleEndian.putInt(target, at + valueLength, '"' | ',' << 8);
    size = at + valueLength + 2;
    return true;
  }

  /** Writes text as it stands between a string's quotes. */
  public JsonWriter escaped(Slice utf8) {
    escapeRest(utf8.array(), utf8.offset(), utf8.end());
    return this;
  }

  public JsonWriter number(long value) {
    reserve(20);
    size = NumberOutput.outputLong(value, array, size);
    return this;
  }

  /**
   * Writes the shortest text that reads back the same, in Go's form. What JSON has no number for
   * becomes the string {@code "NaN"}, {@code "Infinity"} or {@code "-Infinity"}.
   */
  public JsonWriter number(double value) {
    if (!Double.isFinite(value)) {
      return string(Double.toString(value));
    }
    reserve(DoubleText.MAX_BYTES);
    size = DoubleText.write(value, array, size);
    return this;
  }

  public JsonWriter bool(boolean value) {
    return raw(value ? "true" : "false");
  }

  /** Writes lower-case hex digits, without quotes. */
  public JsonWriter hex(Slice bytes) {
    int at = reserve(2 * bytes.length());
    byte[] source = bytes.array();
    byte[] target = array;
    for (int i = bytes.offset(), left = bytes.length(); left > 0; ) {
      int taken = left >= Integer.BYTES ? Integer.BYTES : 1;
      int word = taken > 1 ? LittleEndian.getInt(source, i) : source[i];
      LittleEndian.putLong(target, at, hexDigits(word));
      at += 2 * taken;
      i += taken;
      left -= taken;
    }
    size = at;
    return this;
  }

  /** Writes {@code 07:08:09.1234}, without quotes: no trailing zeros, and no bare point. */
  public JsonWriter timeOfDay(int secondOfDay, int micros) {
    reserve(2 * Long.BYTES);
    int minutes = secondOfDay / 60;
    int hours = minutes / 60;
    long clock =
        twoDigitsEach(
            hours | (long) (minutes - 60 * hours) << 24 | (long) (secondOfDay - 60 * minutes) << 48,
            0x000F_0000_0F00_000FL);
    LittleEndian.putLong(array, size, clock | CLOCK_ZEROS);
    int hundreds = micros / 100;
    int first = hundreds / 100;
    long fraction =
        twoDigitsEach(
                first
                    | (long) (hundreds - 100 * first) << 16
                    | (long) (micros - 100 * hundreds) << 32,
                0x000F_000F_000FL)
            << 8;
    LittleEndian.putLong(array, size + Long.BYTES, fraction | FRACTION_ZEROS);
    size += 2 * Long.BYTES - (Long.numberOfLeadingZeros(fraction) >>> 3);
    return this;
  }

  /** Writes padded standard base64, without quotes. */
  public JsonWriter base64(Slice bytes) {
    return raw(Slice.of(Base64.getEncoder().encode(bytes.toByteArray())));
  }

  @Override
  public String toString() {
    return toSlice().toString();
  }

  /**
   * Copies the leading ASCII that needs no escape, and returns its length. It may stop early within
   * the source's last word.
   */
  private static int copyPlain(byte[] source, int from, int length, byte[] target, int to) {
    int lastWord = source.length - Long.BYTES - from;
    int done = 0;
    while (done < length && done <= lastWord) {
      long word = LittleEndian.getLong(source, from + done);
      LittleEndian.putLong(target, to + done, word);
      long special = specialBytes(word);
      if (special != 0) {
        done += Long.numberOfTrailingZeros(special) >>> 3;
        break;
      }
      done += Long.BYTES;
    }
    return Math.min(done, length);
  }

  private void escapeRest(byte[] source, int from, int end) {
    while (from < end) {
      int stop = from + Math.min(end - from, ESCAPE_STEP_BYTES);
      int at = reserve(MAX_ESCAPE_BYTES * (stop - from));
      byte[] target = array;
      while (from < stop) {
        long word = stop - from >= Long.BYTES ? LittleEndian.getLong(source, from) : HIGH_BITS;
        if (specialBytes(word) == 0) {
          LittleEndian.putLong(target, at, word);
          at += Long.BYTES;
          from += Long.BYTES;
        } else if ((word & HIGH_BITS) == 0) {
          // Where escapes are dense, as in JSON, this beats finding each.
          for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            at = put(ASCII_ESCAPES[(int) (word >>> shift) & 0x7F], target, at);
          }
          from += Long.BYTES;
        } else if (source[from] >= 0) {
          at = put(ASCII_ESCAPES[source[from++]], target, at);
        } else {
          int length = Utf8.sequenceLength(source, from, end);
          at = put(nonAscii(source, from, length), target, at);
          from += Math.max(1, length);
        }
      }
      size = at;
    }
  }

  /**
   * The {@linkplain #packed packed} form of a character of so many bytes, or of an invalid byte.
   */
  private long nonAscii(byte[] source, int at, int length) {
    if (length == 0) {
      invalidBytes++;
      return REPLACEMENT;
    }
    long bytes = (source[at] & 0xFFL) | (source[at + 1] & 0xFFL) << 8;
    bytes |= length > 2 ? (source[at + 2] & 0xFFL) << 16 : 0;
    bytes |= length > 3 ? (source[at + 3] & 0xFFL) << 24 : 0;
    // As Go does, since some readers end a line at U+2028 and U+2029.
    return bytes == 0xA880E2
        ? LINE_SEPARATOR
        : bytes == 0xA980E2 ? PARAGRAPH_SEPARATOR : bytes | (long) length << 56;
  }

  private static int put(long packed, byte[] target, int at) {
    LittleEndian.putLong(target, at, packed);
    return at + (int) (packed >>> 56);
  }

  /** Up to seven bytes in memory order, and their number in the eighth. */
  private static long packed(String text) {
    Slice bytes = Slice.of(text);
    return LittleEndian.getLong(Arrays.copyOf(bytes.array(), Long.BYTES), 0)
        | (long) bytes.length() << 56;
  }

  private static String escapeOf(int ascii) {
    int named = "\"\\\b\f\n\r\t".indexOf(ascii);
    if (named >= 0) {
      return "\\" + "\"\\bfnrt".charAt(named);
    }
    return ascii >= ' '
        ? Character.toString(ascii)
        : "\\u00" + HexFormat.of().toHexDigits((byte) ascii);
  }

  /** Marks control characters, quotes, backslashes and non-ASCII. Only the first mark is exact. */
  private static long specialBytes(long word) {
    long control = word - ' ' * ONES;
    long quote = (word ^ '"' * ONES) - ONES;
    long backslash = (word ^ '\\' * ONES) - ONES;
    return (word | control | quote | backslash) & HIGH_BITS;
  }

  /**
   * Spreads each number below 100 into the values of its two digits. The mask marks the numbers.
   */
  private static long twoDigitsEach(long numbers, long lowNibbles) {
    long tens = ((numbers * 103) >>> 10) & lowNibbles;
    return tens | (numbers - 10 * tens) << 8;
  }

  /** The eight digits of four bytes, in memory order. */
  private static long hexDigits(int bytes) {
    long spread = Integer.toUnsignedLong(bytes);
    spread = (spread | spread << 16) & 0x0000_FFFF_0000_FFFFL;
    spread = (spread | spread << 8) & 0x00FF_00FF_00FF_00FFL;
    long nibbles = (spread >>> 4 | spread << 8) & 0x0F * ONES;
    long letters = (nibbles + 6 * ONES) >>> 4 & ONES;
    return nibbles + '0' * ONES + letters * ('a' - '0' - 10);
  }

  /** Returns the index at which to write. */
  private int reserve(int bytes) {
    if (bytes > array.length - size - SLACK) {
      grow(bytes);
    }
    return size;
  }

  private void grow(int bytes) {
    int needed = Math.addExact(size, Math.addExact(bytes, SLACK));
    array = Arrays.copyOf(array, Math.max(needed, array.length + array.length / 2));
  }
}
