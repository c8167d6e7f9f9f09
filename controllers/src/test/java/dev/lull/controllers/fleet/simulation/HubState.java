package dev.lull.controllers.fleet.simulation;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.model.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What users have put on the simulated hub: a Deployment, ConfigMaps, an override and a placement.
 *
 * @param override the Deployment's image on members labelled "overridden"; may be empty
 * @param configKind the kind that the second selector names, which a typo makes an unknown one
 * @param spec the placement's fields beside its selectors
 */
record HubState(
    String image,
    Map<String, String> configs,
    String override,
    String configKind,
    ObjectNode spec,
    long generation,
    String confirmation) {

  static final int REPLICAS = 12;
  static final HubState FIRST =
      new HubState(
          "good", Map.of("config", "0", "guarded", "0"), "", "ConfigMap", Json.object(), 1, "");

  HubState withImage(String next) {
    return new HubState(next, configs, override, configKind, spec, generation, confirmation);
  }

  /** An empty value deletes the ConfigMap. */
  HubState withConfig(String name, String value) {
    Map<String, String> next = new TreeMap<>(configs);
    next.put(name, value);
    next.values().remove("");
    return new HubState(image, next, override, configKind, spec, generation, confirmation);
  }

  HubState withOverride(String next) {
    return new HubState(image, configs, next, configKind, spec, generation, confirmation);
  }

  HubState withConfigKind(String next) {
    return new HubState(image, configs, override, next, spec, generation + 1, confirmation);
  }

  /** Sets the field of the spec at this JSON pointer. */
  HubState withSpec(String pointer, Object value) {
    ObjectNode next = spec.deepCopy();
    JsonPointer path = JsonPointer.compile(pointer);
    next.withObject(path.head())
        .set(path.last().getMatchingProperty(), Json.MAPPER.valueToTree(value));
    return new HubState(image, configs, override, configKind, next, generation + 1, confirmation);
  }

  HubState withConfirmation(String token) {
    return new HubState(image, configs, override, configKind, spec, generation, token);
  }

  /** All that {@link #placement} is made from. */
  List<Object> placementFields() {
    return List.of(configKind, spec, generation, confirmation);
  }

  /** All that {@link #proposal} is made from. */
  List<Object> proposalFields() {
    return List.of(image, configs, override, configKind);
  }

  /** The placement, with no status. */
  ClusterResourcePlacement placement() {
    ObjectNode tree = Json.object().set("spec", spec.deepCopy());
    tree.putObject("metadata")
        .put("name", "shop")
        .put("generation", generation)
        .putObject("annotations")
        .put(FleetApi.CONFIRM, confirmation);
    ArrayNode selectors = tree.withObject("/spec").putArray("resourceSelectors");
    selectors.addObject().put("group", "apps").put("version", "v1").put("kind", "Deployment");
    selectors.addObject().put("version", "v1").put("kind", configKind);
    return Json.MAPPER.treeToValue(tree, ClusterResourcePlacement.class);
  }

  Proposal proposal() {
    ObjectNode deployment = manifest("apps/v1", "Deployment", "web");
    deployment
        .withObject("/spec/template/spec")
        .putArray("containers")
        .addObject()
        .put("name", "web")
        .put("image", image);
    deployment.withObject("/spec").put("replicas", REPLICAS);
    List<Item> objects = Lists.newArrayList(Item.of(deployment));
    boolean typo = !configKind.equals("ConfigMap");
    if (!typo) {
      configs.forEach(
          (name, value) ->
              objects.add(
                  Item.of(
                      manifest("v1", "ConfigMap", name)
                          .set("data", Json.object().put("value", value)))));
    }
    return new Proposal(
        Content.of(objects, overrides()),
        typo
            ? List.of(new SelectorProblem(1, SelectorProblem.Reason.UnknownKind, configKind))
            : List.of(),
        Map.of(),
        Set.of(),
        Map.of(),
        Optional.empty(),
        true,
        Optional.empty(),
        true);
  }

  private Overrides overrides() {
    return override.isEmpty()
        ? Overrides.NONE
        : Json.MAPPER.readValue(
            """
            {"sources": [{"namespace": "shop", "name": "image",
              "targets": [{"group": "apps", "version": "v1", "kind": "Deployment", "name": "web"}],
              "rules": [{
                "clusterSelector": {"clusterSelectorTerms":
                  [{"labelSelector": {"matchLabels": {"overridden": "true"}}}]},
                "jsonPatchOverrides": [
                  {"op": "add", "path": "/spec/template/spec/containers/0/image", "value": "%s"}]}]}]}
            """
                .formatted(override),
            Overrides.class);
  }

  private static ObjectNode manifest(String apiVersion, String kind, String name) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object.putObject("metadata").put("namespace", "shop").put("name", name);
    return object;
  }
}
