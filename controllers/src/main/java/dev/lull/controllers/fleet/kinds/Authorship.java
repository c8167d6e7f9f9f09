package dev.lull.controllers.fleet.kinds;

import dev.lull.model.Json;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells from {@code managedFields} which fields of a spec a user wrote. What the API server
 * allocates or admission injects has no manager. kubectl exports objects without them, and then its
 * last-applied annotation tells.
 */
final class Authorship {
  private final boolean recorded;
  private final List<JsonNode> specs;
  private final List<JsonNode> generatedSpecs;
  private final JsonNode appliedSpec;

  Authorship(ObjectNode object) {
    JsonNode entries = object.at("/metadata/managedFields");
    recorded = !entries.isEmpty();
    specs = specsOf(entries, false);
    generatedSpecs = specsOf(entries, true);
    appliedSpec = recorded ? MissingNode.getInstance() : lastApplied(object).path("spec");
  }

  private static JsonNode lastApplied(ObjectNode object) {
    try {
      return Json.MAPPER.readTree(
          object.at("/metadata/annotations").path(Cleaning.LAST_APPLIED).asString(""));
    } catch (JacksonException editedByHand) {
      return MissingNode.getInstance();
    }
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
    JsonNode applied = appliedSpec.path(field);
    return specs.stream().anyMatch(spec -> spec.has("f:" + field))
        || !applied.isEmpty()
        || !Set.of("", "0").contains(applied.asString(""));
  }

  /** Whether no user is known to have set the field, although authors are recorded. */
  boolean injected(String field) {
    return recorded && !chosen(field);
  }

  boolean choseNodePort(JsonNode port) {
    String key =
        "k:{\"port\":%s,\"protocol\":\"%s\"}"
            .formatted(port.path("port"), port.path("protocol").asString("TCP"));
    return specs.stream().anyMatch(spec -> spec.path("f:ports").path(key).has("f:nodePort"))
        || appliedSpec
            .path("ports")
            .valueStream()
            .anyMatch(
                it -> it.has("nodePort") && it.path("nodePort").equals(port.path("nodePort")));
  }
}
