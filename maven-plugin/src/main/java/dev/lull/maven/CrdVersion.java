package dev.lull.maven;

import dev.lull.crd.Column;
import dev.lull.crd.Crd;
import dev.lull.crd.Scale;
import dev.lull.internal.codec.Models;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One record, as a version of a CRD. */
record CrdVersion(Class<?> type, Crd crd, Kind kind, String plural, boolean clusterScoped) {
  static final String LABEL = "[a-z]([-a-z0-9]{0,61}[a-z0-9])?";

  private static final String CREATED = ".metadata.creationTimestamp";

  static CrdVersion of(Class<?> type) {
    Place at = Place.root(type);
    Crd crd = type.getAnnotation(Crd.class);
    ApiKind apiKind = type.getAnnotation(ApiKind.class);
    if (crd == null || apiKind == null || !type.isRecord()) {
      throw at.failure("A CRD is made from a record that has both @Crd and @ApiKind");
    }
    at.check(
        Arrays.stream(type.getRecordComponents())
            .anyMatch(it -> it.getName().equals("metadata") && it.getType() == Metadata.class),
        "The record needs the component Metadata metadata");
    Kind kind = Models.kindOf(type);
    at.check(
        kind.group().matches("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+"),
        "The group '%s' is no lower-case domain, such as example.com. Set one in @ApiKind, or"
            + " remove @Crd if the kind is built in",
        kind.group());
    String plural = Models.pluralOf(kind, type);
    checkNames(at, kind.version(), plural);
    checkNames(at, crd.shortNames());
    checkNames(at, crd.categories());
    return new CrdVersion(type, crd, kind, plural, apiKind.clusterScoped());
  }

  /** An entry of {@code spec.versions}. */
  ObjectNode manifest(boolean storage) {
    ObjectNode schema = StructuralSchema.of(type);
    ObjectNode version =
        Json.object()
            .put("name", kind.version())
            .put("served", crd.served())
            .put("storage", storage);
    if (!crd.deprecated().isEmpty()) {
      Place.root(type)
          .check(
              crd.deprecated().matches("\\P{Cc}{1,256}"),
              "The warning of a deprecated version must be one line of up to 256 characters");
      version.put("deprecated", true).put("deprecationWarning", crd.deprecated());
    }
    if (schema.path("properties").has("status")) {
      version.withObject("/subresources/status");
    }
    Scale scale = type.getAnnotation(Scale.class);
    if (scale != null) {
      version.withObjectProperty("subresources").set("scale", scale(scale, schema));
    }
    Column[] columns = type.getAnnotationsByType(Column.class);
    if (columns.length > 0) {
      version.set("additionalPrinterColumns", columns(columns, schema));
    }
    version.putObject("schema").set("openAPIV3Schema", schema);
    return version;
  }

  private ObjectNode scale(Scale scale, ObjectNode schema) {
    ObjectNode paths =
        Json.object()
            .put("specReplicasPath", scalePath(scale.spec(), "spec", "integer", schema))
            .put("statusReplicasPath", scalePath(scale.status(), "status", "integer", schema));
    return scale.selector().isEmpty()
        ? paths
        : paths.put(
            "labelSelectorPath", scalePath(scale.selector(), "spec|status", "string", schema));
  }

  private String scalePath(String path, String under, String wanted, ObjectNode schema) {
    Place at = Place.root(type);
    JsonNode field = FieldPaths.find(schema, path, "@Scale", at);
    at.check(
        path.matches("\\.(" + under + ")\\.[^\\[]+")
            && field.path("type").asString("").equals(wanted),
        "@Scale has the path '%s', but needs a field of type %s under %s, and in no list",
        path,
        wanted,
        under.replace("|", " or "));
    return path;
  }

  private ArrayNode columns(Column[] columns, ObjectNode schema) {
    ArrayNode entries = Json.MAPPER.createArrayNode();
    for (Column column : columns) {
      JsonNode field =
          FieldPaths.find(schema, column.path(), "The column " + column.name(), Place.root(type));
      ObjectNode entry = column(column.name(), columnType(field), column.path());
      entries.add(column.wide() ? entry.put("priority", 1) : entry);
    }
    // The server shows the age by itself only while a CRD has no columns.
    if (Arrays.stream(columns)
        .noneMatch(it -> it.path().equals(CREATED) || it.name().equals("Age"))) {
      entries.add(column("Age", "date", CREATED));
    }
    return entries;
  }

  private static ObjectNode column(String name, String type, String path) {
    return Json.object().put("name", name).put("type", type).put("jsonPath", path);
  }

  private static String columnType(JsonNode field) {
    String type = field.path("type").asString("");
    if (field.path("format").asString("").equals("date-time")) {
      return "date";
    }
    return type.matches("integer|number|boolean") ? type : "string";
  }

  private static void checkNames(Place at, String... names) {
    for (String name : names) {
      at.check(
          name.matches(LABEL),
          "The name '%s' must start with a letter, and hold only a-z, 0-9 and '-'",
          name);
    }
  }
}
