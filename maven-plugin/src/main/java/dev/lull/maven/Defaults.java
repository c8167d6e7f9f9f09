package dev.lull.maven;

import com.google.re2j.Pattern;
import dev.lull.model.Json;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Works out a field's default, and checks it as the server will when the CRD is applied. */
final class Defaults {
  private Defaults() {}

  /** The value of a {@code @Default}. */
  static JsonNode stated(String text, Class<?> fieldType, ObjectNode schema, Place at) {
    boolean isText =
        schema.path("type").asString("").equals("string")
            || (schema.has(KnownTypes.INT_OR_STRING) && !text.matches("-?[0-9]+"));
    try {
      JsonNode value = isText ? JsonNodeFactory.instance.stringNode(text) : Yaml.read(text);
      complete(value, schema, at);
      if (schema.has("format") && fieldType.getName().startsWith("java.")) {
        Json.MAPPER.treeToValue(value, fieldType);
      }
      return value;
    } catch (JacksonException e) {
      throw at.failure("The default '%s' is no %s; change it", text, fieldType.getSimpleName());
    }
  }

  /**
   * Whether an absent record can stand for one with its fields' defaults. Not if it has a rule that
   * an absent field might break, since the server refuses a CRD whose default fails a rule.
   */
  static boolean canBeImplied(ObjectNode schema, Class<?> type) {
    return schema.has("properties")
        && !schema.has("required")
        && !JsonBinding.isClientModel(type)
        && (!schema.has(Constraints.RULES) || hasEveryDefault(schema));
  }

  private static boolean hasEveryDefault(JsonNode schema) {
    return schema
        .path("properties")
        .valueStream()
        .allMatch(field -> field.has("default") && hasEveryDefault(field));
  }

  /** The default of such a record. */
  static JsonNode implied(ObjectNode schema, Place at) {
    ObjectNode value = Json.object();
    complete(value, schema, at);
    return value;
  }

  /** Checks a value, and adds its fields' defaults: the server checks a default without them. */
  private static void complete(JsonNode value, JsonNode schema, Place at) {
    if (value.isNull() && schema.has("nullable")) {
      return;
    }
    String type = schema.path("type").asString("");
    boolean typed =
        switch (type) {
          case "string" -> value.isString();
          case "integer" -> value.isIntegralNumber() && value.canConvertToLong();
          case "number" -> value.isNumber();
          case "boolean" -> value.isBoolean();
          case "array" -> value.isArray();
          case "object" -> value.isObject();
          default ->
              schema.has(KnownTypes.INT_OR_STRING)
                  ? value.isString() || value.isIntegralNumber()
                  : !value.isNull() && !value.isMissingNode();
        };
    fits(typed, value, "is no " + (type.isEmpty() ? "value of this field" : type), at);
    fits(
        !schema.has("enum") || schema.get("enum").valueStream().anyMatch(value::equals),
        value,
        "is not one of " + schema.path("enum"),
        at);
    if (value.isNumber()) {
      within(value, value.asDouble(), schema, "minimum", "maximum", at);
    } else if (value.isString()) {
      String text = value.asString();
      within(value, text.codePointCount(0, text.length()), schema, "minLength", "maxLength", at);
      for (JsonNode pattern : schema.findValues("pattern")) {
        boolean matches = Pattern.compile(pattern.asString()).matcher(text).find();
        fits(matches, value, "does not match " + pattern.asString(), at);
      }
    } else if (type.equals("array")) {
      completeList(value, schema, at);
    } else if (type.equals("object")) {
      completeObject((ObjectNode) value, schema, at);
    }
  }

  private static void completeList(JsonNode list, JsonNode schema, Place at) {
    within(list, list.size(), schema, "minItems", "maxItems", at);
    String listType = schema.path(Constraints.LIST_TYPE).asString("");
    Set<Object> seen = new HashSet<>();
    for (JsonNode item : list) {
      complete(item, schema.get("items"), at.items());
      Object identity =
          listType.equals("map")
              ? schema
                  .get(Constraints.LIST_KEYS)
                  .valueStream()
                  .map(key -> item.path(key.asString()))
                  .toList()
              : item;
      fits(listType.equals("atomic") || seen.add(identity), list, "repeats " + identity, at);
    }
  }

  private static void completeObject(ObjectNode object, JsonNode schema, Place at) {
    within(object, object.size(), schema, "minProperties", "maxProperties", at);
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      JsonNode field =
          schema.has("additionalProperties")
              ? schema.get("additionalProperties")
              : schema.path("properties").get(entry.getKey());
      if (field != null) {
        complete(entry.getValue(), field, at.field(entry.getKey(), false));
      } else {
        fits(
            schema.has(KnownTypes.PRESERVE), object, "has the unknown field " + entry.getKey(), at);
      }
    }
    for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
      if (field.getValue().has("default") && !object.has(field.getKey())) {
        object.set(field.getKey(), field.getValue().get("default").deepCopy());
      }
    }
    for (JsonNode name : schema.path("required")) {
      fits(object.has(name.asString()), object, "lacks " + name.asString(), at);
    }
  }

  private static void within(
      JsonNode value, double measure, JsonNode schema, String lower, String upper, Place at) {
    if (schema.has(lower)) {
      fits(measure >= schema.get(lower).asDouble(), value, "is below " + bound(schema, lower), at);
    }
    if (schema.has(upper)) {
      fits(measure <= schema.get(upper).asDouble(), value, "is above " + bound(schema, upper), at);
    }
  }

  private static String bound(JsonNode schema, String keyword) {
    return keyword + " " + schema.get(keyword);
  }

  private static void fits(boolean holds, JsonNode value, String otherwise, Place at) {
    at.check(holds, "The default %s %s; change it", value, otherwise);
  }
}
