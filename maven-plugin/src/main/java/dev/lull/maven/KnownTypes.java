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

  private static final String TIME = "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\\.[0-9]{1,9})?)?";
  private static final String OFFSET = "(Z|[+-]((0[0-9]|1[0-7]):[0-5][0-9]|18:00))";
  private static final String DAY_OF_ANY_YEAR =
      "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)";
  private static final String FOURTH = "(0[48]|[2468][048]|[13579][26])";
  private static final String DATE =
      "([0-9]{4}-%s|([0-9]{2}%s|(00|%s)00)-02-29)".formatted(DAY_OF_ANY_YEAR, FOURTH, FOURTH);

  /** Few enough digits that the days and weeks together fit an int. */
  private static final String PERIOD =
      "-?P(#Y(#M)?(#W)?(#D)?|#M(#W)?(#D)?|#W(#D)?|#D)".replace("#", "-?[0-9]{1,8}");

  private KnownTypes() {}

  static Optional<ObjectNode> schemaOf(Class<?> type) {
    return Optional.ofNullable(
        switch (type.getTypeName()) {
          case "byte[]" -> string().put("format", "byte");
          case "char[]", "java.lang.CharSequence", "java.io.File" -> string();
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
          case "java.time.LocalTime" -> matching(TIME);
          case "java.time.OffsetTime" -> matching(TIME + OFFSET);
          case "java.time.LocalDateTime" -> matching(DATE + "T" + TIME);
          case "java.time.YearMonth" -> matching("[0-9]{4}-(0[1-9]|1[0-2])");
          case "java.time.MonthDay" -> matching("--(" + DAY_OF_ANY_YEAR + "|02-29)");
          case "java.time.ZoneOffset" -> matching(OFFSET);
          case "java.time.Period" -> matching(PERIOD);
          case "java.util.UUID" -> string().put("pattern", uuid());
          case "java.net.URI" ->
              matching(uri("[A-Za-z][A-Za-z0-9+.-]*", "|/[A-Za-z0-9._~-]")).put("format", "uri");
          case "java.net.URL" -> matching(uri("(https?|ftp|file)", "")).put("format", "uri");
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

  private static ObjectNode matching(String pattern) {
    return string().put("pattern", "^" + pattern + "$");
  }

  /** The server's format lets spaces and other characters through that Java refuses. */
  private static String uri(String scheme, String orRelative) {
    String text = "([A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})";
    String host = "//(\\[[0-9A-Fa-f:.]+\\]|[A-Za-z0-9._~%/-])";
    return "(%s:(%s|/?[A-Za-z0-9._~+-])%s)%s*(#%s*)?"
        .formatted(scheme, host, orRelative, text, text);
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
