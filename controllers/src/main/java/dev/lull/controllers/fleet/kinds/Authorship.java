package dev.lull.controllers.fleet.kinds;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells from {@code managedFields} which fields of a spec a user wrote. What the API server
 * allocates or admission injects has no manager.
 */
final class Authorship {
  private final boolean recorded;
  private final List<JsonNode> specs;
  private final List<JsonNode> generatedSpecs;

  Authorship(ObjectNode object) {
    JsonNode entries = object.at("/metadata/managedFields");
    recorded = !entries.isEmpty();
    specs = specsOf(entries, false);
    generatedSpecs = specsOf(entries, true);
  }

  private static List<JsonNode> specsOf(JsonNode entries, boolean controllers) {
    return entries
        .valueStream()
        .filter(
            it -> it.path("manager").asString("").equals("kube-controller-manager") == controllers)
        .map(entry -> entry.at("/fieldsV1/f:spec"))
        .toList();
  }

  /** Whether one of Kubernetes' own controllers set the field. */
  boolean generated(String field) {
    return generatedSpecs.stream().anyMatch(spec -> spec.has("f:" + field));
  }

  /** Whether a user is known to have set the field. */
  boolean chosen(String field) {
    return specs.stream().anyMatch(spec -> spec.has("f:" + field));
  }

  /** Whether no user is known to have set the field, although authors are recorded. */
  boolean injected(String field) {
    return recorded && !chosen(field);
  }

  boolean choseNodePort(JsonNode port) {
    String key =
        "k:{\"port\":%s,\"protocol\":\"%s\"}"
            .formatted(port.path("port"), port.path("protocol").asString("TCP"));
    return specs.stream().anyMatch(spec -> spec.path("f:ports").path(key).has("f:nodePort"));
  }
}
