package dev.lull.agent.manifest;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.agent.yaml.YamlReader;
import dev.lull.agent.yaml.YamlReader.Document;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads what {@code -f} names, as kubectl does. A fault is an {@link IllegalArgumentException} that
 * names the file, the document and the field, and quotes no value.
 */
public final class ManifestReader {
  private final InputStream standardInput;
  private final Consumer<String> warnings;
  private final YamlReader yaml;

  /** A reader that tells {@code warnings} of what it passes over. */
  public ManifestReader(InputStream standardInput, Consumer<String> warnings) {
    this.standardInput = standardInput;
    this.warnings = warnings;
    // Published charts repeat keys, mostly labels, and kubectl takes the last value.
    this.yaml =
        new YamlReader(
            KubectlScalars::read, problem -> warnings.accept(problem + "; the last value counts"));
  }

  /**
   * The objects in their order, with each list replaced by its items.
   *
   * @param names files, folders of {@code .yaml}, {@code .yml} and {@code .json} files, or {@code
   *     -} for standard input
   */
  public List<Manifest> read(List<String> names) throws IOException {
    List<Document> documents = new ArrayList<>();
    for (String name : names) {
      checkArgument(!name.isEmpty(), "The name of a file is empty");
      if (name.equals("-")) {
        documents.addAll(yaml.read("stdin", YamlReader.text("stdin", standardInput)));
      } else {
        filesAt(Path.of(name)).forEach(file -> documents.addAll(yaml.read(file)));
      }
    }
    List<Manifest> manifests = new ArrayList<>();
    documents.forEach(document -> collect(document.where(), document.root(), manifests));
    return manifests;
  }

  private List<Path> filesAt(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    checkArgument(Files.isReadable(path), "%s cannot be read: permission denied", path);
    List<Path> files = new ArrayList<>();
    try (Stream<Path> entries = Files.list(path)) {
      for (Path entry : entries.sorted().toList()) {
        if (Files.isDirectory(entry)) {
          if (!entry.getFileName().toString().startsWith(".")) {
            warnings.accept("The folder " + entry + " is not read; give it a -f of its own");
          }
        } else if (entry.toString().matches("(?is).*\\.(ya?ml|json)")) {
          files.add(entry);
        }
      }
    }
    checkArgument(!files.isEmpty(), "%s holds no .yaml, .yml or .json file", path);
    return files;
  }

  private static void collect(String where, JsonNode node, List<Manifest> into) {
    checkArgument(node.isObject(), "%s: must be a mapping with apiVersion and kind", where);
    Manifest manifest = new Manifest(where, (ObjectNode) node);
    requireText(manifest, "apiVersion");
    requireText(manifest, "kind");
    if (isList(manifest)) {
      collectItems(manifest, into);
      return;
    }
    manifest.check(
        node.has("metadata") || !node.has("items"), "kind must be List, since it has items");
    requireText(
        manifest,
        node.at("/metadata/generateName").isString() ? "metadata.generateName" : "metadata.name");
    for (String field : List.of("name", "namespace")) {
      checkText(manifest, "metadata." + field, node.path("metadata").path(field));
    }
    checkTextValues(manifest, "metadata.labels");
    checkTextValues(manifest, "metadata.annotations");
    if (manifest.apiVersion().equals("v1") && manifest.kind().matches("Secret|ConfigMap")) {
      // A server's own complaint about these could quote the value.
      Stream.of("data", "stringData", "binaryData").forEach(map -> checkTextValues(manifest, map));
    }
    into.add(manifest);
  }

  /** A custom kind may end in List too, as AccessList does, but then has a name and no items. */
  private static boolean isList(Manifest manifest) {
    return manifest.kind().equals("List")
        || (manifest.kind().endsWith("List")
            && (manifest.object().has("items") || manifest.name().isEmpty()));
  }

  private static void collectItems(Manifest list, List<Manifest> into) {
    JsonNode items = list.object().path("items");
    list.check(items.isArray() || items.isNull(), "items must be a list");
    String itemKind = list.kind().replaceFirst("List$", "");
    for (int i = 0; i < items.size(); i++) {
      // A server leaves these two out of the items of a RoleList and the like.
      if (items.get(i) instanceof ObjectNode item && !itemKind.isEmpty()) {
        item.putIfAbsent("apiVersion", list.object().get("apiVersion"));
        item.putIfAbsent("kind", item.stringNode(itemKind));
      }
      collect("%s, items[%s]".formatted(list.where(), i), items.get(i), into);
    }
  }

  private static void requireText(Manifest manifest, String field) {
    JsonNode value = at(manifest, field);
    checkText(manifest, field, value);
    manifest.check(value.isString() && !value.asString().isEmpty(), "%s is missing", field);
  }

  private static void checkTextValues(Manifest manifest, String field) {
    JsonNode map = at(manifest, field);
    manifest.check(map.isObject() || isAbsent(map), "%s must be a mapping", field);
    map.forEachEntry((key, value) -> checkText(manifest, field + "." + key, value));
  }

  private static void checkText(Manifest manifest, String field, JsonNode value) {
    manifest.check(value.isString() || isAbsent(value), "%s must be text; put it in quotes", field);
  }

  private static boolean isAbsent(JsonNode value) {
    return value.isMissingNode() || value.isNull();
  }

  private static JsonNode at(Manifest manifest, String field) {
    return manifest.object().at("/" + field.replace('.', '/'));
  }
}
