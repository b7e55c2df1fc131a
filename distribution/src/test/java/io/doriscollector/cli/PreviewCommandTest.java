package io.doriscollector.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreviewCommandTest {
  private static final String CONFIG =
      """
      receivers:
        otlp: {protocols: {http: {}}}
        filelog/plain: {include: [absent.log]}
        filelog/json: {include: [absent.log], operators: [{type: json_parser, on_error: drop}]}
      processors:
        resource: {attributes: [{action: upsert, key: service.name, value: cart}]}
      exporters:
        doris: {endpoint: 'http://127.0.0.1:1', create_schema: false, timezone: UTC}
      service:
        pipelines:
          logs:
            receivers: [otlp, filelog/plain, filelog/json]
            processors: [resource]
            exporters: [doris]
      """;
  private static final String REQUEST =
      """
      {"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"paid"}}]}]}]}
      """;

  @TempDir Path temp;

  private PreviewRun preview(String sample, String option) throws IOException {
    return PreviewRun.of(
        "--config=" + Files.writeString(temp.resolve("config.yaml"), CONFIG),
        option,
        Files.writeString(temp.resolve("sample"), sample));
  }

  @Test
  void otlpRequestsGoThroughTheProcessorsAndNothingIsWritten() throws IOException {
    PreviewRun run = preview(REQUEST + REQUEST, "--data-dir=" + temp.resolve("data"));

    assertThat(run.output()).startsWith("# otel.otel_logs (pipeline logs, exporter doris)\n");
    assertThat(run.rows())
        .hasSize(2)
        .allSatisfy(row -> assertThat(row).contains("'body':'paid'", "'service_name':'cart'"));
    assertThat(temp.toFile().list()).containsExactlyInAnyOrder("config.yaml", "sample");
  }

  @Test
  void theSummaryCountsWhatOperatorsDrop() throws IOException {
    PreviewRun run = preview("{\"n\":\"one\"}\noops\n", "--receiver=filelog/json");

    assertThat(run.rows()).singleElement().asString().contains("'n':'one'");
    assertThat(run.errors())
        .contains("Records shown: 1. Operator errors: 1. Dropped by operators: 1.");
  }

  @Test
  void severalFileReadersNeedAChoice() throws IOException {
    PreviewRun run = preview("line\n", "--as=app.log");

    assertThat(run.exitCode()).isEqualTo(ExitCode.USAGE);
    assertThat(run.errors()).contains("name one with --receiver", "filelog/plain", "filelog/json");
  }

  @Test
  void aBadRequestIsNamedByItsLine() throws IOException {
    PreviewRun run = preview(REQUEST + "{\"resourceLogs\":7}\n", "--receiver=otlp");

    assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(run.errors()).contains("the request on line 2");
  }

  @Test
  void aSyntaxErrorIsNamedByItsPlaceInTheFile() throws IOException {
    PreviewRun run = preview(REQUEST + "{\"resourceLogs\":[],}\n", "--receiver=otlp");

    assertThat(run.errors()).contains("invalid JSON at line 2, column 20: expected a key");
  }
}
