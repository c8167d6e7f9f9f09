package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static dev.lull.controllers.fleet.Waiting.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Revisions reach the members within the budget, at a cost to the hub that ignores their number.
 */
class RollingUpdateTest extends FleetScenario {

  private List<String> images() {
    return members.stream().map(member -> member.text("Deployment", "web", Side.IMAGE)).toList();
  }

  private void awaitImages(String... expected) {
    eventually(() -> assertThat(images()).containsExactly(expected));
  }

  @Test
  @Tag("long")
  void drainingTheMemberThatFailsHoldsTheRevisionUntilItIsConfirmed() {
    hub.apply("Deployment", "web", workload("good", 1));
    Placed placed = place("", "Deployment");
    awaitImages("good", "good", "good");
    members.forEach(member -> member.makeAvailable("Deployment", "web"));
    placed.awaitReady();
    hub.apply("Deployment", "web", workload("bad", 1));
    awaitImages("bad", "good", "good");
    List<AuditLog> others = List.of(north.mark(), west.mark());

    hub.patch("MemberCluster", "east", "spec: {taints: [{key: drain, effect: NoExecute}]}");

    east.awaitAbsent("Deployment", "web");
    placed.awaitCondition("Ready", "Unproved", "member east");
    assertRestartWritesNothing();
    others.forEach(AuditLog::assertNoWrites);

    placed.confirm("Applied");
    north.awaitText("Deployment", "web", Side.IMAGE, "bad");
  }

  @Test
  void aBadRevisionStopsWithinItsBudgetAcrossARestartAndAFixRollsOut() {
    hub.apply("Deployment", "web", workload("good", 1));
    hub.putConfig("config", "old");
    Placed placed = place("revisionHistoryLimit: 1", "ConfigMap", "Deployment");
    awaitImages("good", "good", "good");
    members.forEach(member -> member.makeAvailable("Deployment", "web"));
    placed.awaitReady();

    hub.apply("Deployment", "web", workload("bad", 1));
    awaitImages("bad", "good", "good");
    hub.putConfig("config", "new");
    east.awaitConfig("config", "new");
    placed.await(status -> assertThat(status.revision()).isEqualTo(3));
    placed.awaitCondition("Applied", "RollingOut", "it waits for member east: Deployment");
    assertRestartWritesNothing();
    assertThat(placed.status().placementStatuses())
        .extracting(MemberPlacementStatus::revision)
        .containsExactly(3L, 1L, 1L);

    west.delete("ConfigMap", "config");
    west.awaitConfig("config", "old");
    assertThat(images()).containsExactly("bad", "good", "good");

    hub.apply("Deployment", "web", workload("fixed", 1));
    awaitImages("fixed", "good", "good");
    east.makeAvailable("Deployment", "web");
    eventually(() -> assertThat(images()).containsOnlyOnce("good"));
    for (Side member : List.of(north, west)) {
      member.awaitText("Deployment", "web", Side.IMAGE, "fixed");
      member.makeAvailable("Deployment", "web");
    }
    placed.awaitReady();
    eventually(() -> assertThat(placed.storedSecrets()).as("a record and one chunk").hasSize(2));
  }

  @Test
  @Tag("long")
  void aRelabelGoesToOneWaveAndPastAMemberThatStaysUnreachable() {
    Relay relay = intercept(east);
    members.forEach(
        member -> hub.patch("MemberCluster", member.name(), "metadata: {labels: {image: good}}"));
    hub.apply("Deployment", "web", workload("hub", 1));
    hub.apply(
        "ResourceOverride",
        "image",
        "spec: {resourceSelectors: [%s], policy: {overrideRules: [%s]}}"
            .formatted(
                selector("Deployment", "name: web"),
                OverridingTest.rule(
                    "", OverridingTest.set(Side.IMAGE, "${MEMBER-CLUSTER-LABEL-KEY-image}"))));
    testbed.awaitSeen("MemberCluster", "ResourceOverride");
    Placed placed = place("strategy: {rollingUpdate: {unreachableGraceSeconds: 2}}", "Deployment");
    members.forEach(member -> member.makeAvailable("Deployment", "web"));
    placed.awaitReady();
    relay.refuse();
    testbed.awaitMember("east", "Unreachable", "");

    members.forEach(
        member -> hub.patch("MemberCluster", member.name(), "metadata: {labels: {image: bad}}"));

    eventually(() -> assertThat(images()).contains("bad"));
    relay.heal();
    placed.awaitMember(east, "Applied", "");
    awaitRest();
    assertThat(images()).startsWith("good").containsOnlyOnce("bad");
  }

  @Test
  @Tag("long")
  void aKindThatShowsNoAvailabilityIsGivenItsPeriod() {
    hub.apply(
        "PersistentVolumeClaim",
        "data",
        "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}");
    Placed placed =
        place(
                ON_EAST_AND_WEST + ", strategy: {rollingUpdate: {unavailablePeriodSeconds: 1}}",
                "PersistentVolumeClaim")
            .awaitReady();
    Instant edited = Instant.now();
    AuditLog log = west.mark();

    hub.patch("PersistentVolumeClaim", "data", "metadata: {labels: {edited: 'yes'}}");

    west.awaitText("PersistentVolumeClaim", "data", "/metadata/labels/edited", "yes");
    assertThat(log.writes().get(0).time()).isAfter(edited.plusSeconds(1));
    placed.awaitReady();
  }

  @Test
  @Tag("long")
  void aBurstOfEditsMakesOneRevisionThatCostsTheHubNoWritePerMember() {
    Relay relay = relayTo(hub);
    restart(
        relay.kubeconfig(),
        settings -> {
          settings.settle = Duration.ofSeconds(1);
          settings.status = Duration.ofSeconds(10);
        });
    hub.putConfig("untouched", "1");
    Placed placed =
        place("strategy: {rollingUpdate: {maxUnavailable: 3}}", "ConfigMap").awaitReady();
    AuditLog hubLog = hub.mark();
    AuditLog eastLog = east.mark();

    try (Rule together = relay.on(Match.watch("configmaps")).inject(Fault.holdEvents())) {
      IntStream.range(0, 5).forEach(number -> hub.putConfig("burst-" + number, "1"));
      patiently().until(() -> together.hits() > 0);
    }

    placed.await(status -> assertThat(status.revision()).isEqualTo(2));
    placed.awaitReady();
    awaitRest();
    assertThat(eastLog.writes()).hasSize(5);
    assertThat(hubLog.writes())
        .as("status, a chunk, the record of the wave and then of its proof, and status")
        .extracting(
            write -> write.name().equals(placed.recordSecret()) ? "record" : write.resource())
        .containsExactly(
            "clusterresourceplacements",
            "secrets",
            "record",
            "record",
            "clusterresourceplacements");
    assertThat(placed.storedSecrets()).hasSize(3);
  }
}
