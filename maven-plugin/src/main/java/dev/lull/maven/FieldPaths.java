package dev.lull.maven;

import dev.lull.model.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Follows the JSONPath of a column or of the scale subresource through a schema. */
final class FieldPaths {
  /** A field's name, in which a dot is escaped, or the content of brackets. */
  private static final Pattern STEP =
      Pattern.compile("\\.((?:\\\\.|[^.\\[\\\\\\s])+)|\\[((?:'[^']*'|\"[^\"]*\"|[^]'\"])+)]");

  private static final Pattern FILTER = Pattern.compile("\\?\\(\\s*@((?:\\.[\\w-]+)+).*\\)");

  /** What the server keeps in every object's metadata, which a CRD's schema does not list. */
  private static final JsonNode METADATA =
      Json.object(
          """
          {"type": "object", "properties": {
            "name": {"type": "string"},
            "namespace": {"type": "string"},
            "generateName": {"type": "string"},
            "uid": {"type": "string"},
            "resourceVersion": {"type": "string"},
            "generation": {"type": "integer"},
            "creationTimestamp": {"type": "string", "format": "date-time"},
            "deletionTimestamp": {"type": "string", "format": "date-time"},
            "labels": {"type": "object", "additionalProperties": {"type": "string"}},
            "annotations": {"type": "object", "additionalProperties": {"type": "string"}},
            "finalizers": {"type": "array", "items": {"type": "string"}},
            "ownerReferences": {"type": "array", "items": {"x-kubernetes-preserve-unknown-fields": true}}
          }}
          """);

  private FieldPaths() {}

  /**
   * The schema of the field that a path names.
   *
   * @param subject what holds the path, for the message
   */
  static JsonNode find(JsonNode root, String path, String subject, Place at) {
    String unreadable = "%s has the path '%s', which is no simple JSONPath such as .spec.replicas";
    if (!path.startsWith(".")) {
      throw at.failure("%s", unreadable.formatted(subject, path));
    }
    JsonNode schema = root;
    Matcher step = STEP.matcher(path);
    for (int start = 0; start < path.length(); start = step.end()) {
      if (!step.region(start, path.length()).lookingAt()) {
        throw at.failure("%s", unreadable.formatted(subject, path));
      }
      JsonNode next =
          start == 0 && step.group().equals(".metadata") ? METADATA : follow(schema, step);
      at.check(
          !next.isMissingNode(),
          "%s has the path '%s', but there is no %s; the fields there are %s",
          subject,
          path,
          path.substring(0, step.end()),
          schema.path("items").isObject()
              ? schema.at("/items/properties").propertyNames()
              : schema.path("properties").propertyNames());
      schema = next;
    }
    return schema;
  }

  private static JsonNode follow(JsonNode schema, Matcher step) {
    if (step.group(1) != null) {
      return field(schema, step.group(1).replace("\\", ""));
    }
    if (step.group(2).matches("'.*'")) {
      return field(schema, step.group(2).replaceAll("['\\\\]", ""));
    }
    JsonNode items = schema.has(KnownTypes.PRESERVE) ? KnownTypes.anything() : schema.path("items");
    Matcher filter = FILTER.matcher(step.group(2));
    JsonNode tested = items;
    if (filter.matches()) {
      for (String name : filter.group(1).substring(1).split("\\.", -1)) {
        tested = field(tested, name);
      }
    }
    return tested.isMissingNode() ? tested : items;
  }

  private static JsonNode field(JsonNode schema, String name) {
    if (schema.path("properties").has(name)) {
      return schema.path("properties").path(name);
    }
    return schema.has(KnownTypes.PRESERVE)
        ? KnownTypes.anything()
        : schema.path("additionalProperties");
  }
}
