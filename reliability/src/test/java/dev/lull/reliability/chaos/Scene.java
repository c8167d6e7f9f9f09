package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.MEMBERS;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.Approvals;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The manifests of one seed: four namespaces and five placements.
 *
 * <ul>
 *   <li>{@code web} goes to every member, one at a time. Some seeds abandon it when it is deleted.
 *   <li>{@code roving} goes to one or two, named or picked. Some seeds delete its namespace too.
 *   <li>{@code team} gets its bare namespace and a CRD from one placement, and its content from a
 *       ResourcePlacement that takes over nothing that differs.
 *   <li>{@code shop} is a bundle, which goes to every member, one at a time.
 * </ul>
 *
 * <p>Either {@code web} or {@code shop} goes out in stages, with an approval after the canary.
 */
final class Scene {
  static final String WORKING = "app";
  static final String BROKEN = "broken";
  static final List<String> NAMES = List.of("a", "b", "c", "d", "e");

  private static final YAMLMapper YAML = new YAMLMapper();
  private static final AtomicInteger SCENES = new AtomicInteger();

  private final String prefix = "scene" + SCENES.incrementAndGet() + "-";
  private final Dice dice;
  private final boolean abandons;
  private final boolean cascades;
  private final boolean picksFreely;
  private final int rovers;
  private final String staged;

  final String web = prefix + "web";
  final String roving = prefix + "roving";
  final String team = prefix + "team";
  final String shop = prefix + "shop";
  final String group = team + ".example.com";

  Scene(Dice dice, boolean stagesWeb) {
    this.dice = dice;
    staged = stagesWeb ? web : shop;
    abandons = dice.oneIn(4);
    cascades = dice.oneIn(3);
    picksFreely = dice.oneIn(2);
    rovers = dice.between(1, 2);
  }

  boolean covers(Address address) {
    return hasNamespace(address.namespace())
        || address.isRestore()
        || address.name().contains(prefix)
        || address.kind().equals("MemberCluster");
  }

  boolean hasNamespace(String name) {
    return name.startsWith(prefix);
  }

  /** What the hub has at first, besides the placements. */
  List<ObjectNode> content() {
    return List.of(
        namespace(web),
        deployment(web, WORKING),
        configMap(web, "a"),
        configMap(web, "b"),
        configMap(web, "c"),
        secret(web, "a"),
        service(web),
        canaryOverride(),
        namespace(roving),
        deployment(roving, WORKING),
        configMap(roving, "a"),
        configMap(roving, "b"),
        namespace(team),
        definition(),
        configMap(team, "a"),
        configMap(team, "b"),
        gadget("a"),
        gadget("b"));
  }

  List<ObjectNode> placements() {
    return Stream.concat(selectingPlacements().stream(), Stream.of(shopPlacement())).toList();
  }

  List<ObjectNode> selectingPlacements() {
    return List.of(webPlacement(), rovingPlacement(), definitionsPlacement(), teamPlacement());
  }

  /** The manifests of {@code shop}. Each call gives other values, and adds or drops objects. */
  List<ObjectNode> bundle(String image) {
    List<ObjectNode> manifests =
        Lists.newArrayList(
            namespace(shop), deployment(shop, image), service(shop), configMap(shop, "a"));
    if (dice.oneIn(2)) {
      manifests.add(configMap(shop, "b"));
    }
    if (dice.oneIn(2)) {
      manifests.add(secret(shop, "a"));
    }
    return manifests;
  }

  private ObjectNode service(String namespace) {
    return object(
        "v1", "Service", namespace, "app", "spec: {selector: {app: app}, ports: [{port: 80}]}");
  }

  ObjectNode namespace(String name) {
    return object("v1", "Namespace", "", name, "");
  }

  ObjectNode configMap(String namespace, String name) {
    return object("v1", "ConfigMap", namespace, name, "data: {value: %s}", dice.value());
  }

  ObjectNode secret(String namespace, String name) {
    return object("v1", "Secret", namespace, name, "data: {value: '%04d'}", dice.between(0, 9999));
  }

  ObjectNode gadget(String name) {
    return object(group + "/v1", "Gadget", team, name, "spec: {value: %s}", dice.value());
  }

  ObjectNode deployment(String namespace, String image) {
    return object(
        "apps/v1",
        "Deployment",
        namespace,
        "app",
        """
        spec:
          replicas: 2
          selector: {matchLabels: {app: app}}
          template:
            metadata: {labels: {app: app}}
            spec: {containers: [{name: app, image: "%s:%s"}]}
        """,
        image,
        dice.value());
  }

