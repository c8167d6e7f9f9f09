package dev.lull.agent.command;

import dev.lull.controllers.fleet.api.FleetCrds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks a spec against the field names, types and enums of its CRD. Otherwise a misspelled field,
 * which kubectl would refuse, would be ignored and give a wrong plan.
 */
final class SchemaCheck {
  private static final List<ObjectNode> CRDS = FleetCrds.all();

  private SchemaCheck() {}

  /** The first fault, with its path, such as {@code spec.policy.placementType}. */
  static Optional<String> fault(JsonNode manifest) {
    return CRDS.stream()
        .filter(crd -> crd.at("/spec/names/kind").equals(manifest.path("kind")))
        .map(crd -> crd.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec"))
        .flatMap(schema -> faults("spec", manifest.path("spec"), schema))
        .findFirst();
  }

  private static Stream<String> faults(String path, JsonNode value, JsonNode schema) {
    String type = schema.path("type").asString("");
    if (!hasType(value, type)) {
      return Stream.of(path + " must be of type " + type);
    } else if (schema.has("enum") && schema.get("enum").valueStream().noneMatch(value::equals)) {
      return Stream.of(path + " must be one of " + schema.get("enum"));
    } else if (value.isArray()) {
      return IntStream.range(0, value.size())
          .boxed()
          .flatMap(i -> faults(path + "[" + i + "]", value.get(i), schema.path("items")));
    } else if (!type.equals("object")) {
      return Stream.empty();
    }
    return Stream.concat(
        value
            .propertyStream()
            .filter(field -> !field.getValue().isNull())
            .flatMap(field -> fieldFaults(path, field, schema)),
        schema
            .path("required")
            .valueStream()
            .map(JsonNode::asString)
            .filter(name -> !value.hasNonNull(name))
            .map(name -> path + "." + name + " is missing"));
  }

  private static Stream<String> fieldFaults(
      String parent, Map.Entry<String, JsonNode> field, JsonNode schema) {
    String path = parent + "." + field.getKey();
    JsonNode own =
        schema.has("properties")
            ? schema.get("properties").get(field.getKey())
            : schema.path("additionalProperties");
    return own == null
        ? Stream.of("there is no field " + path)
        : faults(path, field.getValue(), own);
  }

  private static boolean hasType(JsonNode value, String type) {
    return switch (type) {
      case "object" -> value.isObject();
      case "array" -> value.isArray();
      case "string" -> value.isString();
      case "integer" -> value.isNumber() && value.canConvertToExactIntegral();
      case "boolean" -> value.isBoolean();
      default -> true;
    };
  }
}
