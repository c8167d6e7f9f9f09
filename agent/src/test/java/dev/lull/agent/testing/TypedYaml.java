package dev.lull.agent.testing;

import dev.lull.agent.manifest.KubectlScalars;
import dev.lull.agent.yaml.YamlReader;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Any YAML with its scalars as kubectl reads them. A repeated key is refused. */
public final class TypedYaml {
  private TypedYaml() {}

  public static List<JsonNode> documents(String yaml) {
    return new YamlReader(KubectlScalars::read, YamlReader.TEXT.repeatedKey())
        .read("the text", yaml).stream().map(YamlReader.Document::root).toList();
  }
}
