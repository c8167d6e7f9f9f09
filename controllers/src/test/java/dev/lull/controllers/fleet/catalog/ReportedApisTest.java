package dev.lull.controllers.fleet.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.ApiGroupVersion.Entry;
import dev.lull.model.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportedApisTest {
  private static final ApiGroupVersion CORE =
      ApiGroupVersion.current("", "v1", List.of(entry("Pod")));

  @Test
  void aCatalogComesBackWithItsDoubts() {
    ApiCatalog catalog =
        ApiCatalog.of(
            List.of(
                CORE,
                new ApiGroupVersion("a.io", "v1", List.of(entry("A")), Optional.of("503")),
                ApiGroupVersion.unknown("b.io", "v2", "timed out")));

    for (ApiCatalog each : List.of(catalog, catalog.failed("refused"), ApiCatalog.unknown())) {
      String text = ReportedApis.encode(each);
      assertThat(ReportedApis.decode(text)).isEqualTo(each);
      assertThat(ReportedApis.encode(ReportedApis.decode(text))).isEqualTo(text);
    }
  }

  @Test
  void whatDoesNotFitIsStaleAndNotAbsent() {
    Random random = new Random(1);
    List<Entry> many = Stream.generate(() -> entry("K" + random.nextLong())).limit(9000).toList();

    String text =
        ReportedApis.encode(
            ApiCatalog.of(List.of(ApiGroupVersion.current("big.io", "v1", many), CORE)));

    assertThat(text).hasSizeLessThanOrEqualTo(ReportedApis.MOST_CHARACTERS);
    ApiCatalog read = ReportedApis.decode(text);
    assertThat(read.stale()).containsOnlyKeys("big.io/v1");
    assertThat(read.kinds()).containsExactly(Kind.of("v1", "Pod"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "[]",
        "{}",
        "{'groupVersions': []}",
        "{'groupVersions': [null]}",
        "{'groupVersions': [{'group': '', 'version': '', 'entries': []}]}",
        "{'groupVersions': [{'group': 'a b', 'version': 'v1', 'entries': []}]}",
        "{'groupVersions': [{'group': '', 'version': 'v1', 'entries': [null]}]}",
        "{'groupVersions': [{'group': '', 'version': 'v1', 'entries': [{'verbs': [null]}]}]}"
      })
  void aFalseReportLeavesEverythingInDoubt(String json) throws IOException {
    assertThat(ReportedApis.decode(packed(json)).failure().orElseThrow()).contains("damaged");
  }

  @Test
  void soDoesOneThatIsAbsentOrTooLarge() throws IOException {
    String good = "{'groupVersions': [{'group': '', 'version': 'v1', 'entries': []}]}";
    assertThat(ReportedApis.decode(packed(good)).failure()).isEmpty();

    assertThat(List.of("", "%", "AAAA", packed(good + " ".repeat(2 << 20))))
        .allMatch(text -> ReportedApis.decode(text).failure().isPresent());
  }

  private static Entry entry(String kind) {
    return new Entry(
        kind + "s",
        new ApiGroupVersion.ResponseKind("", "", kind),
        "Namespaced",
        "",
        List.of("get"),
        List.of(),
        List.of(),
        List.of());
  }

  private static String packed(String json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(json.replace('\'', '"').getBytes(UTF_8));
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }
}
