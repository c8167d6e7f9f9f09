package dev.lull.controllers.fleet.api;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.model.Json;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Reply;
import dev.lull.testkit.SharedCluster;
import dev.lull.testkit.TestCluster;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class FleetCrdsTest {
  private static final String CRP = "ClusterResourcePlacement";
  private static final String SHOP = "{group: '', version: v1, kind: Namespace, name: shop}";
  private static final String WEB = "{group: apps, version: v1, kind: Deployment, name: web}";
  private static final String MIRROR =
      "reportBackStrategy: {type: Mirror, destination: OriginalResource}";
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  private static TestCluster cluster;
  private static Admin admin;

  @BeforeAll
  static void install(@SharedCluster TestCluster shared) {
    cluster = shared;
    admin = shared.admin();
    FleetCrds.all().forEach(admin::apply);
  }

  /** A dry run, with the strict field validation that kubectl asks for. */
  private static Reply submit(ObjectNode object) {
    String path = admin.path("fleet.lull.dev/v1", object.path("kind").asString(), "default", "");
    return admin.request(
        "POST",
        path + "?dryRun=All&fieldValidation=Strict",
        Map.of("Content-Type", "application/json"),
        object.toString());
  }

  private static ObjectNode fleet(String kind, String spec) {
    return object("fleet.lull.dev/v1 " + kind + " schema-test", "spec: {" + spec + "}");
  }

  private static ObjectNode selecting(String selectors) {
    return fleet(CRP, "resourceSelectors: [" + selectors + "]");
  }

  private static ObjectNode placing(String fields) {
    return fleet(CRP, "resourceSelectors: [" + SHOP + "], " + fields);
  }

  private static ObjectNode policy(String fields) {
    return placing("policy: {" + fields + "}");
  }

  private static ObjectNode pickN(String fields) {
    return policy("placementType: PickN, numberOfClusters: 2, " + fields);
  }

  private static ObjectNode pickFixed(String fields) {
    return policy("placementType: PickFixed, clusterNames: [east], " + fields);
  }

  private static ObjectNode requiring(String term) {
    return policy(
        "affinity: {clusterAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
            + ("{clusterSelectorTerms: [" + term + "]}}}"));
  }

  private static ObjectNode comparing(String values) {
    return requiring(
        "{propertySelector: {matchExpressions: [{name: cpu, operator: Gt, values: %s}]}}"
            .formatted(values));
  }

  private static String preferring(int weight) {
    return "affinity: {clusterAffinity: {%s: [{weight: %s, preference: {propertySorter: {name: cpu}}}]}}"
        .formatted(PREFERRED, weight);
  }

  private static ObjectNode strategy(String fields) {
    return placing("strategy: {" + fields + "}");
  }

  private static ObjectNode stages(String stages) {
    return fleet("ClusterStagedUpdateStrategy", "stages: [" + stages + "]");
  }

  private static ObjectNode overriding(String target, String rule) {
    return fleet(
        "ResourceOverride",
        "resourceSelectors: [%s], policy: {overrideRules: [%s]}".formatted(target, rule));
  }

  private static ObjectNode patching(String path) {
    return overriding(
        WEB, "{jsonPatchOverrides: [{op: add, path: '%s', value: x}]}".formatted(path));
  }

  private static ObjectNode clusterOverride(String placement) {
    return fleet(
        "ClusterResourceOverride",
        "placement: %s, clusterResourceSelectors: [%s], ".formatted(placement, SHOP)
            + "policy: {overrideRules: [{overrideType: Delete, clusterSelector: {}}]}");
  }

  private static ObjectNode member(String fields) {
    return fleet("MemberCluster", "kubeconfigSecret: {name: east}, " + fields);
  }

  static Stream<Arguments> refused() {
    String inner = "{version: v1, kind: Namespace, selectionScope: NamespaceWithResourceSelectors";
    return Stream.of(
        arguments("at least 1", selecting("")),
        arguments("at most 100", selecting((SHOP + ",").repeat(101))),
        arguments(
            "not both", selecting("{version: v1, kind: Namespace, name: a, labelSelector: {}}")),
        arguments("version", selecting("{version: apps/v1, kind: Deployment}")),
        arguments(
            "only for the kind Namespace",
            selecting("{version: v1, kind: Secret, selectionScope: NamespaceOnly}")),
        arguments("needs the Namespace's name", selecting(inner + "}")),
        arguments("exactly one Namespace", selecting(inner + ", name: a}, " + SHOP)),
        arguments(
            "cannot select Namespaces",
            fleet("ResourcePlacement", "resourceSelectors: [" + SHOP + "]")),
        arguments("needs resourceSelectors", fleet("ResourcePlacement", "")),
        arguments(
            "takes no bundle",
            fleet(
                "ResourcePlacement",
                "resourceSelectors: [%s], bundle: {id: %s}".formatted(WEB, "a".repeat(32)))),
        arguments(
            "either a name or",
            overriding("{version: v1, kind: Secret}", "{overrideType: Delete}")),
        arguments(
            "takes no other",
            overriding(
                "{version: v1, kind: Secret, name: a, namespace: b}", "{overrideType: Delete}")),
        arguments("PickFixed needs clusterNames", policy("placementType: PickFixed")),
        arguments("PickFixed needs clusterNames", policy("clusterNames: [east]")),
        arguments("Duplicate", policy("placementType: PickFixed, clusterNames: [a, a]")),
        arguments("PickN needs numberOfClusters", policy("placementType: PickN")),
        arguments("PickN needs numberOfClusters", policy("numberOfClusters: 2")),
        arguments("takes no affinity", pickFixed("affinity: {}")),
        arguments("takes no tolerations", pickFixed("tolerations: [{operator: Exists}]")),
        arguments("only PickN", policy("topologySpreadConstraints: [{topologyKey: zone}]")),
        arguments("only PickN", policy(preferring(1))),
        arguments("weight", pickN(preferring(101))),
        arguments("maxSkew", pickN("topologySpreadConstraints: [{topologyKey: a, maxSkew: 0}]")),
        arguments("takes no value", policy("tolerations: [{key: a, operator: Exists, value: b}]")),
        arguments("without a key", policy("tolerations: [{value: b}]")),
        arguments(
            "need values",
            requiring("{labelSelector: {matchExpressions: [{key: a, operator: In}]}}")),
        arguments("propertySorter", requiring("{propertySorter: {name: cpu}}")),
        arguments("at most 1", comparing("['1', '2']")),
        arguments("should match", comparing("[lots]")),
        arguments("each update run names", strategy("type: External, stagedUpdateStrategyName: a")),
        arguments("only PickN can fail over", placing("failover: {}")),
        arguments("not both", placing("replicaSplit: {weights: [], capacityProperty: cpu}")),
        arguments("Duplicate", stages("{name: a}, {name: a}")),
        arguments("needs a waitTime", stages("{name: a, afterStageTasks: [{type: TimedWait}]}")),
        arguments(
            "should match",
            stages("{name: a, afterStageTasks: [{type: TimedWait, waitTime: 1d}]}")),
        arguments(
            "only an Approval",
            stages("{name: a, beforeStageTasks: [{type: TimedWait, waitTime: 1s}]}")),
        arguments("maxConcurrency", stages("{name: a, maxConcurrency: 0}")),
        arguments(
            "not both",
            fleet(
                "ClusterResourcePlacementDisruptionBudget", "minAvailable: 1, maxUnavailable: 1")),
        arguments("needs a destination", strategy("reportBackStrategy: {type: Mirror}")),
        arguments("picks one member", strategy(MIRROR)),
        arguments(
            "picks one member",
            placing(
                "policy: {placementType: PickN, numberOfClusters: 2}, strategy: {" + MIRROR + "}")),
        arguments(
            "one Namespace selector", fleet(CRP, "statusReportingScope: NamespaceAccessible")),
        arguments(
            "with a name",
            fleet(
                CRP,
                "statusReportingScope: NamespaceAccessible, resourceSelectors: [{version: v1, kind: Namespace}]")),
        arguments("maxSurge", strategy("rollingUpdate: {maxSurge: -1}")),
        arguments("maxUnavailable", strategy("rollingUpdate: {maxUnavailable: half}")),
        arguments(
            "only for the type ServerSideApply",
            strategy("applyStrategy: {serverSideApplyConfig: {force: true}}")),
        arguments(
            "should match", strategy("applyStrategy: {ignoreFields: [{kind: A, paths: [a.b]}]}")),
        arguments(
            "cannot be ignored",
            strategy("applyStrategy: {ignoreFields: [{kind: A, paths: [/metadata/name]}]}")),
        arguments("apiVersion, kind or status", patching("/kind")),
        arguments("apiVersion, kind or status", patching("/status/replicas")),
        arguments("only labels and annotations", patching("/metadata")),
        arguments("only labels and annotations", patching("/metadata/namespace")),
        arguments("Lull's marks", patching("/metadata/labels/fleet.lull.dev~1hub")),
        arguments("JSONPatch needs", overriding(WEB, "{clusterSelector: {}}")),
        arguments(
            "Delete takes none",
            overriding(
                WEB, "{overrideType: Delete, jsonPatchOverrides: [{op: remove, path: /a}]}")),
        arguments(
            "RBAC",
            overriding(
                "{group: rbac.authorization.k8s.io, version: v1, kind: Role, name: a}",
                "{overrideType: Delete}")),
        arguments("scope Cluster", clusterOverride("{name: a, scope: Namespaced}")),
        arguments("kubeconfigSecret", fleet("MemberCluster", "")),
        arguments("Pull takes none", member("mode: Pull")),
        arguments("PreferNoSchedule", member("taints: [{key: a, effect: PreferNoSchedule}]")),
        arguments("should match", member("properties: {cost: cheap}")));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("refused")
  void refusesAndSaysWhy(String cause, ObjectNode object) {
    Reply reply = submit(object);

    assertThat(reply.code()).as(reply.body()).isIn(400, 422);
    assertThat(reply.json().path("message").asString()).contains(cause);
  }

  static Stream<ObjectNode> accepted() {
    return Stream.of(
        fleet("MemberCluster", "mode: Pull"),
        selecting(SHOP),
        selecting(
            "{version: v1, kind: Namespace, name: a, selectionScope: NamespaceWithResourceSelectors},"
                + WEB),
        fleet("ResourcePlacement", "resourceSelectors: [" + WEB + "]"),
        pickFixed("tolerations: []"),
        pickN(preferring(-100) + ", topologySpreadConstraints: [{topologyKey: a.io/zone}]"),
        policy("tolerations: [{operator: Exists}, {key: gpu, value: 'true'}]"),
        strategy("type: External, autoRollback: true, progressDeadlineSeconds: 60"),
        placing(
            "policy: {placementType: PickN, numberOfClusters: 2}, failover: {}, replicaSplit: {}"),
        placing("policy: {placementType: PickN, numberOfClusters: 1}, strategy: {" + MIRROR + "}"),
        strategy("reportBackStrategy: {type: Mirror, destination: WorkAPI}"),
        placing("statusReportingScope: NamespaceAccessible"),
        comparing("[2]"),
        comparing("[1.5Gi]"),
        strategy("type: RollingUpdate, rollingUpdate: {maxUnavailable: 2, maxSurge: 100%}"),
        strategy("applyStrategy: {type: ServerSideApply, serverSideApplyConfig: {force: true}}"),
        strategy("applyStrategy: {ignoreFields: [{kind: A, paths: [/metadata/labels/a~1b]}]}"),
        patching("/metadata/labels/example.com~1tier"),
        patching("/statusPage"),
        overriding(WEB, "{jsonPatchOverrides: [{op: add, path: /a, value: {b: [1, 2.5, true]}}]}"),
        clusterOverride("{name: a}"),
        member("taints: [{key: gpu}], properties: {example.com/cost: '0.02', racks: 3}"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("accepted")
  void aManifestReadsTheSameFromAFileAsFromTheServer(ObjectNode object) {
    Reply reply = submit(object);

    assertThat(reply.code()).as(reply.body()).isEqualTo(201);
    assertThat(specOf(reply.json())).isEqualTo(specOf(object));
  }

  private static JsonNode specOf(ObjectNode object) {
    Class<?> type = recordOf(object.path("kind").asString());
    return Json.MAPPER.valueToTree(Json.MAPPER.treeToValue(object, type)).path("spec");
  }

  private static Class<?> recordOf(String kind) {
    return Stream.of(
            MemberCluster.class,
            ClusterResourcePlacement.class,
            ResourcePlacement.class,
            ClusterResourceOverride.class,
            ResourceOverride.class)
        .filter(type -> type.getSimpleName().equals(kind))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void placementTypeIsImmutableEvenByDroppingThePolicy() {
    String path = admin.path(admin.apply(pickFixed("")));
    try {
      admin.patch(path, "spec: {policy: {clusterNames: [west]}}");

      assertThatThrownBy(() -> admin.patch(path, "spec: {policy: null}"))
          .hasMessageContaining("placementType is immutable");
    } finally {
      admin.delete(path);
    }
  }

  @Test
  void kubectlKnowsTheShortNamesAndPrintsTheColumns() {
    String path = admin.path(admin.apply(member("")));
    try {
      admin.patchStatus(
          path,
          """
          conditions: [{type: Ready, status: "True", reason: Connected}]
          kubernetesVersion: v1.34.3
          properties: {kubernetes-fleet.io/node-count: "7"}
          """);

      assertThat(cluster.kubectl("get", "member,crp,rp,cro,ro"))
          .containsPattern("schema-test +True +Connected +Push +v1.34.3 +7 ");
    } finally {
      admin.delete(path);
    }
  }

  @Test
  void everyFieldIsDescribed() {
    for (ObjectNode crd : FleetCrds.all()) {
      assertDescribed(crd.at("/metadata/name").asString(), schemaOf(crd));
    }
  }

  private static void assertDescribed(String path, JsonNode schema) {
    assertThat(schema.path("description").asString("")).as(path).endsWith(".");
    fieldsOf(schema).forEachEntry((field, child) -> assertDescribed(path + "." + field, child));
  }

  @Test
  void theSchemaHasEveryFieldOfTheStatusRecords() {
    List<ObjectNode> crds = FleetCrds.all();

    assertCovers(schemaOf(crds.get(0)).at("/properties/status"), MemberStatus.class);
    assertCovers(schemaOf(crds.get(1)).at("/properties/status"), PlacementStatus.class);
    assertCovers(schemaOf(crds.get(3)).at("/properties/status"), OverrideStatus.class);
    assertCovers(schemaOf(crds.get(9)).at("/properties/status"), UpdateRunStatus.class);
  }

  private static void assertCovers(JsonNode schema, Type type) {
    if (type instanceof ParameterizedType generic && generic.getRawType() == List.class) {
      assertCovers(schema, generic.getActualTypeArguments()[0]);
    } else if (type instanceof Class<?> record
        && record.isRecord()
        && record != CountOrPercent.class) {
      for (RecordComponent field : record.getRecordComponents()) {
        assertThat(fieldsOf(schema).propertyNames()).as(record.getName()).contains(field.getName());
        assertCovers(fieldsOf(schema).path(field.getName()), field.getGenericType());
      }
    }
  }

  private static JsonNode schemaOf(ObjectNode crd) {
    return crd.at("/spec/versions/0/schema/openAPIV3Schema");
  }

  private static JsonNode fieldsOf(JsonNode schema) {
    return (schema.has("items") ? schema.path("items") : schema).path("properties");
  }
}
