package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.Rule;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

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

  @Test
  void aRestoredHubChangesNothingUntilItIsConfirmedAndThenOneWave() {
    hub.apply("Deployment", "web", workload("old", 1));
    Placed placed = place(ON_EAST_AND_WEST, "Deployment");
    List.of(east, west).forEach(member -> member.makeAvailable("Deployment", "web"));
    placed.awaitReady();
    JsonNode backup = system.get("Secret", placed.recordSecret()).retain("data");
    hub.apply("Deployment", "web", workload("new", 1));
    for (Side member : List.of(east, west)) {
      member.awaitText("Deployment", "web", Side.IMAGE, "new");
      member.makeAvailable("Deployment", "web");
    }
    placed.awaitReady();

    stop();
    system.patch("Secret", placed.recordSecret(), backup.toString());
    hub.apply("Deployment", "web", workload("old", 1));
    List<AuditLog> logs = List.of(east.mark(), west.mark());
    restart();
    placed.awaitCondition("Ready", "UnknownContent", "members east, west");
    awaitRest();
    logs.forEach(AuditLog::assertNoWrites);

    placed.confirm("Applied");
    east.awaitText("Deployment", "web", Side.IMAGE, "old");
    placed.awaitCondition("Ready", "RollingOut", "it waits for member east");
    awaitRest();
    logs.get(1).assertNoWrites();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKindThatOnlyALostRevisionHadGoesWithAConfirmationOrWithThePlacement(boolean confirming) {
    hub.putConfig("config", "old");
    Placed placed = place(ON_EAST, "ConfigMap", "Secret");
    east.awaitConfig("config", "old");
    awaitRest();
    JsonNode backup = system.get("Secret", placed.recordSecret()).retain("data");
    hub.apply("Secret", "added", "");
    east.awaitPresent("Secret", "added");
    hub.putConfig("config", "new");
    east.awaitConfig("config", "new");

    stop();
    system.patch("Secret", placed.recordSecret(), backup.toString());
    hub.putConfig("config", "old");
    hub.delete("Secret", "added");
    restart();
    placed.awaitCondition("Applied", "UnknownContent", "member east");
    assertThat(east.has("Secret", "added")).isTrue();

    if (confirming) {
      placed.confirm("Applied");
      east.awaitConfig("config", "old");
    } else {
      placed.deleteAndWait();
    }
    east.awaitAbsent("Secret", "added");
    awaitRest();
    assertRestartWritesNothing();
  }

  @Test
  void aRestoreUnderARunningAgentKeepsTheRecordAndWhatIsYetToCome() {
    hub.apply("ClusterRole", namespace, "");
    String selector = selector("ClusterRole", "name: $NS");
    Placed placed = placement("ClusterResourcePlacement", namespace, selector, ON_EAST);
    placed.awaitReady();
    stop();
    List<String> names = placed.storedSecrets();
    List<ObjectNode> backup = names.stream().map(name -> system.get("Secret", name)).toList();
    names.forEach(name -> system.delete("Secret", name));
    hub.patch(placed.kind(), placed.name(), "metadata: {finalizers: null}");
    placed.deleteAndWait();
    hub.delete("ClusterRole", namespace);
    AuditLog log = east.mark();

    restart();
    for (ObjectNode secret : backup) {
      secret.withObject("/metadata").remove(List.of("uid", "resourceVersion", "managedFields"));
      system.apply(secret.toString());
      testbed.awaitSeen("Secret");
      awaitRest();
    }
    assertThat(placed.storedSecrets()).isEqualTo(names);
    placement(placed.kind(), placed.name(), selector, ON_EAST);
    placed.awaitCondition("Applied", "DeletedOnHub", "as by a restore");
    hub.apply("ClusterRole", namespace, "");
    placed.awaitReady();

    log.assertNoWrites();
    placed.deleteAndWait();
    hub.delete("ClusterRole", namespace);
  }
}
