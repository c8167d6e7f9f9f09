package dev.lull.internal.write;

import com.google.common.collect.Sets;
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
 * @param predecessors its declared former names. Those of other programs leave no digest, so no
 *     cache shows them
 * @param onTakeOver hears of an object whose fields have been moved from such names
 */
public record FieldManager(
    String name,
    BiPredicate<StoredObject, String> isFormerName,
    Set<String> predecessors,
    Consumer<StoredObject> onTakeOver) {

  /** One that takes nothing over. */
  public static FieldManager alone(String name) {
    return new FieldManager(name, (live, other) -> false, Set.of(), live -> {});
  }

  /**
   * The names whose fields the next apply takes. Another program's count only at the first apply,
   * since others may go on writing under a name such as a client library's.
   */
  Set<String> namesToTakeOver(StoredObject live) {
    return live.appliedBy(name).isEmpty()
        ? Sets.union(formerNamesOn(live), predecessors)
        : formerNamesOn(live);
  }

  /** Whether an entry of {@code managedFields} is one of these names', and not of a subresource. */
  static boolean isOf(JsonNode entry, Set<String> names) {
    return names.contains(entry.path("manager").asString("")) && !entry.hasNonNull("subresource");
  }

  /** The earlier names under which this manager still owns fields of an object. */
  public Set<String> formerNamesOn(StoredObject live) {
    return live.appliers().stream()
        .filter(other -> !other.equals(name) && isFormerName.test(live, other))
        .collect(Collectors.toSet());
  }

  /**
   * An object's {@code managedFields}, with the entries of the former names merged into this
   * manager's. Its next apply then removes what it no longer states, in one step.
   */
  ArrayNode renamed(StoredObject live, Set<String> former) {
    Set<String> foreign = Sets.difference(former, live.appliers());
    ArrayNode entries = Json.MAPPER.createArrayNode();
    JsonNode merged = MissingNode.getInstance();
    for (JsonNode entry : live.tree().at("/metadata/managedFields")) {
      boolean applied = entry.path("operation").asString("").equals("Apply");
      // Lull's own merge patches, as of finalizers, are no part of an intent.
      if (applied ? isOf(entry, Sets.union(former, Set.of(name))) : isOf(entry, foreign)) {
        merged = Trees.patched(merged, entry);
      } else {
        entries.add(entry);
      }
    }
    return merged instanceof ObjectNode ours
        ? entries.add(ours.put("manager", name).put("operation", "Apply"))
        : entries;
  }
}
