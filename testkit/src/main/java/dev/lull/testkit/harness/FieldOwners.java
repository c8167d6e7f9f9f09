package dev.lull.testkit.harness;

import com.google.common.collect.ImmutableList;
import dev.lull.internal.json.Trees;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Who owns which fields of one object, by the rules of server-side apply. With no schema, every map
 * is owned key by key, and every list as a whole.
 */
final class FieldOwners {
  private record Manager(String name, String operation) {}

  private static final Set<List<String>> UNOWNED =
      Set.of(
          List.of("apiVersion"),
          List.of("kind"),
          List.of("metadata", "name"),
          List.of("metadata", "namespace"));

  private final Map<Manager, Set<List<String>>> owned = new LinkedHashMap<>();

  /** The object after an apply. Fields that only this manager owned, and leaves out, are gone. */
  ObjectNode applied(ObjectNode live, ObjectNode intent, String name, boolean force) {
    Manager manager = new Manager(name, "Apply");
    Set<List<String>> fields = fieldsOf(intent);
    ObjectNode after = live.deepCopy();
    for (List<String> field : owned.getOrDefault(manager, Set.of())) {
      if (!fields.contains(field) && !isOwnedByAnother(field, manager)) {
        remove(after, field);
      }
    }
    fields.forEach(field -> set(after, field, at(intent, field)));
    List<String> contested =
        fields.stream()
            .filter(field -> isOwnedByAnother(field, manager) && differs(live, after, field))
            .map(field -> "." + String.join(".", field))
            .toList();
    if (!force && !contested.isEmpty()) {
      throw new ApiException(409, "Conflict", "Another manager owns " + contested, contested, null);
    }
    releaseChanged(live, after);
    owned.put(manager, fields);
    return after;
  }

  /** Gives a manager the fields that it changed by any other write. */
  void updated(ObjectNode before, ObjectNode after, String name) {
    releaseChanged(before, after);
    fieldsOf(after).stream()
        .filter(field -> differs(before, after, field))
        .forEach(
            owned.computeIfAbsent(new Manager(name, "Update"), first -> new LinkedHashSet<>())
                ::add);
  }

  ArrayNode managedFields() {
    ArrayNode entries = Json.MAPPER.createArrayNode();
    owned.forEach(
        (manager, fields) -> {
          ObjectNode tree =
              entries
                  .addObject()
                  .put("manager", manager.name())
                  .put("operation", manager.operation())
                  .putObject("fieldsV1");
          for (List<String> field : fields) {
            ObjectNode node = tree;
            for (String step : field) {
              node = node.withObjectProperty("f:" + step);
            }
          }
        });
    return entries;
  }

  private void releaseChanged(ObjectNode before, ObjectNode after) {
    owned.values().forEach(fields -> fields.removeIf(field -> differs(before, after, field)));
  }

  private boolean isOwnedByAnother(List<String> field, Manager manager) {
    return owned.entrySet().stream()
        .anyMatch(other -> !other.getKey().equals(manager) && other.getValue().contains(field));
  }

  /** A map that is owned as empty stays the same map when others fill it. */
  private static boolean differs(JsonNode one, JsonNode other, List<String> field) {
    JsonNode was = at(one, field);
    JsonNode is = at(other, field);
    return !(was.isObject() && is.isObject()) && !Trees.same(was, is);
  }

  private static Set<List<String>> fieldsOf(ObjectNode object) {
    Set<List<String>> fields = new LinkedHashSet<>();
    collect(object, List.of(), fields);
    fields.removeAll(UNOWNED);
    return fields;
  }

  private static void collect(JsonNode value, List<String> path, Set<List<String>> fields) {
    if (value.isObject() && !value.isEmpty()) {
      value.forEachEntry(
          (name, child) ->
              collect(
                  child, ImmutableList.<String>builder().addAll(path).add(name).build(), fields));
    } else if (!value.isNull()) {
      fields.add(path);
    }
  }

  private static JsonNode at(JsonNode root, List<String> field) {
    JsonNode node = root;
    for (String step : field) {
      node = node.path(step);
    }
    return node;
  }

  private static void set(ObjectNode parent, List<String> field, JsonNode value) {
    String name = field.get(0);
    if (field.size() > 1) {
      set(
          parent.path(name) instanceof ObjectNode map ? map : parent.putObject(name),
          field.subList(1, field.size()),
          value);
    } else if (!(value.isObject() && parent.path(name).isObject())) {
      parent.set(name, value.deepCopy());
    }
  }

  private static void remove(ObjectNode parent, List<String> field) {
    JsonNode child = parent.path(field.get(0));
    if (field.size() > 1 && child instanceof ObjectNode map) {
      remove(map, field.subList(1, field.size()));
    }
    if (child.isObject() ? child.isEmpty() : field.size() == 1) {
      parent.remove(field.get(0));
    }
  }
}
