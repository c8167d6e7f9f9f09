package dev.lull.testkit.contract;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.Map;

/** A built-in kind as a plain record. */
@ApiKind(version = "v1")
record ConfigMap(Metadata metadata, Map<String, String> data) {
  static ConfigMap of(String namespace, String name, String value) {
    return new ConfigMap(Metadata.named(namespace, name), Map.of("value", value));
  }
}
