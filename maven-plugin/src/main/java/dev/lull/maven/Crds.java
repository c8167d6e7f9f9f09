package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import com.google.common.collect.Maps;
import dev.lull.RbacRule;
import dev.lull.crd.Crd;
import dev.lull.model.Json;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Joins records into CustomResourceDefinitions, and checks these against the operator. */
final class Crds {
  static final String KIND = "CustomResourceDefinition";

  private Crds() {}

  /** One CRD for each group and kind, in the order of their names. */
  static List<ObjectNode> of(Collection<Class<?>> records) {
    Map<String, List<CrdVersion>> byKind =
        records.stream()
            .map(CrdVersion::of)
            .sorted(Comparator.comparing(version -> version.kind().version()))
            .collect(Collectors.groupingBy(it -> it.kind().name() + "." + it.kind().group()));
    Map<String, ObjectNode> byName = new TreeMap<>();
    for (List<CrdVersion> versions : byKind.values()) {
      ObjectNode crd = crd(versions);
      check(
          byName.put(nameOf(crd), crd) == null,
          "Two kinds make the CRD %s. Give its versions one @ApiKind(kind), or the kinds different"
              + " plurals",
          nameOf(crd));
    }
    return List.copyOf(byName.values());
  }

  private static ObjectNode crd(List<CrdVersion> versions) {
    CrdVersion first = versions.get(0);
    List<String> types = versions.stream().map(it -> it.type().getName()).sorted().toList();
    check(
        versions.stream().map(CrdVersion::kind).distinct().count() == versions.size(),
        "Two of %s are the same version of %s. Keep @Crd on the whole record only",
        types,
        first.kind().name());
    check(
        versions.stream().map(it -> List.of(it.plural(), it.clusterScoped())).distinct().count()
            == 1,
        "%s are versions of one kind, so give them the same plural and clusterScoped in @ApiKind",
        types);
    List<CrdVersion> storage =
        versions.stream().filter(it -> versions.size() == 1 || it.crd().storage()).toList();
    check(
        storage.size() == 1,
        "%s has %d storage versions. Set @Crd(storage = true) on exactly one of %s",
        first.kind().name(),
        storage.size(),
        types);

    ObjectNode crd = Json.object().put("apiVersion", "apiextensions.k8s.io/v1").put("kind", KIND);
    crd.putObject("metadata").put("name", first.plural() + "." + first.kind().group());
    ObjectNode spec =
        crd.putObject("spec")
            .put("group", first.kind().group())
            .put("scope", first.clusterScoped() ? "Cluster" : "Namespaced");
    ObjectNode names =
        spec.putObject("names")
            .put("kind", first.kind().name())
            .put("plural", first.plural())
            .put("singular", first.kind().name().toLowerCase(Locale.ROOT));
    addAll(names, "shortNames", versions, Crd::shortNames);
    addAll(names, "categories", versions, Crd::categories);
    for (CrdVersion version : versions) {
      spec.withArrayProperty("versions").add(version.manifest(storage.contains(version)));
    }
    return crd;
  }

  private static void addAll(
      ObjectNode names, String field, List<CrdVersion> versions, Function<Crd, String[]> values) {
    versions.stream()
        .flatMap(version -> Arrays.stream(values.apply(version.crd())))
        .distinct()
        .forEach(value -> names.withArrayProperty(field).add(value));
  }

  /** With no webhook, the server converts by dropping the fields that a version lacks. */
  static void checkConversion(JsonNode crd) {
    if (crd.at("/spec/conversion/strategy").asString("").equals("Webhook")) {
      return;
    }
    JsonNode versions = crd.at("/spec/versions");
    for (JsonNode from : versions) {
      for (JsonNode to : versions) {
        if (to.path("served").asBoolean() || to.path("storage").asBoolean()) {
          Map<String, String> kept = fields(to);
          Map<String, String> lost =
              Maps.filterEntries(fields(from), it -> !it.getValue().equals(kept.get(it.getKey())));
          check(
              lost.isEmpty(),
              "%s would lose data: %s lacks these fields of %s, or gives them another type: %s. Add"
                  + " Webhook.converting to the Operator, or give both versions the same fields",
              nameOf(crd),
              to.path("name").asString(),
              from.path("name").asString(),
              String.join(", ", lost.keySet()));
        }
      }
    }
  }

  private static Map<String, String> fields(JsonNode version) {
    Map<String, String> types = new TreeMap<>();
    addFields(version.at("/schema/openAPIV3Schema"), "", types);
    types.keySet().removeAll(List.of(".apiVersion", ".kind"));
    return types;
  }

  private static void addFields(JsonNode schema, String path, Map<String, String> types) {
    if (schema.isObject()) {
      types.put(path, schema.path("type").asString("") + schema.has(KnownTypes.PRESERVE));
      schema
          .path("properties")
          .forEachEntry((name, field) -> addFields(field, path + "." + name, types));
      addFields(schema.path("items"), path + "[*]", types);
      addFields(schema.path("additionalProperties"), path + ".*", types);
    }
  }

  /** The server answers 404 to a status write if the CRD has no status. */
  static void checkStatus(JsonNode crd, List<RbacRule> rules) {
    String resource = crd.at("/spec/names/plural").asString() + "/status";
    boolean written =
        rules.stream()
            .filter(rule -> rule.group().equals(crd.at("/spec/group").asString()))
            .anyMatch(rule -> rule.resource().equals(resource));
    check(
        !written
            || crd.at("/spec/versions")
                .valueStream()
                .anyMatch(version -> version.path("subresources").has("status")),
        "A controller may write the status of %s, but its record has none. Add the component"
            + " @Nullable Status status, or call withoutStatus() in declare()",
        crd.at("/spec/names/kind").asString());
  }

  static String nameOf(JsonNode object) {
    return object.at("/metadata/name").asString("");
  }
}
