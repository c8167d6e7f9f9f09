package dev.lull.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.internal.json.Trees;
import dev.lull.internal.object.AppliedFields;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Json;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a field manager wants of an object, and whether the server already has it.
 *
 * <p>Comparing values cannot see a field that left the intent, nor tell drift from normalisation.
 * So an apply stamps a digest of its intent, which shows the first, and relies on the server to
 * take a field from its manager when anyone else changes it, which shows the second.
 */
final class Intent {
  private static final List<String> SERVER_SET =
      List.of(
          "uid",
          "resourceVersion",
          "generation",
          "creationTimestamp",
          "deletionTimestamp",
          "deletionGracePeriodSeconds",
          "managedFields",
          "selfLink");

  private final ObjectNode body;
  private final String manager;
  private final String digest;

  Intent(ObjectNode manifest, String manager, boolean statusIsSubresource) {
    this.body = manifest.deepCopy();
    this.manager = manager;
    if (statusIsSubresource) {
      body.remove("status");
    }
    ObjectNode metadata = body.withObjectProperty("metadata").remove(SERVER_SET);
    ObjectNode annotations = metadata.withObjectProperty("annotations");
    annotations.remove(AppliedFields.ANNOTATION_PREFIX + manager);
    moveStringData();
    this.digest = Json.digest(body);
    annotations.put(AppliedFields.ANNOTATION_PREFIX + manager, digest);
  }

  /** What to send. */
  ObjectNode body() {
    return body;
  }

  boolean isAppliedTo(StoredObject live) {
    return live.appliedBy(manager)
        .filter(applied -> applied.digest().equals(digest))
        .filter(applied -> isCoveredBy(Json.object(applied.fieldSet())))
        .isPresent();
  }

  private boolean isCoveredBy(JsonNode fieldSet) {
    ObjectNode owned = Json.object().setAll(body);
    owned.remove(List.of("apiVersion", "kind"));
    owned.set(
        "metadata",
        body.withObjectProperty("metadata").deepCopy().without(List.of("name", "namespace")));
    return !fieldSet.isEmpty() && covers(fieldSet, owned);
  }

  /**
   * Whether a node of {@code fieldsV1} holds every field of a value. An empty node holds it whole.
   */
  private static boolean covers(JsonNode set, JsonNode value) {
    if (set.isEmpty() || value.isValueNode()) {
      return !set.isMissingNode();
    }
    if (value.isArray()) {
      Map<JsonNode, JsonNode> entries = listEntries(set);
      return value.valueStream().allMatch(item -> coversItem(entries, item));
    }
    return value
        .propertyStream()
        .allMatch(
            field ->
                ownsNothing(field.getValue())
                    || covers(set.path("f:" + field.getKey()), field.getValue()));
  }

  private static boolean ownsNothing(JsonNode value) {
    return value.isNull() || (value.isArray() && value.isEmpty());
  }

  /** A list's entries by their key ({@code k:}) or, in a set, by their value ({@code v:}). */
  private static Map<JsonNode, JsonNode> listEntries(JsonNode set) {
    Map<JsonNode, JsonNode> entries = new HashMap<>();
    set.forEachEntry(
        (name, fields) -> {
          if (name.startsWith("k:") || name.startsWith("v:")) {
            entries.put(Json.MAPPER.readTree(name.substring(2)), fields);
          }
        });
    return entries;
  }

  private static boolean coversItem(Map<JsonNode, JsonNode> entries, JsonNode item) {
    return entries.entrySet().stream()
        .filter(entry -> identifies(entry.getKey(), item))
        .anyMatch(entry -> covers(entry.getValue(), item));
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

  /** The server stores {@code stringData} as {@code data}, where nobody would own it. */
  private void moveStringData() {
    if (body.path("apiVersion").asString("").equals("v1")
        && body.path("kind").asString("").equals("Secret")
        && body.remove("stringData") instanceof ObjectNode plain) {
      plain.forEachEntry(
          (key, value) ->
              body.withObjectProperty("data")
                  .put(key, Base64.getEncoder().encodeToString(value.asString().getBytes(UTF_8))));
    }
  }
}
