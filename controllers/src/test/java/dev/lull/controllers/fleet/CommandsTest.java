package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Cluster;
import dev.lull.Manager;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.plan.Plan;
import dev.lull.testkit.AuditLog;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What commands do with a manager that runs no controller. */
class CommandsTest extends FleetScenario {
  private final FleetSettings settings = new Agent.Settings().build();

  private Manager connect() {
    return Agent.builder(backend, hub.cluster().kubeconfig()).start();
  }

  private ObjectNode manifest(String kind, String spec) {
    String yaml =
        "{apiVersion: fleet.lull.dev/v1, kind: %s, metadata: {name: $NS, namespace: $NS}, spec: {%s}}"
            .formatted(kind, spec);
    return YAMLMapper.shared().readValue(yaml.replace("$NS", namespace), ObjectNode.class);
  }

  private Plan plan(ObjectNode manifest) throws InterruptedException {
    List<AuditLog> logs = markAll();
    List<Plan> plans;
    try (Manager manager = connect()) {
      plans = Fleet.plan(manager.cluster(), settings, List.of(manifest));
    }
    logs.forEach(AuditLog::assertNoWrites);
    assertThat(plans).hasSize(1);
    return plans.get(0);
  }

  private static List<String> changes(Plan plan) {
    return plan.members().stream()
        .flatMap(
            member ->
                member.changes().stream()
                    .map(
                        change ->
                            member.clusterName()
                                + " "
                                + change.action()
                                + " "
                                + change.object().name()))
        .toList();
  }

  /** Applies the manifest, and checks that each member gets the planned writes, in their order. */
  private void assertComesTrue(ObjectNode manifest, Plan plan) {
    List<AuditLog> logs = members.stream().map(Side::mark).toList();
    hub.admin().apply(manifest);
    List<String> planned =
        changes(plan).stream()
            .filter(change -> !change.contains("Refuse"))
            .map(
                change -> change.replace("Delete", "delete").replaceFirst(" [A-Z]\\w+ ", " patch "))
            .toList();
    Supplier<List<String>> written =
        () ->
            IntStream.range(0, members.size())
                .boxed()
                .flatMap(
                    index ->
                        logs.get(index).writes().stream()
                            .map(
                                write ->
                                    members.get(index) + " " + write.verb() + " " + write.name()))
                .toList();
    eventually(() -> assertThat(written.get()).isEqualTo(planned));
    awaitRest();
    assertThat(written.get()).isEqualTo(planned);
  }

  private ObjectNode placing(String spec) {
    ObjectNode placement =
        manifest(
            "ClusterResourcePlacement",
            "resourceSelectors: [" + selectors("ConfigMap") + "], " + spec);
    placement.withObjectProperty("metadata").remove("namespace");
    return placement;
  }

  @Test
  void aPlanWritesNothingAndAgreesWithWhatThenHappens() throws InterruptedException {
    east.createNamespace();
    east.putConfig("different", "member");
    hub.putConfig("different", "hub");
    hub.putConfig("new", "1");
    awaitRest();

    ObjectNode first = placing(ON_EAST + ", " + applying(""));
    Plan plan = plan(first);
    assertThat(changes(plan))
        .containsExactly("east Adopt " + namespace, "east Create new", "east Refuse different");
    assertThat(plan.members().get(0).changes().get(2).differences())
        .containsExactly(new Difference(Side.VALUE, "hub", "member"));
    assertComesTrue(first, plan);
    assertThat(changes(plan(first))).containsExactly("east Refuse different");

    ObjectNode override =
        manifest(
            "ResourceOverride",
            "resourceSelectors: [%s], policy: {overrideRules: [%s]}"
                .formatted(
                    selector("ConfigMap", "name: new"),
                    OverridingTest.rule("", OverridingTest.set(Side.VALUE, "2"))));
    plan = plan(override);
    assertThat(changes(plan)).containsExactly("east Update new", "east Refuse different");
    assertComesTrue(override, plan);

    ObjectNode moved = placing(ON_EAST.replace("east", "west") + ", " + applying(""));
    plan = plan(moved);
    assertThat(changes(plan))
        .contains("east Delete new", "east Release " + namespace, "west Create new");
    assertComesTrue(moved, plan);
  }

  @Test
  void aPlanListsWhatAnUpdateRemovesAndNotWhatTheMemberAdded() throws InterruptedException {
    String pods =
        "template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a, %s}]}}";
    String deployment = "spec: {selector: {matchLabels: {app: a}}, %s, " + pods + "}";
    hub.apply(
        "Deployment",
        "web",
        deployment.formatted(
            "replicas: 2",
            "args: [x], env: [{name: A, value: a}, {name: B}], resources: {limits: {cpu: 1}}"));
    ObjectNode placement = placing(ON_EAST);
    placement
        .withArray("/spec/resourceSelectors")
        .add(YAMLMapper.shared().readTree(selector("Deployment", "name: web")));
    hub.admin().apply(placement);
    east.awaitPresent("Deployment", "web");
    east.patch("Deployment", "web", "{metadata: {labels: {own: x}}, spec: {minReadySeconds: 3}}");
    placement.withObject("/spec").put("suspend", true);
    hub.admin().apply(placement);
    new Placed(hub, "ClusterResourcePlacement", namespace).await(any -> {});
    hub.apply("Deployment", "web", deployment.formatted("paused: false", "env: [{name: B}]"));
    awaitRest();

    String container = "/spec/template/spec/containers/0";
    assertThat(plan(placement).members().get(0).changes())
        .singleElement()
        .satisfies(
            change ->
                assertThat(change.differences())
                    .containsExactly(
                        new Difference("/spec/replicas", "1", "2"),
                        new Difference(container + "/args/0", null, "x"),
                        new Difference(
                            container + "/env/0", null, "{\"name\":\"A\",\"value\":\"a\"}"),
                        new Difference(container + "/resources/limits/cpu", null, "1")));
    hub.patch("ClusterResourcePlacement", namespace, "spec: {suspend: false}");
  }

