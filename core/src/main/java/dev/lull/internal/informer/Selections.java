package dev.lull.internal.informer;

import dev.lull.internal.json.Slice;
import dev.lull.internal.object.StoredObject;
import dev.lull.spi.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Evaluates a selection's label and field selectors locally, as the server would. */
public final class Selections {
  private Selections() {}

  static boolean matches(Selection selection, StoredObject object, Slice whole) {
    return selection.fields().isEmpty()
        ? selection.labels().matches(object.labels())
        : matches(selection, whole.tree());
  }

  /** Whether the selectors match. The namespace is not compared. */
  public static boolean matches(Selection selection, JsonNode object) {
    Map<String, String> labels = new HashMap<>();
    object
        .at("/metadata/labels")
        .forEachEntry((label, value) -> labels.put(label, value.asString("")));
    return selection.labels().matches(labels)
        && selection.fields().stream().allMatch(field -> has(object, field) == field.equal());
  }

  private static boolean has(JsonNode object, Selection.Field field) {
    JsonNode value = object.at("/" + field.path().replace('.', '/'));
    // The server selects on a field that it omits as if it held its zero value.
    return value.isMissingNode()
        ? List.of("", "false", "0").contains(field.value())
        : value.asString("").equals(field.value());
  }
}
