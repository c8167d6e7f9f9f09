package dev.lull.agent.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lull.agent.testing.SavedForm;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.node.ObjectNode;

class PlanInputTest {
  private static final Path EXAMPLE = Path.of("../examples/fleet");

  private final StringWriter warnings = new StringWriter();

  @TempDir Path folder;

  private List<ObjectNode> read(Path path, String namespace) throws IOException {
    PrintWriter out = new PrintWriter(warnings, true);
    return PlanInput.read(
        List.of(path.toString()),
        namespace,
        new Console(InputStream.nullInputStream(), out, out, Map.of(), false));
  }

  private static String example() throws IOException {
    return Files.readString(EXAMPLE.resolve("override.yaml"))
        + "---\n"
        + Files.readString(EXAMPLE.resolve("placement.yaml"));
  }

  @Test
  void aFolderGivesItsPlacementsAndOverridesAndNamesTheRest() throws IOException {
    assertThat(read(EXAMPLE, ""))
        .map(each -> each.at("/metadata/name").asString())
        .containsExactly("more-in-europe", "shop");
    assertThat(warnings.toString())
        .contains("Passed over: Namespace, ConfigMap, Deployment, Service");
  }

  @ParameterizedTest
  @EnumSource
  void severalDocumentsMeanTheSameHoweverTheyAreSaved(SavedForm form) throws IOException {
    assertThat(read(form.write(folder.resolve("all.yaml"), example()), ""))
        .isEqualTo(read(EXAMPLE, ""));
  }

  @Test
  void aJsonListIsReadAsItsItems() throws IOException {
    String list =
        "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"List\",\n\t\"items\": %s\n}"
            .formatted(read(EXAMPLE, ""));

    assertThat(read(Files.writeString(folder.resolve("list.json"), list), ""))
        .isEqualTo(read(EXAMPLE, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          placementType | placmentType | there is no field spec.policy.placmentType
          PickAll | pickAll | spec.policy.placementType must be one of
          region: eu | region: no | matchLabels.region must be of type string
          fleet.lull.dev/v1 | placement.kubernetes-fleet.io/v1 | apiVersion must be fleet.lull.dev/v1
          kind: ResourceOverride | '' | document 1: kind is missing
          name: more-in-europe | '' | metadata.name is missing
          more-in-europe | Más | metadata.name must be lower-case
          namespace: shop | '' | needs a metadata.namespace, or -n
          --- | '' | is given twice
          """)
  void aMistakeIsNamedAndNotPlanned(String right, String wrong, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("all.yaml"), example().replace(right, wrong));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(file, ""))
        .withMessageContaining(message);
  }

  @Test
  void aNamespaceFlagMayNotContradictTheFile() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(EXAMPLE, "other"))
        .withMessageContaining("different namespaces");
  }
}
