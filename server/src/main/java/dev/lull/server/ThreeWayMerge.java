package dev.lull.server;

import dev.lull.model.Json;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries a change that was made to a lossy copy over to the original.
 *
 * <p>A trip through a class drops the fields that it lacks, adds its primitives' zeros and respells
 * values. All that is the same before and after the user's function, so only their difference is
 * applied. An absent value is a {@link MissingNode} throughout.
 */
final class ThreeWayMerge {
  private interface Matcher {
    int[] match(JsonNode from, JsonNode to, ListKeys keys);
  }

  private final Matcher matcher;

  private ThreeWayMerge(Matcher matcher) {
    this.matcher = matcher;
  }

  /** The original with the change from before to after. It shares subtrees with its arguments. */
  static JsonNode merge(JsonNode original, JsonNode before, JsonNode after, ListKeys keys) {
    return new ThreeWayMerge(ItemMatcher::match).mergeValues(original, before, after, keys);
  }

  /** As {@link #merge}, for a change that a client made, and not the user's function. */
  static JsonNode restore(JsonNode original, JsonNode before, JsonNode after, ListKeys keys) {
    return new ThreeWayMerge(ItemMatcher::matchStrictly).mergeValues(original, before, after, keys);
  }

  private JsonNode mergeValues(JsonNode original, JsonNode before, JsonNode after, ListKeys keys) {
    if (before.equals(after)) {
      return original;
    }
    boolean unseen = before.isMissingNode();
    if (after.isObject() && (before.isObject() || (unseen && original.isObject()))) {
      ObjectNode merged = Json.object();
      for (String name : names(original, after)) {
        JsonNode value =
            mergeValues(original.path(name), before.path(name), after.path(name), keys.field(name));
        if (!value.isMissingNode()) {
          merged.set(name, value);
        }
      }
      return merged;
    }
    if (after.isArray() && original.isArray() && (before.isArray() || unseen)) {
      return unseen ? overlaid(original, after, keys) : mergeItems(original, before, after, keys);
    }
    return after;
  }

  /** The fields of either object, the first one's first. */
  static Set<String> names(JsonNode one, JsonNode other) {
    Set<String> names = new LinkedHashSet<>(one.propertyNames());
    names.addAll(other.propertyNames());
    return names;
  }

  private JsonNode mergeItems(JsonNode original, JsonNode before, JsonNode after, ListKeys keys) {
    int[] originalOf = ItemMatcher.matchCopy(original, before, keys);
    int[] beforeOf = matcher.match(before, after, keys);
    ArrayNode merged = Json.MAPPER.createArrayNode();
    for (int i = 0; i < after.size(); i++) {
      int was = beforeOf[i];
      merged.add(
          was < 0 || originalOf[was] < 0
              ? after.path(i)
              : mergeValues(
                  original.path(originalOf[was]), before.path(was), after.path(i), keys.item()));
    }
    // Items that the copy lacked stay, but not the duplicates that a Set has dropped.
    Set<JsonNode> copied = new HashSet<>();
    IntStream.of(originalOf).forEach(index -> copied.add(original.path(index)));
    for (int i = 0; i < original.size(); i++) {
      if (!copied.contains(original.path(i))) {
        merged.insert(i, original.path(i));
      }
    }
    return merged;
  }

  /** The new list, whose items regain the fields that they have in the original. */
  private JsonNode overlaid(JsonNode original, JsonNode after, ListKeys keys) {
    int[] originalOf = matcher.match(original, after, keys);
    ArrayNode merged = Json.MAPPER.createArrayNode();
    for (int i = 0; i < after.size(); i++) {
      merged.add(
          mergeValues(
              original.path(originalOf[i]), MissingNode.getInstance(), after.path(i), keys.item()));
    }
    return merged;
  }
}
