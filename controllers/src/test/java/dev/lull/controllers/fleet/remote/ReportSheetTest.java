package dev.lull.controllers.fleet.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.SecretPayload;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class ReportSheetTest {
  private static final Key SHOP = Key.of("shop", "web");
  private static final Work WORK = Samples.work("one");
  private static final MemberFacts FACTS =
      new MemberFacts(
          "v1.34.3",
          Map.of("kubernetes-fleet.io/node-count", "3"),
          List.of(Samples.OLD),
          1,
          "",
          "",
          "");

  private static ReportSheet sheetOf(Map<Key, MemberReport> reports) {
    return new ReportSheet(
        Optional.of(FACTS),
        Set.of("shop"),
        Maps.transformValues(
            reports, report -> ReportSheet.entry("token", Findings.of(report), true)),
        List.of(new ReportSheet.Questions(SHOP, "token", List.of(new Question(Samples.OLD, "")))));
  }

  private static ReportSheet read(byte[] json) throws DamagedStateException {
    return ReportSheet.unpack("east.report", SecretPayload.pack(json, 1).get(0));
  }

  private static ObjectNode stored(MemberReport report) throws DamagedStateException {
    ObjectNode data = sheetOf(Map.of(SHOP, report)).pack();
    return SecretPayload.unpack(
        "a", part -> Optional.of(data), json -> (ObjectNode) Json.MAPPER.readTree(json));
  }

  private static MemberReport arrived(ReportSheet sheet) {
    return sheet.entries().get(SHOP).findings().on(WORK, Samples.NOW);
  }

  static Stream<Optional<MemberReport.Obstacle>> obstacles() {
    return Stream.of(
        Optional.empty(),
        Optional.of(new MemberReport.NoContent()),
        Optional.of(new MemberReport.UnknownContent(Samples.NOW)),
        Optional.of(new MemberReport.UnknownContent(History.UNSTAMPED)),
        Optional.of(new MemberReport.KindUnreadable(Samples.WEB.type(), "Forbidden")),
        Optional.of(
            new MemberReport.NoAccess(
                MemberReport.NoAccess.Cause.REQUEST_FAILED, "Gone", Samples.NOW)));
  }

  @ParameterizedTest
  @MethodSource("obstacles")
  void anHonestReportArrivesWhole(Optional<MemberReport.Obstacle> obstacle)
      throws DamagedStateException {
    MemberReport report = Samples.report(WORK, obstacle, 3, "{\"ready\": 2}");
    ReportSheet sheet = sheetOf(Map.of(SHOP, report, Key.of("all"), report));

    ReportSheet read = ReportSheet.unpack("east.report", sheet.pack());

    assertThat(read).isEqualTo(sheet);
    assertThat(read.facts()).contains(FACTS);
    assertThat(arrived(read)).isEqualTo(report);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\": 1e999}",
        "{\"a\": 99999999999999999999}",
        "{\"a\": [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}"
      })
  void aStatusThatTheHubWouldRefuseIsLeftOut(String status) throws DamagedStateException {
    ReportSheet sheet = sheetOf(Map.of(SHOP, Samples.report(WORK, Optional.empty(), 0, status)));

    assertThat(arrived(ReportSheet.unpack("east.report", sheet.pack())).statuses()).isEmpty();
  }

  @Test
  void aTimeThatNoClockShowsIsBroughtNear() throws DamagedStateException {
    ReportSheet sheet =
        sheetOf(
            Map.of(
                SHOP,
                Samples.report(
                    WORK, Optional.of(new MemberReport.UnknownContent(Instant.MAX)), 0, "{}")));

    assertThat(arrived(ReportSheet.unpack("east.report", sheet.pack())).obstacle())
        .contains(new MemberReport.UnknownContent(Samples.NOW));
  }

  @Test
  void whatDoesNotFitLosesItsDetailsAndThenItsLargestReports() throws DamagedStateException {
    Map<Key, MemberReport> reports = new HashMap<>();
    for (int number = 0; number < 10; number++) {
      reports.put(
          Key.of("p" + number),
          Samples.report(Samples.work("v" + number), Optional.empty(), 9_000, "{}"));
    }
    reports.put(SHOP, Samples.report(WORK, Optional.empty(), 1, "{}"));

    ReportSheet read = ReportSheet.unpack("east.report", sheetOf(reports).pack());

    assertThat(read.entries()).hasSizeBetween(2, 10);
    assertThat(arrived(read).problems()).isEqualTo(reports.get(SHOP).problems());
    assertThat(arrived(read).failed()).isEqualTo(new MemberReport.Listed<>(List.of(), 1));
  }

  @Test
  void aReportPastTheLimitIsRefused() {
    assertThatThrownBy(() -> read(new byte[ReportSheet.MOST_BYTES + 1]))
        .hasMessage("The Secret east.report unpacks to more than 4 MiB");
  }

  @Test
  void withAnyPartReplacedItIsRefusedOrStaysSmall() throws DamagedStateException {
    List<String> values =
        List.of(
            "null",
            "{}",
            "[]",
            "[null]",
            "[{}]",
            "\"\"",
            "\"\\ud800\"",
            "-1",
            "1e999",
            "2147483648",
            "true",
            "\"+1000000000-12-31T23:59:59Z\"",
            "\"" + "x".repeat(100_000) + "\"",
            "[".repeat(400) + "]".repeat(400));
    ObjectNode honest =
        stored(
            Samples.report(
                WORK,
                Optional.of(new MemberReport.KindUnreadable(Samples.WEB.type(), "No")),
                1,
                "{\"a\": 1}"));
    int accepted = 0;
    for (JsonPointer pointer : pointers(honest, JsonPointer.empty()).toList()) {
      ObjectNode marked = honest.deepCopy();
      if (marked.at(pointer.head()) instanceof ArrayNode array) {
        array.set(pointer.last().getMatchingIndex(), "REPLACED");
      } else {
        marked.withObject(pointer.head()).put(pointer.last().getMatchingProperty(), "REPLACED");
      }
      for (String value : values) {
        ReportSheet sheet;
        try {
          sheet = read(marked.toString().replace("\"REPLACED\"", value).getBytes(UTF_8));
        } catch (DamagedStateException refused) {
          assertThat(refused).hasMessage("The Secret east.report is damaged");
          continue;
        }
        accepted++;
        List<Object> used = new ArrayList<>(List.of(sheet.facts(), sheet.namespaces()));
        sheet.questions().forEach(asked -> asked.questions().forEach(it -> used.add(it.outline())));
        sheet.entries().values().forEach(entry -> used.add(entry.findings().on(WORK, Samples.NOW)));
        assertThat(used.toString())
            .as("%s at %s", value, pointer)
            .hasSizeLessThan(10_000)
            .doesNotContain("\ud800");
      }
    }
    assertThat(accepted).isGreaterThan(100);
  }

  private static Stream<JsonPointer> pointers(JsonNode node, JsonPointer at) {
    Stream<JsonPointer> children =
        node.isArray()
            ? IntStream.range(0, node.size()).mapToObj(JsonPointer.empty()::appendIndex)
            : node.propertyNames().stream().map(JsonPointer.empty()::appendProperty);
    return children.flatMap(
        child ->
            Stream.concat(Stream.of(at.append(child)), pointers(node.at(child), at.append(child))));
  }
}
