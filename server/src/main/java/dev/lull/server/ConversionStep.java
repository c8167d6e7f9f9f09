package dev.lull.server;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** One user's function, from one version to another, as a function of JSON. */
record ConversionStep<A, B>(ModelType<A> from, ModelType<B> to, Function<A, B> function) {
  /** A new tree. Fields that the source's class lacks, such as a status, pass unchanged. */
  ObjectNode apply(ObjectNode source) {
    return failsOnAbsentField(source)
        ? PartialObject.common(convertCompleted(source, 1), convertCompleted(source, 2)).asObject()
        : convert(source);
  }

  private ObjectNode convertCompleted(ObjectNode source, int variant) {
    return convert(PartialObject.completed(source, from.javaClass(), variant));
  }

  /** Whether a null that only a partial object has makes the class or the function fail. */
  private boolean failsOnAbsentField(ObjectNode source) {
    if (PartialObject.completed(source, from.javaClass(), 1).equals(source)) {
      return false;
    }
    try {
      return from.decodeIfFits(source).map(function).isEmpty();
    } catch (RuntimeException e) {
      return e instanceof NullPointerException;
    }
  }

  private ObjectNode convert(ObjectNode source) {
    A decoded = from.decode(source);
    ObjectNode before = from.encode(decoded);
    ObjectNode after = to.encode(to.call(() -> function.apply(decoded)));
    ObjectNode metadata = metadata(source, before.path("metadata"), after.path("metadata"));
    // A default that the source's class filled in is part of what the object means, so it must
    // count as new. The zero of an absent primitive is not, and stays absent.
    removeAbsent(before, source, value -> !ItemMatcher.isBlank(value));
    ObjectNode result =
        (ObjectNode) ThreeWayMerge.merge(source, before, after, to.listKeys()).deepCopy();
    narrowStatus(result);
    result.put("apiVersion", to.kind().apiVersion()).put("kind", to.kind().name());
    return result.set("metadata", metadata);
  }

  /**
   * Removes from a status that passed unchanged what only the source's version has. The API server
   * cannot track the managers of an object with a field that the schema lacks.
   */
  private void narrowStatus(ObjectNode result) {
    JsonNode status = result.path("status");
    Optional<ObjectNode> before = from.knownStatus(result);
    Optional<ObjectNode> after = to.knownStatus(result);
    if (before.isPresent() && after.isPresent()) {
      JsonNode held = ThreeWayMerge.merge(status, before.get(), after.get(), ListKeys.NONE);
      removeAbsent(status, held, value -> true);
    }
  }

  /**
   * A converted object without what the API server may prune.
   *
   * @param seen has fields that this version is known to hold, beside those that its class declares
   */
  ObjectNode heldPart(ObjectNode converted, JsonNode seen) {
    ObjectNode part = converted.deepCopy();
    JsonNode held =
        ThreeWayMerge.merge(seen, MissingNode.getInstance(), to.known(converted), ListKeys.NONE);
    removeAbsent(part, held, value -> true);
    return part.set("metadata", converted.path("metadata"));
  }

  /** The source's whole metadata. The API server lets a conversion change only these two maps. */
  private static ObjectNode metadata(ObjectNode source, JsonNode before, JsonNode after) {
    ObjectNode metadata = source.withObjectProperty("metadata").deepCopy();
    // A function that builds its metadata afresh does not mean to remove what that lacks.
    boolean edited = before.has("uid") && before.path("uid").equals(after.path("uid"));
    for (String map : List.of("labels", "annotations")) {
      for (String key : ThreeWayMerge.names(before.path(map), after.path(map))) {
        if (after.path(map).has(key)) {
          metadata.withObjectProperty(map).set(key, after.path(map).path(key));
        } else if (edited) {
          metadata.withObjectProperty(map).remove(key);
        }
      }
    }
    return metadata;
  }

  /** Removes the fields that pass the test and that the reference lacks, at any depth. */
  private static void removeAbsent(JsonNode tree, JsonNode reference, Predicate<JsonNode> test) {
    if (tree instanceof ObjectNode fields && reference.isObject()) {
      for (String name : List.copyOf(fields.propertyNames())) {
        if (reference.has(name)) {
          removeAbsent(fields.path(name), reference.path(name), test);
        } else if (test.test(fields.path(name))) {
          fields.remove(name);
        }
      }
    } else if (tree.isArray() && reference.isArray()) {
      int[] referenceOf = ItemMatcher.matchCopy(reference, tree, ListKeys.NONE);
      for (int i = 0; i < tree.size(); i++) {
        removeAbsent(tree.path(i), reference.path(referenceOf[i]), test);
      }
    }
  }
}