  ObjectNode definition() {
    return object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "",
        "gadgets." + group,
        """
        spec:
          group: %s
          scope: Namespaced
          names: {kind: Gadget, plural: gadgets}
          versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema: {type: object, description: %s, x-kubernetes-preserve-unknown-fields: true}
        """,
        group,
        dice.value());
  }

  ObjectNode webPlacement() {
    return fleetObject(
        "ClusterResourcePlacement",
        "",
        web,
        """
        spec:
          resourceSelectors: [{group: "", version: v1, kind: Namespace, name: %s}]
          strategy:
            rollingUpdate: {maxUnavailable: 1, maxSurge: 1}
            applyStrategy: {whenToTakeOver: Always}
            deleteStrategy: {propagationPolicy: %s}
            %s
        """,
        web,
        abandons ? "Abandon" : "Delete",
        stagesOf(web));
  }

  /** It has no bundle until one is applied. */
  ObjectNode shopPlacement() {
    return fleetObject(
        "ClusterResourcePlacement",
        "",
        shop,
        """
        spec:
          strategy:
            rollingUpdate: {maxUnavailable: 1, maxSurge: 1}
            applyStrategy: {whenToTakeOver: Always}
            %s
        """,
        stagesOf(shop));
  }

  private String stagesOf(String placement) {
    return placement.equals(staged) ? "stagedUpdateStrategyName: " + staged : "";
  }

  ObjectNode stages() {
    return fleetObject(
        "ClusterStagedUpdateStrategy",
        "",
        staged,
        """
        spec:
          stages:
          - name: canary
            labelSelector: {matchLabels: {kubernetes-fleet.io/member-name: %s}}
            afterStageTasks: [{type: Approval}]
          - {name: rest, labelSelector: {}}
        """,
        Approvals.CANARY);
  }

  /** Each call asks for other members. */
  ObjectNode rovingPlacement() {
    return fleetObject(
        "ClusterResourcePlacement",
        "",
        roving,
        """
        spec:
          resourceSelectors: [{group: "", version: v1, kind: Namespace, name: %s}]
          policy: {placementType: %s}
          strategy:
            rollingUpdate: {maxUnavailable: 1, maxSurge: %d}
            applyStrategy: {whenToTakeOver: Always}
            deleteStrategy: {cascade: %s}
        """,
        roving,
        picksFreely
            ? "PickN, numberOfClusters: " + dice.between(1, 3)
            : "PickFixed, clusterNames: " + dice.shuffled(MEMBERS).subList(0, rovers),
        2 - rovers,
        cascades);
  }

  ObjectNode definitionsPlacement() {
    return fleetObject(
        "ClusterResourcePlacement",
        "",
        team,
        """
        spec:
          resourceSelectors:
          - {group: "", version: v1, kind: Namespace, name: %s, selectionScope: NamespaceOnly}
          - {group: apiextensions.k8s.io, version: v1, kind: CustomResourceDefinition, name: gadgets.%s}
          strategy: {applyStrategy: {whenToTakeOver: Always}}
        """,
        team,
        group);
  }

  ObjectNode teamPlacement() {
    return fleetObject(
        "ResourcePlacement",
        team,
        "content",
        """
        spec:
          resourceSelectors:
          - {group: "", version: v1, kind: ConfigMap, labelSelector: {matchLabels: {shared: "yes"}}}
          - {group: %s, version: v1, kind: Gadget}
          strategy: {rollingUpdate: {maxUnavailable: 100%%}}
        """,
        group);
  }

  /** Changes the Deployment of {@code web} on the members that are labelled as canaries. */
  private ObjectNode canaryOverride() {
    return fleetObject(
        "ResourceOverride",
        web,
        "canary",
        """
        spec:
          resourceSelectors: [{group: apps, version: v1, kind: Deployment, name: app}]
          policy:
            overrideRules:
            - clusterSelector: {clusterSelectorTerms: [{labelSelector: {matchLabels: {canary: "true"}}}]}
              jsonPatchOverrides: [{op: add, path: /spec/template/metadata/labels/track, value: canary}]
        """);
  }

  /** One of four overrides of {@code web}. Each call gives it another value or member. */
  ObjectNode override() {
    String patch = "jsonPatchOverrides: [{op: %s, path: %s, value: '%s-${MEMBER-CLUSTER-NAME}'}]";
    String configMap = "resourceSelectors: [{group: '', version: v1, kind: ConfigMap, name: %s}]";
    return switch (dice.between(0, 3)) {
      case 0 ->
          override(
              web,
              "value",
              configMap.formatted("a"),
              patch.formatted("replace", "/data/value", dice.value()));
      case 1 -> override(web, "withhold", configMap.formatted("b"), "overrideType: Delete");
      case 2 ->
          override(
              web,
              "image",
              "resourceSelectors: [{group: apps, version: v1, kind: Deployment, name: app}]",
              patch.formatted(
                  "replace", "/spec/template/spec/containers/0/image", "app:" + dice.value()));
      default ->
          override(
              "",
              web,
              "clusterResourceSelectors: [{group: '', version: v1, kind: Namespace, name: %s}]"
                  .formatted(web),
              patch.formatted("add", "/metadata/labels/site", dice.value()));
    };
  }

  private ObjectNode override(String namespace, String name, String selectors, String rule) {
    return fleetObject(
        namespace.isEmpty() ? "ClusterResourceOverride" : "ResourceOverride",
        namespace,
        name,
        """
        spec:
          %s
          policy:
            overrideRules:
            - clusterSelector: {clusterSelectorTerms: [%s]}
              %s
        """,
        selectors,
        dice.oneIn(2)
            ? ""
            : "{labelSelector: {matchLabels: {kubernetes-fleet.io/member-name: %s}}}"
                .formatted(dice.member()),
        rule);
  }

  @FormatMethod
  private static ObjectNode fleetObject(
      String kind, String namespace, String name, @FormatString String body, Object... values) {
    return object("fleet.lull.dev/v1", kind, namespace, name, body, values);
  }

  @FormatMethod
  private static ObjectNode object(
      String apiVersion,
      String kind,
      String namespace,
      String name,
      @FormatString String body,
      Object... values) {
    return (ObjectNode)
        YAML.readTree(
            "apiVersion: %s\nkind: %s\nmetadata: {namespace: '%s', name: %s, labels: {shared: 'yes'}}\n%s"
                .formatted(apiVersion, kind, namespace, name, String.format(body, values)));
  }

  /** Such as {@code ConfigMap shop/prices}. */
  static String nameOf(ObjectNode object) {
    String namespace = object.at("/metadata/namespace").asString();
    return object.path("kind").asString()
        + " "
        + (namespace.isEmpty() ? "" : namespace + "/")
        + object.at("/metadata/name").asString();
  }

  @Override
  public String toString() {
    return "abandons %s, cascades %s, picks freely %s, surge %d, stages for %s"
        .formatted(abandons, cascades, picksFreely, 2 - rovers, staged);
  }
}
