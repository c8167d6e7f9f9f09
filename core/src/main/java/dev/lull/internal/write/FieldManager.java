package dev.lull.internal.write;

import dev.lull.internal.json.Trees;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Json;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The field manager of one apply.
 *
 * @param isFormerName whether another manager of an object is this one under an earlier name
 * @param onTakeOver hears of an object whose fields have been moved from such names
 */
public record FieldManager(
    String name,
    BiPredicate<StoredObject, String> isFormerName,
    Consumer<StoredObject> onTakeOver) {

  /** The earlier names under which this manager still owns fields of an object. */
  public Set<String> formerNamesOn(StoredObject live) {
    return live.appliers().stream()
        .filter(other -> !other.equals(name) && isFormerName.test(live, other))
        .collect(Collectors.toSet());
  }

  /**
   * An object's {@code managedFields}, with the applies of the former names merged into this
   * manager's. Its next apply then removes what it no longer states, in one step.
   */
  ArrayNode renamed(JsonNode managedFields, Set<String> former) {
    ArrayNode entries = Json.MAPPER.createArrayNode();
    JsonNode merged = MissingNode.getInstance();
    for (JsonNode entry : managedFields) {
      String manager = entry.path("manager").asString("");
      if ((manager.equals(name) || former.contains(manager))
          && entry.path("operation").asString("").equals("Apply")
          && !entry.hasNonNull("subresource")) {
        merged = Trees.patched(merged, entry);
      } else {
        entries.add(entry);
      }
    }
    return merged instanceof ObjectNode ours ? entries.add(ours.put("manager", name)) : entries;
  }
}
