package dev.lull.controllers.crd;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.io.Resources;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Named schemas, from which CustomResourceDefinitions are made. Inside one, {@code $ref: NAME}
 * stands for the schema of that name, with the fields beside it laid over it. A CRD may hold no
 * reference, so each is inlined.
 */
public final class Schemas {
  private final ObjectNode definitions = Json.object();

  /** Reads {@code common.yaml}, and these YAML resources of a class's package. */
  public Schemas(Class<?> neighbour, List<String> files) {
    read(Schemas.class, "common");
    files.forEach(file -> read(neighbour, file));
  }

  /** A schema itself, so that code can add what YAML should not repeat. */
  public ObjectNode edit(String name) {
    return (ObjectNode) definitions.required(name);
  }

  /**
   * The CRD of a kind, in the category {@code lull} and in that of its group's first word. Its
   * schema is the one named as the kind is, but with a small first letter.
   *
   * @param columns the name of its list of printer columns
   */
  public ObjectNode define(
      Kind kind, String plural, String scope, String shortName, String columns) {
    ObjectNode crd =
        Json.object()
            .put("apiVersion", "apiextensions.k8s.io/v1")
            .put("kind", "CustomResourceDefinition");
    crd.putObject("metadata").put("name", plural + "." + kind.group());
    ObjectNode spec = crd.putObject("spec").put("group", kind.group()).put("scope", scope);

    ObjectNode names = spec.putObject("names").put("kind", kind.name());
    names.put("singular", Ascii.toLowerCase(kind.name())).put("plural", plural);
    names.putArray("shortNames").add(shortName);
    names.putArray("categories").add(kind.group().replaceFirst("\\..*", "")).add("lull");

    JsonNode schema = definition(CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_CAMEL, kind.name()));
    ObjectNode version = spec.putArray("versions").addObject();
    version.put("name", kind.version()).put("served", true).put("storage", true);
    version.set("additionalPrinterColumns", definition(columns));
    if (schema.path("properties").has("status")) {
      version.putObject("subresources").putObject("status");
    }
    version.putObject("schema").set("openAPIV3Schema", schema);
    return crd;
  }

  private void read(Class<?> neighbour, String file) {
    try (InputStream in = Resources.getResource(neighbour, file + ".yaml").openStream()) {
      definitions.setAll(YAMLMapper.shared().readValue(in, ObjectNode.class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonNode definition(String name) {
    return inline(definitions.required(name));
  }

  private JsonNode inline(JsonNode node) {
    if (!node.isObject()) {
      return node.deepCopy();
    }
    ObjectNode inlined =
        node.has("$ref") ? (ObjectNode) definition(node.path("$ref").asString()) : Json.object();
    node.forEachEntry((field, value) -> inlined.set(field, inline(value)));
    return inlined.without("$ref");
  }
}
