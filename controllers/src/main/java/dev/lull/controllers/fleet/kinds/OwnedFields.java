package dev.lull.controllers.fleet.kinds;

import dev.lull.model.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the part of an object that only Lull owns, which is what its next apply can remove. */
final class OwnedFields {
  private static final JsonNode MISSING = MissingNode.getInstance();

  private OwnedFields() {}

  /** That part of a live object, without marks. In a list, the others' items are missing nodes. */
  static JsonNode of(ObjectNode live, JsonNode managedFields) {
    JsonNode ours =
        managedFields
            .valueStream()
            .filter(FieldTakeover::isOwn)
            .findFirst()
            .orElse(MISSING)
            .path("fieldsV1");
    List<JsonNode> others =
        managedFields
            .valueStream()
            .filter(entry -> !FieldTakeover.isOwn(entry))
            .map(entry -> entry.path("fieldsV1"))
            .toList();
    return part(Cleaning.clean(live), ours, others);
  }

  private static JsonNode part(JsonNode value, JsonNode ours, List<JsonNode> others) {
    if (ours.isMissingNode() || value.isMissingNode()) {
      return MISSING;
    }
    boolean shared = others.stream().anyMatch(JsonNode::isObject);
    if (ours.isEmpty()) {
      return shared ? MISSING : value;
    }
    ObjectNode fields = Json.object();
    Map<JsonNode, JsonNode> items = new HashMap<>();
    for (String step : ours.propertyNames()) {
      JsonNode inner =
          step.equals(FieldTakeover.SELF) ? MISSING : FieldTakeover.follow(value, step);
      JsonNode owned =
          part(inner, ours.path(step), others.stream().map(it -> it.path(step)).toList());
      if (owned.isMissingNode()) {
        continue;
      }
      if (step.startsWith("f:")) {
        fields.set(step.substring(2), owned);
      } else {
        items.put(inner, step.startsWith("k:") ? withKey(owned, inner, step) : owned);
      }
    }
    if (items.isEmpty()) {
      return fields.isEmpty() ? MISSING : fields;
    }
    ArrayNode list = Json.MAPPER.createArrayNode();
    value.forEach(item -> list.add(items.getOrDefault(item, MISSING)));
    return list;
  }

  /** A list's item is recognised by its key, whoever owns that. */
  private static JsonNode withKey(JsonNode owned, JsonNode item, String step) {
    ObjectNode keyed = Json.object();
    for (String field : Json.MAPPER.readTree(step.substring(2)).propertyNames()) {
      item.optional(field).ifPresent(value -> keyed.set(field, value));
    }
    owned.forEachEntry(keyed::set);
    return keyed;
  }
}
