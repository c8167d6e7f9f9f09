package dev.lull.controllers.fleet.kinds;

import com.google.common.io.Resources;
import dev.lull.controllers.fleet.api.Manifests;
import dev.lull.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One entry of {@code built-in.yaml}. */
record KindSample(JsonNode entry) {
  static final String UPDATE = "UPDATE";
  static final String INVALID = "INVALID";

  /** The sample after a patch, normalized. */
  record Change(JsonNode patch, ObjectNode wanted, String outcome) {}

  static List<KindSample> all() {
    try (InputStream table =
        Resources.getResource(KindSample.class, "built-in.yaml").openStream()) {
      JsonNode entries =
          Json.MAPPER.valueToTree(
              new Load(LoadSettings.builder().build()).loadFromInputStream(table));
      return entries.valueStream().map(KindSample::new).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ObjectNode manifest() {
    return merged(Manifests.object(toString()), entry.path("fields"));
  }

  boolean isRecent() {
    return entry.has("recent");
  }

  List<Change> changes() {
    List<Change> changes = new ArrayList<>();
    entry
        .path("changes")
        .forEachEntry(
            (outcome, patches) -> {
              for (JsonNode patch : patches) {
                JsonNode filled =
                    Json.object(patch.toString().replace("$MEBIBYTE", "x".repeat((1 << 20) + 1)));
                changes.add(
                    new Change(patch, Normalization.of(merged(manifest(), filled)), outcome));
              }
            });
    return changes;
  }

  private static ObjectNode merged(ObjectNode object, JsonNode patch) {
    patch.forEachEntry(
        (field, value) ->
            object.set(
                field,
                value.isObject() && object.path(field) instanceof ObjectNode inner
                    ? merged(inner, value)
                    : value.deepCopy()));
    return object;
  }

  @Override
  public String toString() {
    return entry.path("object").asString();
  }
}
