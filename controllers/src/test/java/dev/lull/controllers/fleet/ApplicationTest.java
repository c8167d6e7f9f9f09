package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Request;
import dev.lull.testkit.contract.SharedOutBackends;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A whole application, with every sort of object that a cluster fills in for itself. */
@Tag(SharedOutBackends.ALWAYS_BOTH)
class ApplicationTest extends FleetScenario {
  private static final String OTHER_OBJECTS =
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: web}
      rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: web}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: web}
      subjects: [{kind: ServiceAccount, name: web}]
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
      ---
      apiVersion: $NS.example.com/v1
      kind: Widget
      metadata: {name: exact}
      spec: {whole: 9007199254740993, part: 0.1, text: "007", "no": false, none: [], empty: {}}
      """;

  @Test
  void landsInOrderOnMembersWithOtherServiceRangesAndThenCausesNoWrite() {
    byte[] noise = new byte[900_000];
    new Random(1).nextBytes(noise);
    String large = Base64.getEncoder().encodeToString(noise);
    defineWidgets(hub, "v1");
    hub.apply(OTHER_OBJECTS);
    hub.apply("Deployment", "web", workload("web:1", 2));
    hub.apply("StatefulSet", "db", workload("db:1", 1));
    hub.apply("Job", "once", job("ttlSecondsAfterFinished: 60"));
    hub.apply("Secret", "large", "data: {value: '" + large + "'}");
    Map.of(
            "inside", "type: ClusterIP",
            "headless", "clusterIP: None",
            "on-nodes", "type: NodePort",
            "balanced", "type: LoadBalancer, externalTrafficPolicy: Local",
            "outside", "type: ExternalName, externalName: example.com")
        .forEach(
            (name, spec) ->
                hub.apply("Service", name, "spec: {ports: [{port: 80}], " + spec + "}"));
    AuditLog log = east.mark();

    Placed placed =
        placement(
            "ClusterResourcePlacement",
            namespace,
            selectors() + ", " + selector("CustomResourceDefinition", "name: " + widgets()),
            ON_EAST_AND_WEST);
    placed.awaitCondition("Applied", "Applied", "");
    placed.awaitCondition("Ready", "NotAvailableYet", "");
    for (Side member : List.of(east, west)) {
      member.makeAvailable("Deployment", "web");
      member.makeAvailable("StatefulSet", "db");
      member.completeJob("once");
      member
          .admin()
          .patchStatus(
              member.path("Service", "balanced"), "loadBalancer: {ingress: [{hostname: a}]}");
    }
    hub.cluster().kubectl("wait", "--for=condition=Ready", "--timeout=90s", "crp/" + namespace);

    assertThat(log.writes().stream().map(Request::resource).distinct())
        .containsSubsequence("namespaces", "secrets", "roles", "rolebindings")
        .containsSubsequence("namespaces", "customresourcedefinitions", "roles")
        .containsSubsequence("rolebindings", "services", "widgets")
        .containsSubsequence("rolebindings", "deployments", "widgets");
    assertThat(log.writes()).allMatch(write -> write.code() < 300 || write.code() == 429);
    assertThat(placed.eventReasons()).containsExactly("Scheduled");
    assertThat(east.text("Secret", "large", Side.VALUE).equals(large)).isTrue();
    assertThat(east.get("Widget", "exact").path("spec"))
        .isEqualTo(hub.get("Widget", "exact").path("spec"));
    assertThat(east.text("Service", "inside", "/spec/clusterIP"))
        .isNotEmpty()
        .isNotEqualTo(hub.text("Service", "inside", "/spec/clusterIP"));
    assertThat(east.text("Service", "headless", "/spec/clusterIP")).isEqualTo("None");
    assertThat(east.text("Deployment", "web", "/spec/replicas")).isEqualTo("2");
    assertThat(east.text("Job", "once", "/spec/ttlSecondsAfterFinished")).isEmpty();
    assertThat(east.get("Role", "web").at("/metadata/managedFields"))
        .extracting(entry -> entry.path("manager").asString())
        .containsExactly("lull");
    assertQuiet();
    assertRestartWritesNothing();

    AuditLog removal = east.mark();
    placed.deleteAndWait();
    assertThat(removal.writes().stream().map(write -> write.verb() + " " + write.resource()))
        .containsSubsequence(
            "delete widgets",
            "patch customresourcedefinitions",
            "delete services",
            "delete rolebindings",
            "delete roles",
            "patch namespaces");
    east.awaitReleased("PersistentVolumeClaim", "data");
    east.awaitReleased("CustomResourceDefinition", widgets());
  }
}
