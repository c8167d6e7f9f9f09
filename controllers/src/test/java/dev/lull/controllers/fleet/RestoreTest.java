package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Manager;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Rule;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The hub comes back from a backup that is old, or piece by piece. */
class RestoreTest extends FleetScenario {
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
    Placed placed = restoreWithoutASecret();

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
  @Tag("long")
  void aKindThatCannotBeSearchedStopsNeitherTheRolloutNorTheSearchOfOthers() {
    Rule refusal = intercept(east).on(Match.resource("cronjobs")).inject(Fault.status(403));

    Placed placed = restoreWithoutASecret();
    restart(agent -> agent.connectDeadline = Duration.ofSeconds(3));

    placed.confirm("Applied");

    east.awaitConfig("config", "old");
    east.awaitAbsent("Secret", "added");
    assertThat(refusal.hits()).isPositive();
  }

  @Test
  @Tag("long")
  void aLostRevisionDoesNotHideTheConfirmationThatWouldReplaceIt() {
    Placed placed = restoreWithoutASecret();
    stop();
    placed.storedSecrets().stream()
        .filter(name -> !name.equals(placed.recordSecret()))
        .forEach(name -> system.delete("Secret", name));
    hub.putConfig("config", "fixed");
    long revision = placed.status().revision();
    restart();
    placed.await(status -> assertThat(status.revision()).isGreaterThan(revision));
    placed.awaitCondition("Applied", "UnknownContent", "member east");

    placed.confirm("Applied");

    east.awaitConfig("config", "fixed");
    placed.awaitReady();
  }

  private Placed restoreWithoutASecret() {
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
    return placed;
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

  @Test
  void aPlacementThatIsRestoredBeforeItsMemberPicksNoOther() {
    Placed placed = restoreWithoutEast();
    List<AuditLog> logs = List.of(east.mark(), west.mark());

    testbed.join(east);
    placed.awaitReady();
    awaitRest();
    logs.forEach(AuditLog::assertNoWrites);

    testbed.leave("east");
    west.awaitConfig("config", "1");
  }

  @Test
  @Tag("long")
  void aRestoredPlacementGoesOnWithoutAMemberOnceThatIsConfirmed() {
    Placed placed = restoreWithoutEast();
    List<ObjectNode> manifest = List.of(hub.get(placed.kind(), placed.name()));
    try (Manager command = Agent.builder(backend, hub.cluster().kubeconfig()).start()) {
      assertThatThrownBy(
              () -> Fleet.plan(command.cluster(), new Agent.Settings().build(), manifest))
          .hasMessageContaining("lacks its member east");
    }

    placed.confirm("Applied");
    west.awaitConfig("config", "1");
  }

  private Placed restoreWithoutEast() {
    String onOne = "policy: {placementType: PickN, numberOfClusters: 1}";
    hub.putConfig("config", "1");
    testbed.leave("north");
    hub.patch("MemberCluster", "west", "spec: {taints: [{key: full, effect: NoSchedule}]}");
    testbed.awaitSeen("MemberCluster");
    Placed placed = place(onOne, "ConfigMap").awaitReady();
    east.awaitConfig("config", "1");
    stop();
    hub.patch(placed.kind(), placed.name(), "metadata: {finalizers: null}");
    placed.deleteAndWait();
    hub.patch("MemberCluster", "west", "spec: {taints: null}");
    restart();
    testbed.leave("east");
    testbed.awaitSeen("MemberCluster");

    place(onOne, "ConfigMap").awaitCondition("Ready", "DeletedOnHub", "lacks its member east");
    return placed;
  }
}
