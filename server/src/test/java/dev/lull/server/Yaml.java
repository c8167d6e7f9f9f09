package dev.lull.server;

import dev.lull.model.Json;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

final class Yaml {
  private static final YAMLMapper MAPPER = new YAMLMapper();

  private Yaml() {}

  /** With numbers as a request's would be parsed. */
  static ObjectNode tree(String yaml) {
    return Json.object(MAPPER.readTree(yaml).toString());
  }
}
