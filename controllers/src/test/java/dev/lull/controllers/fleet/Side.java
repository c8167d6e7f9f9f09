package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ConditionStatus;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The hub or a member, as one test sees it. Namespaced objects are in the test's namespace, and
 * {@code $NS} in a manifest stands for its name.
 */
record Side(String name, TestCluster cluster, String namespace) {
  static final String OWNER = "/metadata/annotations/fleet.lull.dev~1owner";
  static final String ORIGIN = "/metadata/annotations/fleet.lull.dev~1origin";
  static final String IMAGE = "/spec/template/spec/containers/0/image";
  static final String VALUE = "/data/value";

  private static final Map<String, List<String>> KINDS =
      Map.of(
          "apps/v1", List.of("Deployment", "StatefulSet"),
          "batch/v1", List.of("Job"),
          "autoscaling/v1", List.of("HorizontalPodAutoscaler"),
          "rbac.authorization.k8s.io/v1", List.of("Role", "RoleBinding", "ClusterRole"),
          "apiextensions.k8s.io/v1", List.of("CustomResourceDefinition"),
          "fleet.lull.dev/v1",
              List.of(
                  "MemberCluster",
                  "ClusterResourcePlacement",
                  "ResourcePlacement",
                  "ClusterResourcePlacementStatus",
                  "ClusterResourceOverride",
                  "ResourceOverride",
                  "ClusterStagedUpdateStrategy",
                  "StagedUpdateStrategy",
                  "ClusterStagedUpdateRun",
                  "StagedUpdateRun",
                  "ClusterApprovalRequest",
                  "ApprovalRequest",
                  "ClusterResourcePlacementEviction",
                  "ClusterResourcePlacementDisruptionBudget"));

  String apiVersion(String kind) {
    return KINDS.entrySet().stream()
        .filter(entry -> entry.getValue().contains(kind))
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(kind.equals("Widget") ? widgetGroup() + "/v1" : "v1");
  }

  /** Each test has its own custom kind. */
  String widgetGroup() {
    return namespace + ".example.com";
  }

  Side in(String otherNamespace) {
    return new Side(name, cluster, otherNamespace);
  }

  Admin admin() {
    return cluster.admin();
  }

  /** Lull's requests from now on. */
  AuditLog mark() {
    AuditLog log = cluster.audit().mark();
    // A scenario that was written for push mode does not expect the way by which work travels.
    return Testbed.SERVING.equals("push")
        ? log
        : log.where(it -> !it.uri().matches(".*\\.(work-\\d+|report|heartbeat)\\b.*"));
  }

  String path(String kind, String object) {
    return admin().path(apiVersion(kind), kind, namespace, object);
  }

  void apply(String yaml) {
    admin().apply(namespace, yaml.replace("$NS", namespace));
  }

  /** Applies an object, given its fields beside the kind and the name. */
  void apply(String kind, String object, String fields) {
    apply(
        "apiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s"
            .formatted(apiVersion(kind), kind, object, fields));
  }

  /** Makes a claim that the object owns by way of a ConfigMap. */
  void giveAClaimTo(String kind, String object) {
    apply(ownedBy(kind, object, "ConfigMap", "data: {}"));
    apply(
        ownedBy(
            "ConfigMap",
            "data",
            "PersistentVolumeClaim",
            "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"));
  }

  private String ownedBy(String ownerKind, String owner, String kind, String fields) {
    return """
        {apiVersion: v1, kind: %s, %s, metadata: {name: data,
          ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s}]}}
        """
        .formatted(
            kind,
            fields,
            apiVersion(ownerKind),
            ownerKind,
            owner,
            text(ownerKind, owner, "/metadata/uid"));
  }

  void createNamespace() {
    apply("Namespace", namespace, "");
  }

  void putConfig(String object, String value) {
    apply("ConfigMap", object, "data: {value: '" + value + "'}");
  }

  void patch(String kind, String object, String patch) {
    admin().patch(path(kind, object), patch.replace("$NS", namespace));
  }

  void delete(String kind, String object) {
    admin().delete(path(kind, object));
  }

  Optional<ObjectNode> find(String kind, String object) {
    return admin().find(path(kind, object));
  }

  ObjectNode get(String kind, String object) {
    return admin().get(path(kind, object));
  }

  List<ObjectNode> list(String kind) {
    return admin().list(path(kind, ""));
  }

  boolean has(String kind, String object) {
    return find(kind, object).isPresent();
  }

  /** The value at a JSON pointer; empty if it or the object is absent. */
  String text(String kind, String object, String pointer) {
    return find(kind, object)
        .map(found -> found.at(pointer))
        .orElse(MissingNode.getInstance())
        .asString("");
  }

  String config(String object) {
    return text("ConfigMap", object, VALUE);
  }

  void awaitText(String kind, String object, String pointer, String expected) {
    eventually(
        () ->
            assertThat(text(kind, object, pointer))
                .as("%s of %s %s on %s", pointer, kind, object, name)
                .isEqualTo(expected));
  }

  void awaitConfig(String object, String expected) {
    awaitText("ConfigMap", object, VALUE, expected);
  }

  void awaitPresent(String kind, String object) {
    awaitText(kind, object, "/metadata/name", object);
  }

  void awaitAbsent(String kind, String object) {
    awaitText(kind, object, "/metadata/name", "");
  }

  /** Waits until an object's condition of this type has this status, and says this. */
  void awaitCondition(String kind, String object, String type, String status, String inMessage) {
    eventually(
        () -> {
          ConditionStatus stored =
              Json.MAPPER.treeToValue(
                  get(kind, object).withObjectProperty("status"), ConditionStatus.class);
          Condition condition = Placed.condition(stored.conditions(), type);
          assertThat(condition.status()).as(condition.toString()).isEqualTo(status);
          assertThat(condition.message()).contains(inMessage);
        });
  }

  /** Waits until it is there, is not being deleted, and has no label or annotation of Lull's. */
  void awaitReleased(String kind, String object) {
    eventually(
        () -> {
          ObjectNode live = get(kind, object);
          assertThat(live.at("/metadata/deletionTimestamp").isMissingNode()).isTrue();
          assertThat(
                  Stream.of("labels", "annotations")
                      .flatMap(map -> live.path("metadata").path(map).propertyNames().stream()))
              .as("marks of %s %s on %s", kind, object, name)
              .noneMatch(key -> key.contains("lull.dev/"));
        });
  }

  /** Removes the marked objects that later tests would find as orphans. */
  void removeLeftovers() {
    if (!text("Namespace", namespace, "/metadata/labels/fleet.lull.dev~1hub").isEmpty()) {
      patch("Namespace", namespace, "metadata: {labels: null}");
      delete("ConfigMap", "");
    }
  }

  /** Does what the controller of a Deployment or StatefulSet would once all its Pods run. */
  void makeAvailable(String kind, String object) {
    awaitPresent(kind, object);
    ObjectNode live = get(kind, object);
    admin()
        .patchStatus(
            path(kind, object),
            ("{observedGeneration: %s, replicas: %2$s, updatedReplicas: %2$s,"
                    + " readyReplicas: %2$s, availableReplicas: %2$s}")
                .formatted(live.at("/metadata/generation"), live.at("/spec/replicas")));
  }

  void completeJob(String object) {
    awaitPresent("Job", object);
    admin()
        .patchStatus(
            path("Job", object),
            """
            startTime: "2026-01-01T00:00:00Z"
            completionTime: "2026-01-01T00:01:00Z"
            succeeded: 1
            conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]
            """);
  }

  @Override
  public String toString() {
    return name;
  }
}
