package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.model.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * The annotation in which a converted object keeps what its present version cannot hold.
 *
 * <p>For each version that the object has left, it has the fields that a round trip would alter: as
 * they were ({@code original}), and as they would come back ({@code returned}). On the way back, a
 * field that comes back as predicted regains its original value, and one that was edited does not.
 */
final class LostFields {
  static final String ANNOTATION = "lull.dev/conversion";

  /** The API server's limit for all of an object's annotations. */
  private static final int MAX_BYTES = 256 << 10;

  private static final List<String> HEADER = List.of("apiVersion", "kind", "metadata");

  private final ObjectNode versions;

  private LostFields(ObjectNode versions) {
    this.versions = versions;
  }

  /** Takes the annotation off an object. A damaged one is dropped, or it would fail every list. */
  static LostFields removeFrom(ObjectNode object) {
    ObjectNode metadata = object.withObjectProperty("metadata");
    if (!(metadata.path("annotations") instanceof ObjectNode all) || !all.has(ANNOTATION)) {
      return new LostFields(Json.object());
    }
    String text = all.remove(ANNOTATION).asString("");
    if (all.isEmpty()) {
      metadata.remove("annotations");
    }
    try {
      return new LostFields(
          Json.MAPPER.readTree(text) instanceof ObjectNode parsed ? parsed : Json.object());
    } catch (JacksonException damaged) {
      return new LostFields(Json.object());
    }
  }

  /** Notes where a round trip would differ from the original. */
  void remember(String version, ObjectNode original, ObjectNode returned) {
    ObjectNode entry = Json.object();
    differences(
        body(original), body(returned), entry.putObject("original"), entry.putObject("returned"));
    if (entry.path("original").equals(entry.path("returned"))) {
      versions.remove(version);
    } else {
      versions.set(version, entry);
    }
  }

  /** The noted fields as they were in a version; missing if there are none. */
  JsonNode original(String version) {
    return versions.path(version).path("original");
  }

  /** An object that has come back to a version, with what was noted for it, which is forgotten. */
  Optional<ObjectNode> restore(String version, ObjectNode object) {
    JsonNode entry = versions.path(version);
    versions.remove(version);
    if (!entry.path("original").isObject() || !entry.path("returned").isObject()) {
      return Optional.empty();
    }
    ObjectNode restored =
        (ObjectNode)
            ThreeWayMerge.merge(entry.path("original"), entry.path("returned"), body(object))
                .deepCopy();
    HEADER.forEach(field -> restored.set(field, object.path(field)));
    return Optional.of(restored);
  }

  /** Puts the annotation on an object, if there is anything to keep. */
  void addTo(ObjectNode object) {
    if (versions.isEmpty()) {
      return;
    }
    ObjectNode all = object.withObjectProperty("metadata").withObjectProperty("annotations");
    all.put(
        ANNOTATION,
        Json.MAPPER
            .writer()
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .writeValueAsString(versions));
    long size =
        all.propertyStream()
            .mapToLong(each -> (each.getKey() + each.getValue().asString()).getBytes(UTF_8).length)
            .sum();
    if (size > MAX_BYTES) {
      throw new HandlerFailure(
          "The fields that this version lacks do not fit in the 256 KiB of an object's"
              + " annotations, and would be lost; use the version "
              + String.join(" or ", versions.propertyNames()));
    }
  }

  private static ObjectNode body(ObjectNode object) {
    return Json.object().setAll(object).remove(HEADER);
  }

  private static void differences(
      JsonNode one, JsonNode other, ObjectNode ones, ObjectNode others) {
    for (String name : ThreeWayMerge.names(one, other)) {
      JsonNode first = one.path(name);
      JsonNode second = other.path(name);
      if (first.equals(second)) {
        continue;
      }
      if (first.isObject() && second.isObject()) {
        differences(first, second, ones.putObject(name), others.putObject(name));
        continue;
      }
      if (!first.isMissingNode()) {
        ones.set(name, first);
      }
      if (!second.isMissingNode()) {
        others.set(name, second);
      }
    }
  }
}
