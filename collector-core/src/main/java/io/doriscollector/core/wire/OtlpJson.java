package io.doriscollector.core.wire;

import java.util.function.LongConsumer;

/**
 * Turns OTLP/JSON into the protobuf bytes that the model reads. It also takes what senders write
 * beside the specification: snake_case keys, enum names, and several requests in a row, which
 * merge.
 */
public final class OtlpJson {
  private static final int GROWTH_STEP_BYTES = 4 << 10;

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
      fields(message);
      out.end(mark);
    }
    if (out.size() - told > GROWTH_STEP_BYTES) {
      told = out.size();
      growth.accept(told);
    }
  }
}