  @Test
  void aPlanForeseesObjectsWhoseDefinitionThePlacementBrings() throws InterruptedException {
    defineWidgets(hub, "v1");
    hub.apply("Widget", "first", "");
    awaitRest();
    ObjectNode placement =
        manifest(
            "ClusterResourcePlacement",
            "resourceSelectors: [%s, %s], %s"
                .formatted(
                    selectors("Widget"),
                    selector("CustomResourceDefinition", "name: " + widgets()),
                    ON_EAST));

    assertThat(changes(plan(placement)))
        .containsExactly(
            "east Create " + namespace, "east Create " + widgets(), "east Create first");
  }

  @Test
  void aPlanSaysWhatItCannotPlan() throws InterruptedException {
    awaitRest();
    Plan plan =
        plan(
            manifest(
                "ResourcePlacement",
                "resourceSelectors: [" + selector("Secret", "name: absent") + "], " + ON_EAST));
    assertThat(plan.problems()).singleElement().asString().contains("not on the hub");
    assertThat(plan.members().get(0).problem()).contains("has placed the namespace");

    assertThatThrownBy(() -> plan(manifest("MemberCluster", "")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Only placements and overrides");
    assertThatThrownBy(() -> plan(placing("policy: {placementType: PickSome}")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("PickSome");
  }

  @Test
  @Tag("long")
  void aMemberThatHasLeftCanBeClearedOfWhatLullCreatedStepByStep() throws Exception {
    north.createNamespace();
    north.putConfig("adopted", "1");
    hub.putConfig("adopted", "1");
    hub.putConfig("created", "1");
    hub.putConfig("finalized", "1");
    place("", "ConfigMap").awaitReady();
    north.patch("ConfigMap", "finalized", "metadata: {finalizers: [example.com/operator]}");

    try (Manager manager = connect()) {
      assertThatThrownBy(() -> Fleet.openMember(manager.cluster(), settings, "nobody"))
          .hasMessage("No MemberCluster is named nobody");
      try (Cluster member = Fleet.openMember(manager.cluster(), settings, "north")) {
        testbed.leave("north");
        awaitRest();
        FutureTask<Integer> clearing =
            new FutureTask<>(
                () ->
                    Fleet.clearMember(
                        manager.cluster(), settings, member, MemberScope.ALL, /* delete= */ true));
        new Thread(clearing).start();
        eventually(
            () ->
                assertThat(north.text("ConfigMap", "finalized", "/metadata/deletionTimestamp"))
                    .isNotEmpty());
        awaitRest();
        assertThat(north.has("ConfigMap", "created")).isTrue();
        north.patch("ConfigMap", "finalized", "metadata: {finalizers: null}");
        assertThat(clearing.get()).isGreaterThanOrEqualTo(4);
      }
    }

    assertThat(north.has("ConfigMap", "created")).isFalse();
    north.awaitReleased("ConfigMap", "adopted");
    north.awaitReleased("Namespace", namespace);
    assertThat(east.config("created")).isEqualTo("1");
  }

  @Test
  @Tag("long")
  void leavingKeepsACustomResourceThatOwnsAClaim() throws InterruptedException {
    List.of(hub, north).forEach(side -> defineWidgets(side, "v1"));
    List.of("database", "plain").forEach(name -> hub.apply("Widget", name, ""));
    place("policy: {placementType: PickFixed, clusterNames: [north]}", "Widget").awaitReady();
    north.giveAClaimTo("Widget", "database");
    // The server takes this reference, although no namespace goes with it.
    north.patch(
        "Namespace",
        namespace,
        "metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: a}]}");

    try (Manager manager = connect();
        Cluster member = Fleet.openMember(manager.cluster(), settings, "north")) {
      testbed.leave("north");
      awaitRest();
      Fleet.clearMember(manager.cluster(), settings, member, MemberScope.ALL, /* delete= */ true);
    }

    assertThat(north.has("Widget", "plain")).isFalse();
    north.awaitReleased("Widget", "database");
  }

  @Test
  void aMemberIsNotCalledClearWhileAGroupThatTheHubPlacesFromIsDown() {
    String apiService = "/apis/apiregistration.k8s.io/v1/apiservices/v9.batch";
    north
        .admin()
        .apply(
            "",
            """
            apiVersion: apiregistration.k8s.io/v1
            kind: APIService
            metadata: {name: v9.batch}
            spec: {group: batch, version: v9, groupPriorityMinimum: 1, versionPriority: 1,
                   insecureSkipTLSVerify: true, service: {namespace: default, name: missing}}
            """);
    try (Manager manager = connect();
        Cluster member = Fleet.openMember(manager.cluster(), settings, "north")) {
      eventually(() -> assertThat(member.refreshApis().stale()).containsKey("batch/v9"));
      AuditLog log = north.mark();

      assertThatThrownBy(
              () ->
                  Fleet.clearMember(
                      manager.cluster(), settings, member, MemberScope.ALL, /* delete= */ true))
          .hasMessageStartingWith("Discovery of batch failed");
      log.assertNoWrites();
    } finally {
      north.admin().delete(apiService);
    }
  }
}
