package dev.lull.controllers.fleet.api;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.io.Resources;
import dev.lull.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The CustomResourceDefinitions of the fleet. Their schemas are YAML resources of this package,
 * which refer to one another by {@code $ref}; a CRD may hold no reference, so each is inlined.
 */
public final class FleetCrds {
  private static final List<String> FILES =
      List.of(
          "shared", "member", "placement", "policy", "strategy", "override", "status", "columns");

  private final ObjectNode definitions = Json.object();

  private FleetCrds() {
    YAMLMapper yaml = new YAMLMapper();
    for (String file : FILES) {
      try (InputStream in = Resources.getResource(FleetCrds.class, file + ".yaml").openStream()) {
        definitions.setAll(yaml.readValue(in, ObjectNode.class));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    definitions.withObjectProperty("quantity").put("pattern", Quantity.SYNTAX);
  }

  /** New trees of all five. */
  public static List<ObjectNode> all() {
    FleetCrds crds = new FleetCrds();
    return List.of(
        crds.define("MemberCluster", "Cluster", "member", "memberColumns"),
        crds.define("ClusterResourcePlacement", "Cluster", "crp", "placementColumns"),
        crds.define("ResourcePlacement", "Namespaced", "rp", "placementColumns"),
        crds.define("ClusterResourceOverride", "Cluster", "cro", "clusterResourceOverrideColumns"),
        crds.define("ResourceOverride", "Namespaced", "ro", "resourceOverrideColumns"));
  }

  private ObjectNode define(String kind, String scope, String shortName, String columns) {
    String singular = Ascii.toLowerCase(kind);
    ObjectNode crd =
        Json.object()
            .put("apiVersion", "apiextensions.k8s.io/v1")
            .put("kind", "CustomResourceDefinition");
    crd.putObject("metadata").put("name", singular + "s." + FleetApi.GROUP);
    ObjectNode spec = crd.putObject("spec").put("group", FleetApi.GROUP).put("scope", scope);

    ObjectNode names = spec.putObject("names");
    names.put("kind", kind).put("singular", singular).put("plural", singular + "s");
    names.putArray("shortNames").add(shortName);
    names.putArray("categories").add("fleet").add("lull");

    JsonNode schema = definition(CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_CAMEL, kind));
    ObjectNode version = spec.putArray("versions").addObject();
    version.put("name", FleetApi.VERSION).put("served", true).put("storage", true);
    version.set("additionalPrinterColumns", definition(columns));
    if (schema.path("properties").has("status")) {
      version.putObject("subresources").putObject("status");
    }
    version.putObject("schema").set("openAPIV3Schema", schema);
    return crd;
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
