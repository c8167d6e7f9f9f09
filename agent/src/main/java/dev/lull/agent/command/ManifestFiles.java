package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.agent.text.YamlFile;
import dev.lull.agent.text.YamlFile.Scalars;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.model.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what {@code -f} names, as kubectl does: files, folders and standard input. */
final class ManifestFiles {
  private ManifestFiles() {}

  /** The placements and overrides. Other objects are passed over, with a warning. */
  static List<ObjectNode> read(List<String> names, String namespace, Console console)
      throws IOException {
    List<ObjectNode> manifests = new ArrayList<>();
    for (String name : names) {
      if (name.equals("-")) {
        collect("stdin", YamlFile.read("stdin", console.in(), Scalars.TYPED), manifests);
      } else {
        for (Path file : filesAt(Path.of(name))) {
          collect(file.toString(), YamlFile.read(file, Scalars.TYPED), manifests);
        }
      }
    }
    List<ObjectNode> fleet = manifests.stream().filter(ManifestFiles::isPlanned).toList();
    checkArgument(
        !fleet.isEmpty(), "There is no placement or override in %s", String.join(", ", names));
    if (fleet.size() < manifests.size()) {
      console.warn(
          "Only placements and overrides are read, and they select from the hub as it is now."
              + " Passed over: %s",
          manifests.stream()
              .filter(manifest -> !isPlanned(manifest))
              .map(ManifestFiles::kind)
              .distinct()
              .collect(Collectors.joining(", ")));
    }
    fleet.stream()
        .filter(manifest -> !kind(manifest).startsWith("Cluster"))
        .forEach(manifest -> giveNamespace(manifest, namespace));
    return fleet;
  }

  private static List<Path> filesAt(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries.filter(file -> file.toString().matches(".*\\.(ya?ml|json)")).sorted().toList();
    }
  }

  private static void collect(String source, Iterable<JsonNode> documents, List<ObjectNode> into) {
    for (JsonNode document : documents) {
      checkArgument(
          document.path("apiVersion").isString() && document.path("kind").isString(),
          "%s holds a document without apiVersion or kind",
          source);
      if (kind(document).endsWith("List") && document.path("items").isArray()) {
        collect(source, document.get("items"), into);
        continue;
      }
      if (isPlanned(document)) {
        check(source, document);
      }
      into.add((ObjectNode) document);
    }
  }

  private static void check(String source, JsonNode manifest) {
    JsonNode name = manifest.at("/metadata/name");
    checkArgument(
        name.isString(), "%s: a %s needs a metadata.name, as text", source, kind(manifest));
    String where = source + ": " + kind(manifest) + " " + name.asString();
    checkArgument(
        name.asString().matches("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?"),
        "%s: a name must be lower-case letters, digits, inner dots and hyphens",
        where);
    String apiVersion = FleetApi.GROUP + "/" + FleetApi.VERSION;
    checkArgument(
        manifest.get("apiVersion").asString().equals(apiVersion),
        "%s: apiVersion must be %s",
        where,
        apiVersion);
    Optional<String> fault = SchemaCheck.fault(manifest);
    checkArgument(fault.isEmpty(), "%s: %s", where, fault.orElse(""));
  }

  private static void giveNamespace(ObjectNode manifest, String flagged) {
    ObjectNode metadata = manifest.withObjectProperty("metadata");
    String name = metadata.get("name").asString();
    String own = metadata.path("namespace").asString("");
    Key key = ObjectNames.parse(own.isEmpty() ? name : own + "/" + name, flagged);
    checkArgument(
        !key.namespace().isEmpty(),
        "%s %s needs a metadata.namespace, or -n",
        kind(manifest),
        name);
    metadata.put("namespace", key.namespace());
  }

  private static boolean isPlanned(JsonNode manifest) {
    return kind(manifest).matches("(Cluster)?Resource(Placement|Override)");
  }

  private static String kind(JsonNode manifest) {
    return manifest.path("kind").asString();
  }
}
