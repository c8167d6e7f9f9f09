package dev.lull.server;

import dev.lull.model.Json;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Spells the difference of two trees as a JSON Patch. A list that changes its length is replaced.
 */
final class JsonPatch {
  private JsonPatch() {}

  static ArrayNode between(JsonNode from, JsonNode to) {
    ArrayNode patch = Json.MAPPER.createArrayNode();
    compare(JsonPointer.empty(), from, to, patch);
    return patch;
  }

  private static void compare(JsonPointer path, JsonNode from, JsonNode to, ArrayNode patch) {
    if (from.isObject() && to.isObject()) {
      for (String name : ThreeWayMerge.names(from, to)) {
        compare(path.appendProperty(name), from.path(name), to.path(name), patch);
      }
    } else if (from.isArray() && to.isArray() && from.size() == to.size()) {
      for (int i = 0; i < from.size(); i++) {
        compare(path.appendIndex(i), from.path(i), to.path(i), patch);
      }
    } else if (!from.equals(to)) {
      String verb = to.isMissingNode() ? "remove" : from.isMissingNode() ? "add" : "replace";
      ObjectNode operation = patch.addObject().put("op", verb).put("path", path.toString());
      if (!to.isMissingNode()) {
        operation.set("value", to);
      }
    }
  }
}
