package dev.lull.controllers.fleet.kinds;

import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Edits of a JSON tree that do nothing where the tree has another shape. */
final class Edits {
  private Edits() {}

  static void remove(JsonNode parent, String... fields) {
    if (parent instanceof ObjectNode object) {
      object.remove(List.of(fields));
    }
  }

  static void removeIf(JsonNode parent, String field, boolean unwanted) {
    if (unwanted) {
      remove(parent, field);
    }
  }

  /** Removes a field whose value has this text. */
  static void removeValue(JsonNode parent, String field, String value) {
    removeIf(parent, field, parent.path(field).asString("").equals(value));
  }

  /** Removes entries of a map, and the map if that leaves it empty. */
  static void removeKeys(JsonNode parent, String field, Predicate<String> unwanted) {
    if (parent.path(field) instanceof ObjectNode map) {
      map.remove(map.propertyNames().stream().filter(unwanted).toList());
      removeIf(parent, field, map.isEmpty());
    }
  }
}
