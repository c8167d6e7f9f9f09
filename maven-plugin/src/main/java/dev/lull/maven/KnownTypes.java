package dev.lull.maven;

import dev.lull.model.Json;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The schemas of classes whose JSON does not follow from their fields. */
final class KnownTypes {
  static final String PRESERVE = "x-kubernetes-preserve-unknown-fields";
  static final String INT_OR_STRING = "x-kubernetes-int-or-string";

  private static final String FABRIC8 = "io.fabric8.kubernetes.api.model.";
  private static final String OFFICIAL = "io.kubernetes.client.custom.";
  private static final String QUANTITY =
      "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$";

  /** What {@code Duration.parse} reads. The server's own format would let {@code 5m} through. */
  private static final String ISO_DURATION = isoDuration();

  private KnownTypes() {}

  static Optional<ObjectNode> schemaOf(Class<?> type) {
    return Optional.ofNullable(
        switch (type.getTypeName()) {
          case "byte[]" -> string().put("format", "byte");
          case "char[]" -> string();
          case "char", "java.lang.Character" -> string().put("minLength", 1).put("maxLength", 1);
          case "byte", "java.lang.Byte" -> integer(Byte.MIN_VALUE, Byte.MAX_VALUE);
          case "short", "java.lang.Short" -> integer(Short.MIN_VALUE, Short.MAX_VALUE);
          // The server does not enforce the format int32, and a larger number could not be read.
          case "int", "java.lang.Integer", "java.util.OptionalInt" ->
              integer(Integer.MIN_VALUE, Integer.MAX_VALUE).put("format", "int32");
          case "java.time.Instant",
              "java.time.OffsetDateTime",
              "java.time.ZonedDateTime",
              "java.util.Date",
              FABRIC8 + "MicroTime" ->
              string().put("format", "date-time");
          case "java.time.LocalDate" -> string().put("format", "date");
          case "java.time.Duration" -> string().put("pattern", ISO_DURATION);
          case "java.util.UUID" -> string().put("pattern", uuid());
          case "java.net.URI", "java.net.URL" -> string().put("format", "uri");
          case "tools.jackson.databind.JsonNode",
              FABRIC8 + "AnyType",
              FABRIC8 + "runtime.RawExtension" ->
              anything();
          case "tools.jackson.databind.node.ObjectNode",
              FABRIC8 + "FieldsV1",
              FABRIC8 + "GenericKubernetesResource" ->
              Json.object().put("type", "object").put(PRESERVE, true);
          case "tools.jackson.databind.node.ArrayNode" ->
              Json.object().put("type", "array").set("items", anything());
          case FABRIC8 + "Duration" -> string().put("format", "duration");
          case FABRIC8 + "IntOrString", OFFICIAL + "IntOrString" -> intOrString();
          case FABRIC8 + "Quantity", OFFICIAL + "Quantity" -> quantity();
          default -> null;
        });
  }

  static ObjectNode anything() {
    return Json.object().put(PRESERVE, true);
  }

  static ObjectNode intOrString() {
    ObjectNode schema = Json.object().put(INT_OR_STRING, true);
    schema.putArray("anyOf").add(Json.object().put("type", "integer")).add(string());
    return schema;
  }

  static ObjectNode quantity() {
    return intOrString().put("pattern", QUANTITY);
  }

  private static ObjectNode string() {
    return Json.object().put("type", "string");
  }

  private static ObjectNode integer(int least, int greatest) {
    return Json.object().put("type", "integer").put("minimum", least).put("maximum", greatest);
  }

  private static String uuid() {
    return "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$";
  }

  private static String isoDuration() {
    String seconds = "-?[0-9]+(\\.[0-9]{1,9})?S";
    String fromMinutes = "-?[0-9]+M(" + seconds + ")?|" + seconds;
    String time = "T(-?[0-9]+H(" + fromMinutes + ")?|" + fromMinutes + ")";
    return "^-?P(-?[0-9]+D(" + time + ")?|" + time + ")$";
  }
}
