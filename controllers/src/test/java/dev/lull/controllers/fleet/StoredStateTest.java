package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static dev.lull.controllers.fleet.Waiting.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stored state is damaged or lost while the agent is down, and nothing on a member suffers. */
class StoredStateTest extends FleetScenario {
  @Test
  void aLostRevisionIsStoredAgainFromTheHub() {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    List<String> secrets = placed.storedSecrets();
    stop();
    deleteRevisions(placed);
    AuditLog log = east.mark();

    restart();

    eventually(() -> assertThat(placed.eventReasons()).contains("RevisionRepaired"));
    assertThat(placed.storedSecrets()).isEqualTo(secrets);
    awaitRest();
    log.assertNoWrites();
  }

  @Test
  void aHeldBackMemberWhoseRevisionIsLostIsReportedAndLeftAlone() {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST_AND_WEST, "ConfigMap", "Deployment").awaitReady();
    hub.apply("Deployment", "web", workload("web:1", 1));
    placed.awaitCondition("Applied", "RollingOut", "it waits for member east");
    stop();
    deleteRevisions(placed);
    AuditLog log = west.mark();

    restart();

    placed.awaitCondition("Ready", "RevisionUnreadable", "is missing");
    awaitRest();
    log.assertNoWrites();
    east.makeAvailable("Deployment", "web");
    west.makeAvailable("Deployment", "web");
    placed.awaitReady();
  }

  private void deleteRevisions(Placed placed) {
    placed.storedSecrets().stream()
        .filter(secret -> !secret.equals(placed.recordSecret()))
        .forEach(secret -> system.delete("Secret", secret));
  }

  @Test
  void aRecordOfAnotherFormatHaltsThePlacementAndALostOneIsRebuiltWithTheSamePicks() {
    hub.patch("MemberCluster", "west", "spec: {taints: [{key: later, effect: NoSchedule}]}");
    testbed.awaitSeen("MemberCluster");
    hub.putConfig("config", "1");
    Placed placed = place("policy: {placementType: PickN, numberOfClusters: 1}", "ConfigMap");
    placed.awaitReady().awaitPicks("north");
    hub.patch("MemberCluster", "west", "spec: {taints: null}");
    List<AuditLog> logs = List.of(west.mark(), north.mark());

    system.patch("Secret", placed.recordSecret(), "stringData: {format: '3'}");
    placed.awaitCondition("Ready", "RecordDamaged", "is not in a format up to 2");
    assertThat(placed.storedSecrets()).hasSize(2);

    system.delete("Secret", placed.recordSecret());
    placed.awaitReady().awaitPicks("north");
    assertThat(placed.eventReasons()).contains("RecordDamaged", "RecordLost");
    logs.forEach(AuditLog::assertNoWrites);
  }

  @Test
  void whatFormatOneStoredAndMarkedIsTakenOverWithoutAWrite() throws IOException {
    Side source = hub.in("format-1");
    Side target = east.in("format-1");
    stop();
    source.apply(fixture("hub"));
    system.apply(fixture("state"));
    target.apply(fixture("member"));
    List<AuditLog> logs =
        List.of(east.mark(), hub.mark().where(request -> request.resource().equals("secrets")));

    restart(settings -> settings.hubId = "format-1");
    Placed placed = new Placed(source, "ClusterResourcePlacement", "format-1").awaitReady();
    awaitRest();
    logs.forEach(AuditLog::assertNoWrites);

    placed.deleteAndWait();
    assertThat(target.has("ConfigMap", "created")).isFalse();
    target.awaitReleased("ConfigMap", "adopted");
  }

  @Test
  void aRolloutThatFormatOneHeldIsStillHeldOnTheSameMembersAndAFixGoesOut() throws IOException {
    String name = "format-1-held";
    Side source = hub.in(name);
    Side first = east.in(name);
    Side second = north.in(name);
    stop();
    members.forEach(
        member ->
            hub.patch(
                "MemberCluster",
                member.name(),
                "metadata: {labels: {region: %sern}}".formatted(member)));
    source.apply(fixture("held/hub"));
    system.apply(fixture("held/state"));
    first.apply(fixture("held/east"));
    second.apply(fixture("held/north"));
    second.makeAvailable("Deployment", "web");
    List<AuditLog> logs =
        List.of(
            east.mark(),
            west.mark(),
            north.mark(),
            hub.mark().where(request -> request.resource().equals("secrets")));

    restart(settings -> settings.hubId = "format-1");

    Placed placed = new Placed(source, "ClusterResourcePlacement", name);
    placed.awaitCondition("Applied", "RollingOut", "it waits for member east: Deployment");
    placed.awaitPicks("east", "north");
    awaitRest();
    logs.forEach(AuditLog::assertNoWrites);

    source.apply("Deployment", "web", workload("fixed", 1));
    for (Side member : List.of(first, second)) {
      member.awaitText("Deployment", "web", Side.IMAGE, "fixed");
      member.makeAvailable("Deployment", "web");
    }
    placed.awaitReady();
    assertThat(second.config("config")).isEqualTo("northern");
    assertThat(second.has("ConfigMap", "dropped")).isFalse();
    placed.deleteAndWait();
  }

  private static String fixture(String name) throws IOException {
    return Resources.toString(
        Resources.getResource(StoredStateTest.class, "format-1/" + name + ".yaml"), UTF_8);
  }

  @Test
  void noMemberIsWrittenToUntilTheRecordIsStored() {
    Relay relay = relayTo(hub);
    restart(relay.kubeconfig(), settings -> {});
    hub.putConfig("config", "1");
    AuditLog log = east.mark();

    try (Rule refusal =
        relay.on(Match.write().and(Match.path(".*-record"))).inject(Fault.status(503))) {
      place(ON_EAST, "ConfigMap");
      patiently().until(() -> refusal.hits() > 4);
      log.assertNoWrites();
    }

    east.awaitConfig("config", "1");
  }
}
