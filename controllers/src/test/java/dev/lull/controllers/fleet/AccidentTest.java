package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.Rule;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Something goes wrong on the hub, and the members keep what they have. */
class AccidentTest extends FleetScenario {
  @Test
  void aTypoInOneOfTwoSelectorsIsHeldUntilTheCommandInStatusIsRun() {
    hub.putConfig("config", "1");
    hub.apply("Secret", "secret", "");
    Placed placed = place(ON_EAST, "ConfigMap", "Secret").awaitReady();
    AuditLog log = east.mark();

    placed.edit(
        "resourceSelectors: [%s, %s]"
            .formatted(selectors("Secret"), selector("ConfigMap", "name: cnofig")));
    placed.awaitCondition("Ready", "NothingSelected", "v1 ConfigMap cnofig");
    placed.edit("policy: {clusterNames: [esat, west]}");
    placed.awaitCondition("Scheduled", "TooFewMembers", "the cluster name esat");
    assertRestartWritesNothing();
    log.assertNoWrites();

    placed.confirm("Applied");
    east.awaitAbsent("ConfigMap", "config");
    assertThat(east.has("Secret", "secret")).isTrue();
  }

  @Test
  @Tag("long")
  void aDeletedNamespaceStaysOnTheMembersWhileItIsSelected() {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    Placed tenant = placement("ResourcePlacement", "tenant", selector("Secret", ""), ON_EAST);
    hub.apply("Secret", "secret", "");
    tenant.awaitReady();

    // With no controller manager, the test empties the namespace itself.
    hub.delete("Namespace", namespace);
    hub.delete("ConfigMap", "config");
    hub.delete("Secret", "secret");
    tenant.awaitCondition("Ready", "DeletedOnHub", "Namespace " + namespace);
    tenant.deleteAndWait();
    placed.awaitCondition("Ready", "DeletedOnHub", "Namespace " + namespace);
    assertRestartWritesNothing();
    assertThat(east.config("config")).isEqualTo("1");
    east.awaitReleased("Secret", "secret");

    placed.confirm("Applied");
    east.awaitAbsent("ConfigMap", "config");
  }

  @Test
  void theObjectsOfADeletedDefinitionStayOnTheMembers() {
    defineWidgets(hub, "v1");
    defineWidgets(east, "v1");
    hub.apply("Widget", "first", "");
    Placed placed = place(ON_EAST).awaitReady();

    hub.delete("CustomResourceDefinition", widgets());
    hub.awaitAbsent("CustomResourceDefinition", widgets());
    placed.awaitCondition("Ready", "DeletedOnHub", "CRD of Widget");
    assertThat(east.has("Widget", "first")).isTrue();

    placed.deleteAndWait();
    assertThat(east.has("Widget", "first")).isFalse();
  }

  @Test
  void anObjectThatMovesToAnotherPlacementIsHandedOverInPlace() {
    hub.putConfig("config", "1");
    hub.apply("Secret", "secret", "");
    Placed first = place(ON_EAST_AND_WEST, "ConfigMap", "Secret").awaitReady();
    AuditLog log = east.mark();

    Placed second = placement("ResourcePlacement", "second", selector("Secret", ""), ON_EAST);
    testbed.awaitSeen("ResourcePlacement");
    first.edit("resourceSelectors: [%s]".formatted(selectors("ConfigMap")));
    second.awaitReady();
    west.awaitAbsent("Secret", "secret");

    Placed third = placement("ClusterResourcePlacement", "third", selectors("ConfigMap"), ON_EAST);
    testbed.awaitSeen("ClusterResourcePlacement");
    first.deleteAndWait();
    third.awaitReady();
    assertThat(log.writes()).extracting(Request::verb).containsExactly("patch", "patch", "patch");

    second.deleteAndWait();
    assertThat(east.has("Secret", "secret")).isFalse();
  }

  @Test
  @Tag("long")
  void nothingIsSentWhileTheOverridesCannotBeRead() {
    Relay relay = relayTo(hub);
    restart(relay.kubeconfig(), settings -> settings.connectDeadline = Duration.ofSeconds(2));
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();

    Rule refusal =
        relay.on(Match.resource("resourceoverrides")).inject(Fault.status(403, "no access"));
    relay.cut();
    placed.awaitCondition("Ready", "HubUnreadable", "Overrides: ");
    AuditLog log = east.mark();
    hub.apply(
        "ResourceOverride",
        "override",
        "spec: {resourceSelectors: [%s], policy: {overrideRules: [%s]}}"
            .formatted(
                selector("ConfigMap", "name: added"),
                OverridingTest.rule("", OverridingTest.set(Side.VALUE, "overridden"))));
    hub.putConfig("added", "plain");
    placed.await(status -> assertThat(status.totals().selectedResources()).isEqualTo(3));
    testbed.agent().awaitIdle();
    log.assertNoWrites();

    refusal.close();
    east.awaitConfig("added", "overridden");
    assertThat(log.writes()).hasSize(1);
  }

  @Test
  @Tag("long")
  void aPlacementThatIsDeletedWithoutItsRecordFindsItsObjectsByTheirMarks() {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    stop();
    placed.storedSecrets().forEach(secret -> system.delete("Secret", secret));
    hub.admin()
        .patchStatus(
            hub.path(placed.kind(), placed.name()),
            "{placementStatuses: null, selectedResources: null}");
    placed.delete();

    restart();

    hub.awaitAbsent(placed.kind(), placed.name());
    assertThat(east.has("ConfigMap", "config")).isFalse();
    east.awaitReleased("Namespace", namespace);
  }
}
