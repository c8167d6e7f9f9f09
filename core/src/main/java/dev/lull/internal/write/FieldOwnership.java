package dev.lull.internal.write;

import dev.lull.internal.json.Trees;
import dev.lull.internal.object.AppliedFields;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Who owns one place in an object, as {@code fieldsV1} tells it.
 *
 * @param ours the node of the manager that applied
 * @param others the nodes of all other managers
 * @param live the value there; missing if the cache does not keep all of it
 */
record FieldOwnership(JsonNode ours, List<JsonNode> others, JsonNode live) {
  static FieldOwnership of(AppliedFields applied, StoredObject object) {
    return new FieldOwnership(
        Json.object(applied.fieldSet()),
        applied.allFieldSets().stream()
            .filter(set -> !set.equals(applied.fieldSet()))
            .<JsonNode>map(Json::object)
            .toList(),
        object.isWhole() ? object.tree() : MissingNode.getInstance());
  }

  /** Whether the manager still owns every field of what it applied here. */
  boolean covers(JsonNode applied) {
    if (ours.isMissingNode()) {
      return needsNoOwner(applied);
    }
    if (applied.isValueNode() || (ours.isEmpty() && !hasLostAllParts(applied))) {
      return true;
    }
    if (applied.isArray()) {
      Map<String, JsonNode> keys = listKeys();
      // Counted too, since an item that leaves out part of its key may fit another item's.
      return keys.size() >= applied.size()
          && applied.valueStream().allMatch(item -> coversItem(keys, item));
    }
    return coversFields(applied);
  }

  /**
   * Whether others have changed or removed every part of a map or list. Its node in {@code
   * fieldsV1} is then empty, just like that of an atomic value which is still owned.
   */
  private boolean hasLostAllParts(JsonNode applied) {
    if (others.stream().anyMatch(other -> !other.isEmpty())) {
      return true;
    }
    boolean nothingRemains =
        applied.isArray()
            ? live.isArray() && live.isEmpty()
            : live.isObject() && applied.propertyNames().stream().noneMatch(live::has);
    return (nothingRemains || live.isNull()) && !isBlank(applied);
  }

  /** What the server itself may drop, as it turns {@code {matchLabels: {}}} into {@code {}}. */
  private static boolean isBlank(JsonNode value) {
    return value.isContainer()
        ? value.valueStream().allMatch(FieldOwnership::isBlank)
        : value.isNull() || value.asString().isEmpty();
  }

  /**
   * The server names no owner for an empty keyed list, nor for a map that holds only those. It does
   * for an empty atomic one, and so another manager can take that.
   */
  private boolean needsNoOwner(JsonNode applied) {
    if (applied.isValueNode()) {
      return applied.isNull();
    }
    boolean takenAsAWhole =
        !live.isEmpty()
            && others.stream().anyMatch(JsonNode::isObject)
            && others.stream().allMatch(JsonNode::isEmpty);
    return !takenAsAWhole
        && (applied.isArray() ? applied.isEmpty() : !applied.isEmpty() && coversFields(applied));
  }

  private boolean coversFields(JsonNode applied) {
    return applied.propertyNames().stream()
        .allMatch(name -> child("f:" + name, live.path(name)).covers(applied.path(name)));
  }

  private FieldOwnership child(String name, JsonNode liveChild) {
    return new FieldOwnership(
        ours.path(name), others.stream().map(other -> other.path(name)).toList(), liveChild);
  }

  /** What names each entry of a list: its key ({@code k:}) or, in a set, its value ({@code v:}). */
  private Map<String, JsonNode> listKeys() {
    Map<String, JsonNode> keys = new HashMap<>();
    for (String name : ours.propertyNames()) {
      if (name.startsWith("k:") || name.startsWith("v:")) {
        keys.put(name, Json.MAPPER.readTree(name.substring(2)));
      }
    }
    return keys;
  }

  private boolean coversItem(Map<String, JsonNode> keys, JsonNode item) {
    return keys.entrySet().stream()
        .filter(key -> identifies(key.getValue(), item))
        .anyMatch(key -> child(key.getKey(), liveItem(key.getValue())).covers(item));
  }

  private JsonNode liveItem(JsonNode key) {
    return live.valueStream()
        .filter(item -> identifies(key, item))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** A part of the key that the item leaves out, such as a port's protocol, was defaulted. */
  private static boolean identifies(JsonNode key, JsonNode item) {
    return key.isObject()
        ? key.propertyStream()
            .allMatch(
                part ->
                    !item.hasNonNull(part.getKey())
                        || Trees.same(part.getValue(), item.path(part.getKey())))
        : Trees.same(key, item);
  }
}
