package dev.lull.controllers.fleet.api;

import com.google.common.base.Splitter;
import dev.lull.model.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads the YAML in which tests spell objects and records. */
public final class Manifests {
  private static final YAMLMapper YAML = new YAMLMapper();

  private Manifests() {}

  public static ObjectNode tree(String yaml) {
    return Json.object(YAML.readTree(yaml).toString());
  }

  public static <T> T read(Class<T> type, String yaml) {
    return Json.MAPPER.treeToValue(tree(yaml), type);
  }

  /** An object such as {@code object("apps/v1 Deployment shop/web", "spec: {replicas: 2}")}. */
  public static ObjectNode object(String identity, String fields) {
    List<String> words = Splitter.on(' ').splitToList(identity);
    List<String> key = Splitter.on('/').splitToList(words.get(2));
    ObjectNode object = tree("{" + fields + "}");
    object.put("apiVersion", words.get(0)).put("kind", words.get(1));
    ObjectNode metadata =
        object.withObjectProperty("metadata").put("name", key.get(key.size() - 1));
    if (key.size() == 2) {
      metadata.put("namespace", key.get(0));
    }
    return object;
  }

  public static ObjectNode object(String identity) {
    return object(identity, "");
  }

  /** A ResourcePlacement if the key has a namespace, else a ClusterResourcePlacement. */
  public static Placement placement(String key, String spec) {
    Class<? extends Placement> type =
        key.contains("/") ? ResourcePlacement.class : ClusterResourcePlacement.class;
    return fleetObject(type, key, spec);
  }

  public static <T> T fleetObject(Class<T> type, String key, String spec) {
    String identity = "fleet.lull.dev/v1 " + type.getSimpleName() + " " + key;
    return Json.MAPPER.treeToValue(object(identity, "spec: {" + spec + "}"), type);
  }
}
