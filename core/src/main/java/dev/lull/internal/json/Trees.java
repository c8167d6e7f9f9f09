package dev.lull.internal.json;

import dev.lull.model.Json;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Comparing and merging JSON trees. Numbers compare by value, whatever their Java type. */
public final class Trees {
  private Trees() {}

  /** Whether two trees hold the same values. */
  public static boolean same(JsonNode one, JsonNode other) {
    return one.equals((a, b) -> sameScalar(a, b) ? 0 : 1, other);
  }

  /** A new tree: the target with a JSON merge patch applied. */
  public static JsonNode patched(JsonNode target, JsonNode patch) {
    if (!patch.isObject()) {
      return patch;
    }
    ObjectNode result = Json.object();
    if (target instanceof ObjectNode fields) {
      result.setAll(fields);
    }
    patch.forEachEntry(
        (name, value) -> {
          if (value.isNull()) {
            result.remove(name);
          } else {
            result.set(name, patched(target.path(name), value));
          }
        });
    return result;
  }

  /** The smallest JSON merge patch that turns one object into another. */
  public static ObjectNode patchBetween(JsonNode from, JsonNode to) {
    ObjectNode patch = Json.object();
    from.propertyNames().stream().filter(name -> !to.has(name)).forEach(patch::putNull);
    to.forEachEntry(
        (name, value) -> {
          JsonNode old = from.path(name);
          if (!same(old, value)) {
            patch.set(name, old.isObject() && value.isObject() ? patchBetween(old, value) : value);
          }
        });
    return patch;
  }

  /** Pointers to the places where two trees differ. */
  public static Stream<String> differences(JsonNode one, JsonNode other) {
    return differences(one, other, JsonPointer.empty());
  }

  private static Stream<String> differences(JsonNode one, JsonNode other, JsonPointer at) {
    if (same(one, other)) {
      return Stream.empty();
    }
    if (one.isObject() && other.isObject()) {
      return Stream.concat(one.propertyNames().stream(), other.propertyNames().stream())
          .distinct()
          .flatMap(name -> differences(one.path(name), other.path(name), at.appendProperty(name)));
    }
    if (one.isArray() && other.isArray() && one.size() == other.size()) {
      return IntStream.range(0, one.size())
          .boxed()
          .flatMap(index -> differences(one.path(index), other.path(index), at.appendIndex(index)));
    }
    return Stream.of(at.toString());
  }

  private static boolean sameScalar(JsonNode one, JsonNode other) {
    return (one.isNumber() && other.isNumber())
        ? one.decimalValue().compareTo(other.decimalValue()) == 0
        : one.equals(other);
  }
}
