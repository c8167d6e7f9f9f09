package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import dev.lull.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The user's changes to the generated objects. Each is a merge patch, except that a list of named
 * items, such as containers or variables, is merged by name.
 */
record Patches(Path file, List<JsonNode> documents) {
  /** The variables from which a JVM, or an image's script, takes options. */
  static final String JAVA_OPTIONS = ".*JAVA_.*(OPT|ARGS).*";

  /** None, if there is no such file. */
  static Patches read(Path file) throws IOException {
    try {
      List<JsonNode> documents =
          Files.exists(file) ? Yaml.readAll(Files.readString(file)) : List.of();
      documents.forEach(Patches::readModes);
      return new Patches(file, documents);
    } catch (JacksonException e) {
      throw new BuildFailure("%s is no valid YAML: %s", file, e.getOriginalMessage());
    }
  }

  /** A file's mode, as 0440, is an octal number to kubectl, but text in YAML 1.2. */
  private static void readModes(JsonNode patch) {
    for (String field : List.of("mode", "defaultMode")) {
      for (JsonNode parent : patch.at("/spec/template/spec/volumes").findParents(field)) {
        String mode = parent.path(field).asString("");
        if (mode.matches("0[0-7]{3}")) {
          ((ObjectNode) parent).put(field, Integer.parseInt(mode, 8));
        }
      }
    }
  }

  /** The names of the variables that they give the operator's container. */
  List<String> variables() {
    return items("env").map(it -> it.path("name").asString("")).toList();
  }

  /** Whether they give it variables whose names the build cannot see. */
  boolean hasEnvFrom() {
    return items("envFrom").findAny().isPresent();
  }

  /** What they put on its command line. */
  List<String> options() {
    Stream<JsonNode> forJava =
        items("env")
            .filter(it -> it.path("name").asString("").matches(JAVA_OPTIONS))
            .map(it -> it.path("value"));
    return Stream.concat(forJava, Stream.concat(items("command"), items("args")))
        .map(it -> it.asString(""))
        .toList();
  }

  /** Whether they hold a whole readiness probe, and not only changes to a generated one. */
  boolean hasOwnProbe() {
    return containers()
        .map(it -> it.path("readinessProbe"))
        .anyMatch(probe -> probe.has("exec") || probe.findValue("port") != null);
  }

  private Stream<JsonNode> items(String field) {
    return containers().flatMap(it -> it.path(field).valueStream());
  }

  private Stream<JsonNode> containers() {
    return documents.stream()
        .flatMap(it -> it.at("/spec/template/spec/containers").valueStream())
        .filter(it -> it.path("name").asString("").equals("operator"));
  }

  void applyTo(List<ObjectNode> objects) {
    for (JsonNode patch : documents) {
      List<ObjectNode> targets = objects.stream().filter(it -> selects(patch, it)).toList();
      check(
          !targets.isEmpty(),
          "A patch in %s is for '%s', which is not generated. Give it the kind, and if needed the"
              + " metadata.name, of one of %s",
          file,
          describe(patch),
          objects.stream().map(Patches::describe).toList());
      targets.forEach(target -> merge(target, patch));
    }
  }

  private static boolean selects(JsonNode patch, JsonNode object) {
    return patch.path("kind").equals(object.path("kind"))
        && List.of("/metadata/name", "/metadata/namespace").stream()
            .allMatch(
                field ->
                    patch.at(field).isMissingNode() || patch.at(field).equals(object.at(field)));
  }

  private static String describe(JsonNode object) {
    return (object.path("kind").asString("") + " " + Crds.nameOf(object)).strip();
  }

  private static JsonNode merge(JsonNode old, JsonNode patch) {
    if (patch.isObject()) {
      ObjectNode merged = old instanceof ObjectNode object ? object : Json.object();
      for (Map.Entry<String, JsonNode> field : patch.properties()) {
        if (field.getValue().isNull()) {
          merged.remove(field.getKey());
        } else {
          merged.set(field.getKey(), merge(merged.path(field.getKey()), field.getValue()));
        }
      }
      return merged;
    }
    if (old instanceof ArrayNode list && isNamed(list) && isNamed(patch)) {
      for (JsonNode item : patch) {
        list.valueStream()
            .filter(it -> identity(it).equals(identity(item)))
            .findFirst()
            .ifPresentOrElse(it -> merge(it, item), () -> list.add(item.deepCopy()));
      }
      return list;
    }
    return patch.deepCopy();
  }

  private static boolean isNamed(JsonNode list) {
    return list.isArray() && !list.isEmpty() && list.valueStream().allMatch(it -> it.has("name"));
  }

  /** One volume may be mounted at several paths. */
  private static JsonNode identity(JsonNode item) {
    return item.path(item.has("mountPath") ? "mountPath" : "name");
  }
}
