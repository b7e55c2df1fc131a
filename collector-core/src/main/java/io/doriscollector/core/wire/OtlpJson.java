package io.doriscollector.core.wire;

import java.util.function.LongConsumer;

/**
 * Turns OTLP/JSON into the protobuf bytes that the model reads. It also takes what senders write
 * beside the specification: snake_case keys, enum names, and several requests in a row, which
 * merge.
 */
public final class OtlpJson {
  private static final int GROWTH_STEP_BYTES = 4 << 10;
  private static final JsonLiteral BEFORE_KEY = JsonLiteral.of("{\"key\":");
  private static final JsonLiteral BEFORE_VALUE = JsonLiteral.of(",\"value\":{");
  private static final JsonLiteral AFTER_VALUE = JsonLiteral.of("}}");
  private static final JsonKeys VALUE_KEYS = JsonKeys.of(MessageType.ANY_VALUE);

  private final JsonReader in;
  private final JsonScalars scalars;
  private final ProtoWriter out;
  private final LongConsumer growth;
  private int told;

  private OtlpJson(Slice json, LongConsumer growth) {
    this.in = JsonReader.ofDocument(json);
    this.growth = growth;
    told = json.length() / 3;
    growth.accept(told);
    out = new ProtoWriter(json.length() / 2 + 64);
    scalars = new JsonScalars(in, out);
  }

  /**
   * Transcodes a message, such as {@code signal.request()}. The result is not yet validated.
   *
   * @throws MalformedException naming the field at fault
   */
  public static Slice toProtobuf(MessageType type, Slice json) {
    return toProtobuf(type, json, size -> {});
  }

  /**
   * Transcodes within a budget.
   *
   * @param growth is told of the sizes that the decoded request reaches, and throws to refuse one
   */
  public static Slice toProtobuf(MessageType type, Slice json, LongConsumer growth) {
    return new OtlpJson(json, growth).documents(type);
  }

  private Slice documents(MessageType type) {
    if (in.isAtEnd()) {
      throw new MalformedException("expected a JSON object, but there is nothing");
    }
    do {
      fields(type);
    } while (!in.isAtEnd());
    return out.toSlice();
  }

  private void fields(MessageType type) {
    if (in.takeNull()) {
      return;
    }
    JsonKeys keys = JsonKeys.of(type);
    for (boolean more = in.enterObject(); more; more = in.nextMember()) {
      Field field = keys.read(in);
      if (field == null) {
        in.skipValue();
      } else if (!in.takeNull()) {
        try {
          field(field);
        } catch (MalformedException e) {
          throw e.within(field.name());
        }
      }
    }
  }

  private void field(Field field) {
    boolean packed = field.arity() == Field.Arity.PACKED;
    if (!packed && field.arity() != Field.Arity.REPEATED) {
      value(field);
      return;
    }
    int mark = packed ? out.begin(field.number()) : 0;
    for (boolean more = in.enterArray(); more; more = in.nextElement()) {
      value(field);
    }
    if (packed) {
      out.end(mark);
    }
  }

  private void value(Field field) {
    MessageType message = field.message();
    if (message == null) {
      scalars.write(field);
    } else {
      int mark = out.begin(field.number());
      if (message != MessageType.KEY_VALUE || !compactAttribute()) {
        fields(message);
      }
      out.end(mark);
    }
    if (out.size() - told > GROWTH_STEP_BYTES) {
      told = out.size();
      growth.accept(told);
    }
  }

  /** Takes an attribute in one go if it is a scalar, spelled as nearly all senders do. */
  private boolean compactAttribute() {
    int position = in.position();
    int size = out.size();
    try {
      if (in.take(BEFORE_KEY) && !in.takeNull()) {
        out.delimited(EntryReader.KEY, in.string());
        if (in.take(BEFORE_VALUE) && scalarValue() && in.take(AFTER_VALUE)) {
          return true;
        }
      }
    } catch (MalformedException e) {
      // Reading it again step by step names the field at fault.
    }
    in.rewind(position);
    out.rewind(size);
    return false;
  }

  private boolean scalarValue() {
    Field kind = VALUE_KEYS.readUsual(in);
    if (kind == null || kind.message() != null || in.takeNull()) {
      return false;
    }
    int mark = out.begin(EntryReader.VALUE);
    scalars.write(kind);
    out.end(mark);
    return true;
  }
}
