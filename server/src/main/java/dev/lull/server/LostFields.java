package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.model.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
 * Each such field also has one of the {@link Markers}.
 */
final class LostFields {
  static final String ANNOTATION = "lull.dev/conversion";

  /** The API server's limit for all of an object's annotations. */
  private static final int MAX_BYTES = 256 << 10;

  private static final List<String> HEADER = List.of("apiVersion", "kind", "metadata");

  /** The fields of one version that a round trip alters. */
  record Note(JsonNode original, JsonNode returned) {}

  private final Map<String, Note> versions = new TreeMap<>();
  private final Map<String, ListKeys> keys;

  private LostFields(Map<String, ListKeys> keys) {
    this.keys = keys;
  }

  /**
   * Takes the annotations off an object. A damaged one is dropped, or it would fail every list.
   *
   * @param keys by version
   */
  static LostFields removeFrom(ObjectNode object, Map<String, ListKeys> keys) {
    LostFields lost = new LostFields(keys);
    ObjectNode metadata = object.withObjectProperty("metadata");
    if (!(metadata.path("annotations") instanceof ObjectNode all) || all.isEmpty()) {
      return lost;
    }
    Set<String> markers =
        all.propertyNames().stream()
            .filter(name -> name.startsWith(Markers.PREFIX))
            .collect(Collectors.toSet());
    parse(all.path(ANNOTATION).asString(""))
        .forEachEntry(
            (version, entry) -> {
              Note note = new Note(entry.path("original"), entry.path("returned"));
              if (isBody(note.original()) && isBody(note.returned())) {
                Markers.removeUnmarked(
                    version, note.original(), note.returned(), lost.keysOf(version), markers);
                lost.put(version, note);
              }
            });
    all.remove(markers).remove(ANNOTATION);
    if (all.isEmpty()) {
      metadata.remove("annotations");
    }
    return lost;
  }

  /** Notes where a round trip would differ from the original. */
  void remember(String version, ObjectNode original, ObjectNode returned) {
    ObjectNode originals = Json.object();
    ObjectNode returns = Json.object();
    differences(body(original), body(returned), originals, returns);
    put(version, new Note(originals, returns));
  }

  /** What was noted for a version that the object has come back to. It is then forgotten. */
  Optional<Note> take(String version) {
    return Optional.ofNullable(versions.remove(version));
  }

  /** Puts the annotations on an object, if there is anything to keep. */
  void addTo(ObjectNode object) {
    if (versions.isEmpty()) {
      return;
    }
    ObjectNode all = object.withObjectProperty("metadata").withObjectProperty("annotations");
    ObjectNode notes = Json.object();
    versions.forEach(
        (version, note) -> {
          notes
              .putObject(version)
              .set("original", note.original())
              .set("returned", note.returned());
          Markers.of(version, note.original(), note.returned(), keysOf(version))
              .forEach(marker -> all.put(marker, ""));
        });
    all.put(
        ANNOTATION,
        Json.MAPPER
            .writer()
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .writeValueAsString(notes));
    long size =
        all.propertyStream()
            .mapToLong(each -> (each.getKey() + each.getValue().asString()).getBytes(UTF_8).length)
            .sum();
    if (size > MAX_BYTES) {
      throw new HandlerFailure(
          "The fields that this version lacks do not fit in the 256 KiB of an object's"
              + " annotations, and would be lost; use the version "
              + String.join(" or ", versions.keySet()));
    }
  }

  private void put(String version, Note note) {
    if (note.original().equals(note.returned())) {
      versions.remove(version);
    } else {
      versions.put(version, note);
    }
  }

  private ListKeys keysOf(String version) {
    return keys.getOrDefault(version, ListKeys.NONE);
  }

  private static JsonNode parse(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JacksonException damaged) {
      return Json.object();
    }
  }

  private static boolean isBody(JsonNode fields) {
    return fields.isObject() && HEADER.stream().noneMatch(fields::has);
  }

  /** All but the type and the metadata. It shares subtrees with the object. */
  static ObjectNode body(ObjectNode object) {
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
