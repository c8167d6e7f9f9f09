package dev.lull.internal.write;

import dev.lull.internal.json.Trees;
import dev.lull.model.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out the patch that a wanted status needs. */
final class StatusMerge {
  private static final String CONDITIONS = "conditions";
  private static final String TRANSITION = "lastTransitionTime";

  private StatusMerge() {}

  /** A merge patch for the live status; empty if it is as wanted. */
  static ObjectNode patch(JsonNode live, ObjectNode wanted, Set<String> replaced, Instant now) {
    ObjectNode plain = Json.object().setAll(wanted);
    JsonNode conditions = plain.path(CONDITIONS);
    if (conditions.isNull() && live.path(CONDITIONS).isArray()) {
      plain.remove(
          CONDITIONS); // Null does not clear conditions, which may be another controller's.
    } else if (conditions.isArray() && conditions.valueStream().allMatch(c -> c.has("type"))) {
      ArrayNode merged = mergeConditions(live.path(CONDITIONS), conditions, now);
      plain.set(CONDITIONS, merged);
      if (merged.isEmpty() && live.path(CONDITIONS).isEmpty()) {
        plain.remove(CONDITIONS);
      }
    }
    JsonNode kept = live.deepCopy();
    for (String pointer : replaced) {
      if (kept.at(pointer) instanceof ObjectNode map) {
        map.removeAll();
      }
    }
    return Trees.patchBetween(live, Trees.patched(kept, plain));
  }

  private static ArrayNode mergeConditions(JsonNode live, JsonNode wanted, Instant now) {
    Map<JsonNode, JsonNode> byType = new LinkedHashMap<>();
    live.forEach(condition -> byType.put(condition.path("type"), condition));
    wanted.forEach(
        condition ->
            byType.compute(
                condition.path("type"), (type, old) -> next(old, (ObjectNode) condition, now)));
    return Json.MAPPER.createArrayNode().addAll(byType.values());
  }

  /** Null, for removal, if nothing but the type is wanted. */
  private static @Nullable JsonNode next(@Nullable JsonNode old, ObjectNode wanted, Instant now) {
    if (withoutEmpty(wanted).size() == 1) {
      return null;
    }
    ObjectNode next = wanted.deepCopy();
    if (old == null || !old.path("status").equals(wanted.path("status"))) {
      return next.put(TRANSITION, now.truncatedTo(ChronoUnit.SECONDS).toString());
    }
    next.remove(TRANSITION);
    if (old.has(TRANSITION)) {
      next.set(TRANSITION, old.path(TRANSITION));
    }
    return Trees.same(withoutEmpty(old), withoutEmpty(next)) ? old : next;
  }

  /** Built-in kinds drop an empty message, and store a time that was never set as null. */
  private static JsonNode withoutEmpty(JsonNode condition) {
    return ((ObjectNode) condition.deepCopy())
        .removeIf(value -> value.isNull() || (value.isString() && value.asString().isEmpty()));
  }
}
