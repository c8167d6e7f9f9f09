package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.lull.controllers.fleet.bundle.BundleWriter;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.sync.PlannedChange;
import dev.lull.model.ApiException;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Bundles and envelopes, whose objects never exist on the hub. */
class BundleTest extends BundleScenario {
  private static String config(String name, String value) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {tier: front}}, data: {value: '%s'}}"
        .formatted(name, value);
  }

  private String bundleId() {
    return hub.text(placed.kind(), namespace, "/spec/bundle/id");
  }

  /** Has the traits of published bundles: a Job that changes, an object in kube-system, a hook. */
  private String[] release(String image, String... more) {
    return Stream.concat(
            Stream.of(
                "{apiVersion: batch/v1, kind: Job, metadata: {name: setup}, "
                    + job("ttlSecondsAfterFinished: 0").replace("image: a", "image: " + image)
                    + "}",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: $NS, namespace: kube-system}, data: {value: "
                    + image
                    + "}}",
                "{apiVersion: batch/v1, kind: Job, metadata: {name: wipe, annotations: {helm.sh/hook: test}}, "
                    + job("")
                    + "}",
                "{apiVersion: v1, kind: Secret, metadata: {name: key, labels: null}, stringData: {a: b}}",
                "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}"),
            Stream.of(more))
        .toArray(String[]::new);
  }

  @Test
  void aBundleIsInstalledUpgradedAndRemovedWithoutWaitingOrTouchingTheHub()
      throws InterruptedException {
    restart(agent -> agent.settle = Duration.ofHours(1));
    hub.apply(placed.kind(), namespace, "spec: {" + ON_EAST + "}");
    placed.awaitCondition("Ready", "NothingSelected", "lull apply");
    defineWidgets(east, "v1");
    String widget = "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: dropped}}";

    apply(release("one", widget));
    east.completeJob("setup");
    placed.awaitReady();
    assertThat(east.has("Widget", "dropped")).isTrue();
    assertThat(east.has("Job", "wipe")).isFalse();
    assertThat(west.has("Service", "web") || hub.has("Service", "web")).isFalse();

    awaitRest();
    List<AuditLog> logs = markAll();
    assertThat(apply(release("one", widget)).written()).isFalse();
    awaitRest();
    logs.forEach(AuditLog::assertNoWrites);

    assertThat(apply(release("two"))).extracting("changed", "removed").containsExactly(2, 1);
    east.awaitText("Job", "setup", Side.IMAGE, "two");
    east.completeJob("setup");
    placed.awaitReady();
    assertThat(placed.status().revision()).isEqualTo(2);
    assertThat(east.in("kube-system").config(namespace)).isEqualTo("two");
    east.awaitAbsent("Widget", "dropped");

    placed.deleteAndWait();
    assertThat(east.in("kube-system").has("ConfigMap", namespace)).isFalse();
    assertThat(List.of("Job", "Secret", "Service")).allMatch(kind -> east.list(kind).isEmpty());
    eventually(() -> assertThat(bundleSecrets()).isEmpty());
  }

  @Test
  void nothingIsPrunedUntilTheMemberHasTakenWhatReplacesIt() throws InterruptedException {
    hub.apply(placed.kind(), namespace, "spec: {" + ON_EAST + "}");
    String service =
        "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: NodePort, ports: [{%s: 80, nodePort: 30017}]}}";
    apply(config("old", "1"), service.formatted("web", "port"));
    placed.awaitReady();

    apply(config("new", "1"), service.formatted("web", "prot"));
    placed.awaitMember(
        east,
        entry ->
            assertThat(entry.skippedPlacements())
                .extracting("reason", "message")
                .contains(
                    tuple(
                        "NotPrunedYet",
                        "It stays until Service " + namespace + "/web is applied")));
    awaitRest();
    assertThat(east.config("old")).isEqualTo("1");

    // The new Service can have the port only once the old one has gone.
    apply(config("new", "1"), service.formatted("renamed", "port"));
    placed.awaitReady();
    east.awaitAbsent("ConfigMap", "old");
    assertThat(east.has("Service", "web")).isFalse();

    // A hold that ends without a new revision leaves no trace in the status.
    east.apply(service.formatted("theirs", "port").replace("30017", "30018"));
    apply(service.formatted("renamed", "port").replace("30017", "30018"));
    placed.awaitMember(east, entry -> assertThat(entry.skippedTotal()).isEqualTo(1));
    east.delete("Service", "theirs");
    east.awaitAbsent("ConfigMap", "new");
    placed.awaitMember(east, entry -> assertThat(entry.skippedPlacements()).isEmpty());
    placed.deleteAndWait();
  }

  @Test
  void aKindThatTheMemberLacksHoldsPruningUntilAnOverrideKeepsItOff() throws InterruptedException {
    hub.apply(placed.kind(), namespace, "spec: {" + ON_EAST + "}");
    defineWidgets(hub, "v1");
    apply(config("kept", "1"), config("old", "1"));
    placed.awaitReady();

    apply(
        config("kept", "1"),
        "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: new}}");
    placed.awaitMember(
        east,
        entry ->
            assertThat(entry.skippedPlacements()).extracting("reason").contains("NotPrunedYet"));
    awaitRest();
    assertThat(east.config("old")).isEqualTo("1");

    overrideOnEast(
        selector("Widget", "name: new, namespace: " + namespace), "overrideType: Delete");
    east.awaitAbsent("ConfigMap", "old");
    placed.awaitReady();
    hub.delete("ClusterResourceOverride", namespace);
  }

  @Test
  void aPlanShowsAHeldDeleteAndAnUndoneOverrideFailsNoApply() throws InterruptedException {
    hub.apply(placed.kind(), namespace, "spec: {" + ON_EAST + "}");
    String[] input = {config("a", "0"), config("old", "0")};
    apply(input);
    placed.awaitReady();
    overrideOnEast(
        selector("ConfigMap", "labelSelector: {matchLabels: {tier: front}}"),
        OverridingTest.set(Side.VALUE, "east"));
    east.awaitText("ConfigMap", "a", Side.VALUE, "east");
    placed.awaitReady();

    String withoutData = config("a", "0").replace(", data: {value: '0'}", "");
    assertThat(plan(withoutData).members().get(0).changes())
        .filteredOn(change -> change.object().name().equals("old"))
        .extracting("action", "message")
        .containsExactly(
            tuple(
                PlannedChange.Action.Delete,
                "It stays until ConfigMap " + namespace + "/a is applied"));

    placed.edit("rollbackTo: {revision: 1, from: 2}");
    placed.awaitCondition("Ready", "RolledBack", "was undone");
    assertThat(apply(input).written()).isFalse();
    hub.delete("ClusterResourceOverride", namespace);
  }

  @Test
  @Tag("long")
  void aHubWithoutMembersTakesABundleOnlyInTheAgentsNamespace() throws InterruptedException {
    testbed.resetMembers(List.of());
    FleetSettings other = FleetSettings.defaults(namespace);

    assertThatThrownBy(() -> apply(hub.cluster().kubeconfig(), other, config("a", "1")))
        .hasMessageContaining("is not known as the agent's");

    assertThat(hub.list("Secret")).isEmpty();

    hub.apply("ServiceAccount", "lull", "");
    assertThat(apply(hub.cluster().kubeconfig(), other, config("a", "1")).written()).isTrue();
  }

  @Test
  void aNamespaceOrDefinitionGoesOnlyWhereItHoldsNothingOfAnyoneElses()
      throws InterruptedException {
    hub.apply(placed.kind(), namespace, "spec: {" + ON_EAST_AND_WEST + "}");
    apply(
        """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.$NS.example.com},
         spec: {group: $NS.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [
           {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
        """,
        "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: placed}}",
        config("a", "1"));
    for (Side member : List.of(east, west)) {
      placed.awaitMember(member, "Applied", "");
      member.apply("ServiceAccount", "default", "");
      member.putConfig("kube-root-ca.crt", "generated");
      member.apply(
          "{apiVersion: v1, kind: Secret, metadata: {name: dependent, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: %s}]}}"
              .formatted(member.text("ConfigMap", "a", "/metadata/uid")));
    }
    west.apply("Widget", "theirs", "");

    placed.deleteAndWait();

    assertThat(east.has("CustomResourceDefinition", widgets())).isFalse();
    assertThat(east.text("Namespace", namespace, "/status/phase")).isEqualTo("Terminating");
    west.awaitReleased("CustomResourceDefinition", widgets());
    west.awaitReleased("Namespace", namespace);
    assertThat(west.list("Widget"))
        .map(it -> it.at("/metadata/name").asString())
        .containsExactly("theirs");
  }

  @Test
  @Tag("long")
  void failedRacingAndDamagedAppliesLeaveWholeBundlesAndNoGarbage()
      throws InterruptedException, ExecutionException {
    apply(config("a", "0"), config("b", "0"));
    placed.awaitReady();

    Relay relay = relayTo(hub);
    relay.on(Match.write("clusterresourceplacements")).inject(Fault.status(403));
    String half = "x".repeat(600_000);
    assertThatThrownBy(() -> apply(relay.kubeconfig(), config("a", half), config("b", half)))
        .isInstanceOf(ApiException.class);
    awaitRest();
    assertThat(bundleSecrets()).hasSize(3);
    assertThat(placed.status().revision()).isEqualTo(1);

    ExecutorService threads = Executors.newFixedThreadPool(3);
    try {
      List<Callable<BundleWriter.Applied>> applies =
          Stream.of("1", "2", "3")
              .<Callable<BundleWriter.Applied>>map(
                  value -> () -> apply(config("a", value), config("b", value)))
              .toList();
      for (Future<BundleWriter.Applied> each : threads.invokeAll(applies)) {
        assertThat(each.get().written()).isTrue();
      }
    } finally {
      threads.shutdown();
    }
    placed.awaitReady();
    String value = east.config("a");
    assertThat(value).isIn("1", "2", "3");
    assertThat(members)
        .allMatch(member -> member.config("a").equals(value) && member.config("b").equals(value));
    String secret = "lull-bundle-" + bundleId() + "-0";
    eventually(() -> assertThat(bundleSecrets()).containsExactly(secret));

    awaitRest();
    List<AuditLog> logs = members.stream().map(Side::mark).toList();
    system.delete("Secret", secret);
    placed.awaitCondition("Ready", "HubUnreadable", secret + " is missing");
    restart();
    awaitRest();
    apply(config("a", value), config("b", value));
    placed.awaitReady();
    logs.forEach(AuditLog::assertNoWrites);
    assertThat(secret).as("The name says nothing about the content").doesNotContain(bundleId());
  }

  @Test
  void pruningKeepsToTheBudgetAndReadyNeverSpeaksOfAnEarlierApply() throws InterruptedException {
    hub.apply(
        placed.kind(),
        namespace,
        "spec: {%s, strategy: {rollingUpdate: {maxUnavailable: 1}}}".formatted(ON_EAST_AND_WEST));
    apply(config("kept", "0"), config("dropped", "0"));
    placed.awaitReady();

    stop();
    apply(
        config("kept", "0"),
        "{apiVersion: batch/v1, kind: Job, metadata: {name: slow}, " + job("") + "}");
    assertThatThrownBy(
            () ->
                hub.cluster()
                    .kubectl("wait", "--for=condition=Ready", "--timeout=0", "crp/" + namespace))
        .hasMessageContaining("condition not met");
    restart();
    eventually(
        () ->
            assertThat(List.of(east, west))
                .anyMatch(
                    member -> member.has("Job", "slow") && !member.has("ConfigMap", "dropped")));
    awaitRest();
    assertThat(List.of(east, west))
        .filteredOn(member -> member.has("ConfigMap", "dropped"))
        .hasSize(1);
  }

  @Test
  void aPlacementOfHubObjectsBecomesABundleInPlace() throws InterruptedException {
    hub.putConfig("a", "0");
    place(ON_EAST, "ConfigMap").awaitReady();
    String uid = east.text("ConfigMap", "a", "/metadata/uid");

    apply(config("a", "1"));
    placed.edit("resourceSelectors: null");
    placed.awaitReady();
    hub.delete("ConfigMap", "a");
    awaitRest();

    assertThat(east.config("a")).isEqualTo("1");
    assertThat(east.text("ConfigMap", "a", "/metadata/uid")).isEqualTo(uid);
  }

  @Test
  @Tag("long")
  void anOverrideSelectsByLabelAndItsStatusSaysWhatItMatchedOrWhyItFailed()
      throws InterruptedException {
    String kind = "ClusterResourceOverride";
    String spec = "spec: {clusterResourceSelectors: [%s], policy: {overrideRules: [%s]}}";
    String front = selector("ConfigMap", "labelSelector: {matchLabels: {tier: front}}");
    hub.apply(
        kind,
        namespace,
        spec.formatted(front, OverridingTest.rule("east", OverridingTest.set(Side.VALUE, "east"))));
    hub.awaitText(kind, namespace, "/status/conditions/0/reason", "NoMatch");

    apply(config("a", "0"), config("b", "0").replace("front", "back"));
    placed.awaitReady();
    assertThat(List.of(east.config("a"), east.config("b"), west.config("a")))
        .containsExactly("east", "0", "0");
    hub.awaitText(kind, namespace, "/status/conditions/0/reason", "Matched");
    assertThat(hub.text(kind, namespace, "/status/placements/0/objects/0/name")).isEqualTo("a");
    assertRestartWritesNothing();

    hub.apply(
        kind,
        namespace,
        spec.formatted(
            front, OverridingTest.rule("west", OverridingTest.set("/absent/field", "x"))));
    hub.awaitText(kind, namespace, "/status/conditions/0/reason", "OverrideFailed");
    assertThat(hub.text(kind, namespace, "/status/conditions/0/message"))
        .contains("member west", "/absent/field");
  }

  @Test
  void anEnvelopePlacesWhatIsInsideItAndNothingOutsideItsNamespace() {
    placement(
        "ClusterResourcePlacement",
        namespace,
        selector("Namespace", "name: $NS, selectionScope: NamespaceOnly"),
        ON_EAST);
    String envelope =
        "{apiVersion: fleet.lull.dev/v1, kind: ResourceEnvelope, metadata: {name: e}, data: {a.yaml: %s}}";
    hub.apply(envelope.formatted(config("a", "1")));
    Placed tenant =
        placement(
                "ResourcePlacement",
                "tenant",
                "{group: placement.kubernetes-fleet.io, version: v1beta1, kind: ResourceEnvelope, name: e}",
                ON_EAST)
            .awaitReady();
    assertThat(List.of(hub.config("a"), east.config("a"))).containsExactly("", "1");

    hub.apply(envelope.formatted(config("a, namespace: default", "2")));
    tenant.awaitCondition("Ready", "InvalidEnvelope", "outside the envelope's namespace");
    awaitRest();
    assertThat(List.of(east.in("default").config("a"), east.config("a"))).containsExactly("", "1");

    hub.apply(envelope.formatted(config("b", "2")));
    east.awaitConfig("b", "2");
    east.awaitAbsent("ConfigMap", "a");
  }

  private void overrideOnEast(String selector, String action) {
    hub.apply(
        "ClusterResourceOverride",
        namespace,
        "spec: {clusterResourceSelectors: [%s], policy: {overrideRules: [%s]}}"
            .formatted(selector, OverridingTest.rule("east", action)));
  }
}
