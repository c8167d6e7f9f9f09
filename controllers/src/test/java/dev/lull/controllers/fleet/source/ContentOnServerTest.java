package dev.lull.controllers.fleet.source;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.api.Manifests.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.controllers.fleet.kinds.IgnoredFields;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Reply;
import dev.lull.testkit.SharedCluster;
import dev.lull.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds what these functions assume of Kubernetes against a real API server. */
class ContentOnServerTest {
  private static final String POD =
      "metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}";
  private static final String WORKLOAD =
      "selector: {matchLabels: {app: a}}, template: {" + POD + "}";

  private final Admin admin;
  private final String hub;
  private final String member;

  ContentOnServerTest(@SharedCluster TestCluster cluster) {
    admin = cluster.admin();
    hub = admin.newNamespace();
    member = admin.newNamespace();
  }

  /** Creates an object in one namespace, and cleans it for the other. */
  private ObjectNode viaHub(String kind, String spec) {
    ObjectNode object = object(kind + " a", "spec: {" + spec + "}");
    String collection =
        admin.path(object.get("apiVersion").asString(), object.get("kind").asString(), hub, "");
    ObjectNode clean = Cleaning.clean(admin.create(collection, object.toString()));
    clean.withObjectProperty("metadata").put("namespace", member);
    return clean;
  }

  private ObjectNode applyAs(String manager, ObjectNode object) {
    Reply reply =
        admin.request(
            "PATCH",
            admin.path(object) + "?force=true&fieldManager=" + manager,
            Map.of("Content-Type", "application/apply-patch+yaml"),
            object.toString());
    assertThat(reply.code()).as(reply.body()).isBetween(200, 201);
    return reply.json();
  }

  private void assertArrivesWithoutDifference(ObjectNode wanted) {
    ObjectNode created = applyAs("fleet", wanted);
    ObjectNode cached = applyAs("fleet", wanted);
    assertThat(cached.get("spec")).isEqualTo(created.get("spec"));
    cached.withObjectProperty("metadata").remove("managedFields");

    assertThat(
            Differences.between(wanted, cached, ApplyStrategy.Comparison.FullComparison, List.of())
                .first())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "v1 Service | ports: [{port: 80}]",
        "v1 Service | clusterIP: None",
        "v1 Service | type: ExternalName, externalName: localhost",
        "v1 Service | type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]",
        "v1 PersistentVolumeClaim | accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}",
        "batch/v1 Job | template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}",
        "apps/v1 DaemonSet | " + WORKLOAD,
        "apps/v1 StatefulSet | volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes:"
            + " [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}], "
            + WORKLOAD
      })
  void aCleanedObjectCanBeAppliedAgainAndAgainAndNeverDiffers(String kind, String spec) {
    assertArrivesWithoutDifference(viaHub(kind, spec));
  }

  @Test
  void chosenAddressesAndPortsStay() {
    ObjectNode allocated =
        admin.apply(
            object("v1 Service " + hub + "/b", "spec: {type: NodePort, ports: [{port: 80}]}"));
    admin.delete(admin.path(allocated));
    String ip = allocated.at("/spec/clusterIP").asString();
    int port = allocated.at("/spec/ports/0/nodePort").asInt();

    JsonNode spec =
        viaHub(
                "v1 Service",
                "type: NodePort, ipFamilyPolicy: PreferDualStack, clusterIP: %s, ".formatted(ip)
                    + "ports: [{name: a, port: 1, nodePort: %s}, {name: b, port: 2}]"
                        .formatted(port))
            .get("spec");

    assertThat(spec.path("clusterIP").asString()).isEqualTo(ip);
    assertThat(spec.findValues("nodePort")).extracting(JsonNode::asInt).containsExactly(port);
    assertThat(spec.propertyNames())
        .contains("ipFamilyPolicy")
        .doesNotContain("clusterIPs", "ipFamilies");
  }

  @Test
  void aHeadlessServiceStaysHeadless() {
    assertThat(viaHub("v1 Service", "clusterIP: None").at("/spec/clusterIP").asString())
        .isEqualTo("None");
  }

  @Test
  void whatTheServerDefaultsOrNormalisesInAnOverrideIsNoDifference() {
    ObjectNode wanted = viaHub("apps/v1 Deployment", WORKLOAD);
    ((ObjectNode) wanted.at("/spec/template/spec"))
        .put("hostNetwork", false)
        .putObject("nodeSelector");
    wanted
        .withArray("/spec/template/spec/containers")
        .add(
            tree(
                """
                name: sidecar
                image: b
                args: []
                ports: [{containerPort: 80}]
                env: [{name: A, value: ""}, {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
                readinessProbe: {httpGet: {port: 80, path: /up}}
                resources: {limits: {cpu: 0.5, memory: 1024Mi}, requests: {cpu: 100m}}
                """));

    assertArrivesWithoutDifference(wanted);
  }

  @Test
  void handingFieldsOverDoesNotResetThem() {
    ObjectNode wanted = viaHub("apps/v1 Deployment", "replicas: 3, " + WORKLOAD);
    List<String> paths = List.of("/spec/replicas", "/spec/template/spec/containers/0/image");
    ObjectNode live = applyAs("fleet", wanted);

    applyAs("handed-over", IgnoredFields.handOver(wanted, live, paths).orElseThrow());
    ObjectNode after = applyAs("fleet", IgnoredFields.intent(wanted, live, paths));
    assertThat(after.get("spec")).isEqualTo(live.get("spec"));

    live = admin.patch(admin.path(wanted), "spec: {replicas: 7}");
    after = applyAs("fleet", IgnoredFields.intent(wanted, live, paths));
    assertThat(after.at("/spec/replicas").asInt()).isEqualTo(7);
  }

  @Test
  void anIgnoredKeyOfAnAtomicMapSurvivesAnApply() {
    ObjectNode wanted = viaHub("v1 Service", "selector: {app: a}, ports: [{port: 80}]");
    applyAs("fleet", wanted);
    ObjectNode live = admin.patch(admin.path(wanted), "spec: {selector: {app: b, track: blue}}");

    ObjectNode after =
        applyAs("fleet", IgnoredFields.intent(wanted, live, List.of("/spec/selector/track")));

    assertThat(after.at("/spec/selector")).isEqualTo(tree("{app: a, track: blue}"));
  }
}
