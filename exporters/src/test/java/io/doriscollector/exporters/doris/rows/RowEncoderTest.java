package io.doriscollector.exporters.doris.rows;

import static io.doriscollector.exporters.doris.Otlp.entry;
import static io.doriscollector.exporters.doris.Otlp.map;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Message;
import io.doriscollector.core.model.Batch;
import io.doriscollector.core.model.Signal;
import io.doriscollector.core.testing.RandomOtlp;
import io.doriscollector.exporters.doris.Otlp;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.metrics.v1.Histogram;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowEncoderTest {
  private static final int MIB = 1 << 20;
  private static final List<String> ZONES =
      List.of("UTC", "America/St_Johns", "Australia/Lord_Howe");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectMapper LITERALS =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
              JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
          .build();

  private RowCounts counts;

  @ParameterizedTest
  @EnumSource(Signal.class)
  void rowsEqualThePlainVersion(Signal signal) throws IOException {
    int compared = 0;
    for (int seed = 0; seed < 150; seed++) {
      Message request = new RandomOtlp(seed).request(signal);
      ZoneId zone = ZoneId.of(ZONES.get(seed % ZONES.size()));
      JsonNode expected = JSON.readTree(JSON.writeValueAsString(PlainRows.of(request, zone)));
      Batch batch = RandomOtlp.batch(signal, request);

      List<JsonNode> rows = encode(batch, zone);

      assertThat(rows).as("seed %d", seed).containsExactlyElementsOf(expected);
      assertThat(counts.rows() + counts.omitted()).isEqualTo(batch.records());
      assertThat(RowEncoder.hasRows(batch)).isEqualTo(!rows.isEmpty());
      compared += rows.size();
    }
    assertThat(compared).isGreaterThan(100);
  }

  @Test
  void limitsAreMeasuredAfterRepairAndCountedForEachRow() throws IOException {
    Batch batch =
        Otlp.logs(
            Collections.nCopies(2, Otlp.log("é".repeat(MIB)).build()),
            entry("service.name", "#".repeat(100)));
    byte[] bytes = batch.bytes().array();
    int name = new String(bytes, 0, 200, ISO_8859_1).indexOf("###");
    Arrays.fill(bytes, name, name + 100, (byte) 0xFF);

    JsonNode row = encode(batch, ZoneOffset.UTC).get(1);

    assertThat(row.get("service_name").asText()).isEqualTo("\uFFFD".repeat(66));
    assertThat(row.get("body").asText()).isEqualTo("é".repeat(MIB / 2));
    assertThat(counts.repaired(Repair.INVALID_UTF8)).isEqualTo(2);
    assertThat(counts.repaired(Repair.TOO_LONG)).isEqualTo(2);
  }

  @Test
  void eachPointHasItsOwnBoundsAndRepairsWhateverCameBefore() throws IOException {
    MetricsData.Builder request = MetricsData.newBuilder();
    Histogram.Builder histogram =
        request
            .addResourceMetricsBuilder()
            .addScopeMetricsBuilder()
            .addMetricsBuilder()
            .getHistogramBuilder();
    for (double bound : new double[] {1.5, 1.5, 2, Double.NaN, Double.NaN, 2}) {
      histogram.addDataPointsBuilder().addExplicitBounds(bound);
    }

    assertThat(encode(RandomOtlp.batch(Signal.METRICS, request.build()), ZoneOffset.UTC))
        .extracting(row -> row.get("explicit_bounds").toString())
        .containsExactly("[1.5]", "[1.5]", "[2]", "[null]", "[null]", "[2]");
    assertThat(counts.repaired(Repair.NOT_FINITE)).isEqualTo(2);
  }

  @Test
  void bothValuesOfAClashAreKept() throws IOException {
    String stem = "k".repeat(255);

    assertThat(variant(entry("a.b", "1"), entry("a", map(entry("b", "2")))))
        .hasToString("{\"a.b\":\"1\",\"a\":{\"b~2\":\"2\"}}");
    assertThat(variant(entry(stem + "x", "1"), entry(stem + "y", "2")).fieldNames())
        .toIterable()
        .containsExactly(stem, stem.substring(2) + "~2");
    assertThat(counts.repaired(Repair.LONG_KEY)).isOne();
    assertThat(counts.repaired(Repair.CLASHING_KEY)).isOne();
  }

  @Test
  void whatIsTooDeepBecomesText() throws IOException {
    AnyValue value = Otlp.text("x");
    for (int level = 0; level < 100; level++) {
      value = map(entry("n", value));
    }

    assertThat(variant(entry("n", value)).at("/n".repeat(100)).asText()).isEqualTo("{\"n\":\"x\"}");
    assertThat(counts.repaired(Repair.TOO_DEEP)).isOne();
  }

  @Test
  void aLargeVariantLosesTheEndsOfItsLongestStringsFirst() throws IOException {
    JsonNode cut =
        variant(entry("a", "x".repeat(MIB)), entry("b", "y".repeat(MIB)), entry("c", "z"));
    JsonNode crowded =
        variant(
            IntStream.range(0, 9000)
                .mapToObj(i -> entry("k" + i, "v".repeat(120)))
                .toArray(KeyValue[]::new));

    assertThat(cut.toString().length()).isBetween(MIB / 2 - 200, MIB);
    assertThat(cut.get("c").asText()).isEqualTo("z");
    assertThat(crowded.toString().length()).isBetween(MIB - 1000, MIB);
    assertThat(counts.repaired(Repair.TOO_LONG)).isOne();
  }

  @Test
  void aHugeRowIsHandedOnInPieces() throws IOException {
    Span.Event event = Span.Event.newBuilder().setName("line\n".repeat(20)).build();
    Batch batch =
        Otlp.spans(
            List.of(Span.newBuilder().addAllEvents(Collections.nCopies(20_000, event)).build()));
    List<Integer> writes = new ArrayList<>();
    RowEncoder encoder =
        new RowEncoder(
            ZoneOffset.UTC,
            new ByteArrayOutputStream() {
              @Override
              public synchronized void write(byte[] bytes, int offset, int length) {
                writes.add(length);
              }
            });

    encoder.write(batch);

    assertThat(writes).hasSizeGreaterThan(20).allMatch(length -> length < 128 << 10);
    assertThat(encode(batch, ZoneOffset.UTC).get(0).get("events")).hasSize(20_000);
  }

  private JsonNode variant(KeyValue... attributes) throws IOException {
    LogRecord log = Otlp.log("").addAllAttributes(List.of(attributes)).build();
    return encode(Otlp.logs(List.of(log)), ZoneOffset.UTC).get(0).get("log_attributes");
  }

  /** Literals that were sent as strings come back parsed, with their apostrophes. */
  private List<JsonNode> encode(Batch batch, ZoneId zone) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RowEncoder encoder = new RowEncoder(zone, out);
    encoder.write(batch);
    counts = encoder.finish();
    List<JsonNode> rows = new ArrayList<>();
    for (String line : out.toString(UTF_8).lines().toList()) {
      ObjectNode row = (ObjectNode) JSON.readTree(line);
      for (String column : List.of("events", "links", "exemplars")) {
        if (row.path(column).isTextual()) {
          row.set(column, LITERALS.readTree(row.get(column).asText().replace("\u2019", "\\'")));
        }
      }
      rows.add(row);
    }
    return rows;
  }
}
