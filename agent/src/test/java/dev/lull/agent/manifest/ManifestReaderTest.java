package dev.lull.agent.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestReaderTest {
  private final List<String> warnings = new ArrayList<>();

  @TempDir Path folder;

  private List<Manifest> read(String input, String... names) throws IOException {
    return new ManifestReader(new ByteArrayInputStream(input.getBytes(UTF_8)), warnings::add)
        .read(names.length == 0 ? List.of("-") : List.of(names));
  }

  private static String secret(String name) {
    return "apiVersion: v1\nkind: Secret\nmetadata: {name: %s}\n".formatted(name);
  }

  @Test
  void listsGiveTheirItemsWithTheKindsThatAServerLeavesOut() throws IOException {
    String yaml =
        """
        apiVersion: v1
        kind: List
        items:
        - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleList, items: [{metadata: {name: a}}]}
        - {apiVersion: v1, kind: List, items: null}
        ---
        {apiVersion: example.com/v1, kind: AccessList, metadata: {name: b}}
        """;

    assertThat(read(yaml))
        .map(each -> each.where() + ": " + each.apiVersion() + " " + each.kind())
        .containsExactly(
            "stdin, line 1, document 1, items[0], items[0]: rbac.authorization.k8s.io/v1 Role",
            "stdin, line 7, document 2: example.com/v1 AccessList");
  }

  @Test
  void filesFoldersAndStandardInputComeInTheirOrder() throws IOException {
    Files.writeString(folder.resolve("b.YML"), secret("b"));
    Files.writeString(folder.resolve("a.yaml"), secret("a"));
    Path other = Files.writeString(folder.resolve("c.txt"), secret("c"));
    Path inner = Files.createDirectory(folder.resolve("inner"));

    assertThat(read(secret("d"), other.toString(), "-", folder.toString()))
        .map(Manifest::name)
        .containsExactly("c", "d", "a", "b");
    assertThat(warnings).singleElement().asString().contains("inner is not read");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read("", inner.toString()))
        .withMessageContaining("holds no .yaml");
  }

  @Test
  void aRepeatedKeyKeepsItsLastValueWithAWarning() throws IOException {
    Manifest read = read(secret("a") + "stringData: {k: hunter2, k: b}").get(0);

    assertThat(read.object().at("/stringData/k").asString()).isEqualTo("b");
    assertThat(warnings)
        .containsExactly(
            "stdin, line 4, document 1, field stringData.k: the key is given twice;"
                + " the last value counts");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hunter2 | line 5, document 2: must be a mapping
          {kind: Secret} | document 2: apiVersion is missing
          {$} | document 2: metadata.name is missing
          {$, metadata: {name: 7}} | metadata.name must be text
          {$, metadata: {name: a, namespace: no}} | metadata.namespace must be text
          {$, metadata: {name: a, labels: {v: 1.10}}} | metadata.labels.v must be text
          {$, metadata: {name: a}, stringData: {pin: [hunter2]}} | stringData.pin must be text
          {$, metadata: {name: a}, data: hunter2} | data must be a mapping
          {$, kind: Pod} | field kind: the key is given twice
          {apiVersion: v1, kind: List, items: [{}]} | document 2, items[0]: apiVersion is missing
          {apiVersion: v1, kind: list, items: []} | kind must be List
          {apiVersion: v1, kind: List, itmes: []} | items must be a list
          """)
  void aFaultNamesFileDocumentAndField(String second, String message) {
    String yaml = secret("a") + "---\n" + second.replace("$", "apiVersion: v1, kind: Secret");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(yaml))
        .withMessageContainingAll("stdin", message)
        .withMessageNotContaining("hunter2");
  }

  @Test
  void readsSixDefinitionsOfAMegabyteEach() throws IOException {
    String crd =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "  f%s: {type: string, description: %s}\n".formatted(i, "x".repeat(70)))
            .collect(Collectors.joining("", "---\n" + secret("a") + "spec:\n", ""));

    assertThat(crd).hasSizeGreaterThan(1 << 20);
    assertThat(read(crd.repeat(6)))
        .hasSize(6)
        .allMatch(each -> each.object().path("spec").size() == 10_000);
  }
}
