package dev.lull.maven;

import dev.lull.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A project in a folder, with the classes that a test names. */
final class Project {
  private final Path folder;
  private final ProjectClasses classes;
  private final ObjectNode settings;
  private Framework framework;

  Project(Path folder, Class<?>... classes) {
    this.folder = folder;
    this.classes = new ProjectClasses(List.of(classes));
    this.settings =
        ((ObjectNode)
                Yaml.read(
                    """
                    {operator: "", name: queues, image: "example.com/queues:1.0", namespace: "",
                     createNamespace: true, watchNamespaces: [], replicas: 1, env: {}, crds: [],
                     ignoredControllers: []}
                    """))
            .put("classes", folder.toString())
            .put("output", folder.toString())
            .put("patches", folder.resolve("patches.yaml").toString());
  }

  /** Sets parameters, given as YAML. */
  Project with(String parameters) {
    settings.setAll((ObjectNode) Yaml.read(parameters));
    return this;
  }

  Project withFile(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
    return this;
  }

  Project in(Framework chosen) {
    framework = chosen;
    return this;
  }

  Settings settings() {
    return Json.MAPPER.treeToValue(settings, Settings.class);
  }

  /** Returns the warnings. */
  List<String> generate() throws IOException {
    return new Generator(settings(), classes, framework).run();
  }

  List<JsonNode> objects() throws IOException {
    return Yaml.readAll(Files.readString(folder.resolve("install.yaml")));
  }

  JsonNode object(String kind) throws IOException {
    return objects().stream()
        .filter(it -> it.get("kind").asString().equals(kind))
        .findFirst()
        .orElseThrow();
  }

  /** Each role's resources, as {@code namespace/resource}. */
  List<String> rights() throws IOException {
    return objects().stream()
        .flatMap(
            role ->
                role.path("rules")
                    .valueStream()
                    .map(
                        rule ->
                            role.at("/metadata/namespace").asString("*")
                                + "/"
                                + rule.at("/resources/0").asString()))
        .toList();
  }
}
