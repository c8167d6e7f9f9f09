package dev.lull.controllers.fleet.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.model.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RevisionDiffTest {
  private static Item item(String kind, String name, String value) {
    ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", kind);
    object.putObject("metadata").put("namespace", "shop").put("name", name);
    object.putObject("data").put("a/b", value);
    return Item.of(object);
  }

  private static Overrides setting(String kind, String value) {
    return Json.MAPPER.readValue(
        """
        {"sources": [{"namespace": "shop", "name": "set",
          "targets": [{"group": "", "version": "v1", "kind": "%s", "name": "one"}],
          "rules": [{"clusterSelector": {}, "jsonPatchOverrides": [{"op": "add", "path": "/data/x", "value": "%s"}]}]}]}
        """
            .formatted(kind, value),
        Overrides.class);
  }

  private static List<RevisionDiff.ObjectChange> changes(Content before, Content after) {
    return RevisionDiff.between(1, before, 2, after).changes();
  }

  @Test
  void itListsWhatIsAddedChangedAndRemoved() {
    Item same = item("ConfigMap", "same", "1");
    List<RevisionDiff.ObjectChange> changes =
        changes(
            new Content(
                List.of(same, item("ConfigMap", "changed", "1"), item("ConfigMap", "gone", "1"))),
            new Content(
                List.of(same, item("ConfigMap", "changed", "2"), item("ConfigMap", "new", "1"))));

    assertThat(changes)
        .extracting(it -> it.action() + " " + it.object().name())
        .containsExactly("Changed changed", "Removed gone", "Added new");
    assertThat(changes.get(0).fields())
        .containsExactly(new RevisionDiff.FieldChange("/data/a~1b", "1", "2"));
  }

  @Test
  void ofALongValueItShowsThePartThatDiffers() {
    String filler = "😀".repeat(5_000);

    RevisionDiff.FieldChange field =
        changes(
                new Content(List.of(item("ConfigMap", "one", filler + "old" + filler))),
                new Content(List.of(item("ConfigMap", "one", filler + "new" + filler))))
            .get(0)
            .fields()
            .get(0);

    assertThat(field.after()).isEqualTo("..." + "😀".repeat(80) + "new" + "😀".repeat(80) + "...");
    assertThat(field.before()).contains("old");
  }

  @ParameterizedTest
  @CsvSource({"Secret, false", "ConfigMap, true"})
  void itHidesTheValuesOfSecretsAndOfTheirOverrides(String kind, boolean shown) {
    List<RevisionDiff.ObjectChange> changes =
        changes(
            Content.of(List.of(item(kind, "one", "first")), setting(kind, "second")),
            Content.of(List.of(item(kind, "one", "third")), setting(kind, "fourth")));

    assertThat(changes).hasSize(2).allMatch(it -> it.total() == 1);
    assertThat(Stream.of("first", "second", "third", "fourth").map(changes.toString()::contains))
        .containsOnly(shown);
  }
}
