package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.testkit.AuditLog;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What members' objects report reaches the hub, at a bounded cost. */
class ReportingTest extends FleetScenario {
  private static final String COPY = "ClusterResourcePlacementStatus";

  private static void report(Side member, String status) {
    member.admin().patchStatus(member.path("Deployment", "web"), status);
  }

  @Test
  @Tag("long")
  void replicaCountsRideAlongWithProgressAndCostNoWriteOfTheirOwn() {
    hub.apply("Deployment", "web", workload("web:1", 20));
    Placed placed =
        place(
            "strategy: {%s, reportBackStrategy: {type: Mirror, destination: WorkAPI}}"
                .formatted(UNPACED),
            "Deployment");
    String starting =
        "{observedGeneration: 1, replicas: 20, updatedReplicas: 20, readyReplicas: %s}";
    for (Side member : members) {
      member.awaitPresent("Deployment", "web");
      report(member, starting.formatted(1));
    }
    WorkloadStatus one =
        new WorkloadStatus(
            new ObjectId("apps", "v1", "Deployment", namespace, "web"),
            20,
            1,
            20,
            "Not every replica is available");
    members.forEach(
        member ->
            placed.awaitMember(
                member, entry -> assertThat(entry.workloads()).containsExactly(one)));
    report(east, starting.formatted(2));
    placed.awaitMember(
        east,
        entry ->
            assertThat(entry.backReportedStatuses())
                .anyMatch(it -> it.observedStatus().path("readyReplicas").asInt(0) == 2));
    assertRestartWritesNothing();

    restart(settings -> settings.status = Duration.ofHours(1));
    awaitRest();
    AuditLog log = hub.mark();
    for (int ready = 3; ready < 10; ready++) {
      for (Side member : members) {
        report(member, starting.formatted(ready));
      }
    }
    awaitRest();
    log.assertNoWrites();
    members.forEach(member -> member.makeAvailable("Deployment", "web"));
    placed
        .awaitReady()
        .awaitMember(west, entry -> assertThat(entry.workloads().get(0).ready()).isEqualTo(20));
    awaitRest();
    assertThat(log.writes()).hasSize(1);

    AuditLog edit = hub.mark();
    hub.apply("Deployment", "web", workload("web:2", 20));
    for (Side member : members) {
      member.awaitText("Deployment", "web", "/metadata/generation", "2");
      for (int updated = 0; updated < 20; updated += 5) {
        report(member, "{observedGeneration: 2, updatedReplicas: %s}".formatted(updated));
      }
      member.makeAvailable("Deployment", "web");
    }
    placed.awaitReady();
    awaitRest();
    assertThat(edit.writes()).hasSizeBetween(1, 6);
    restart();
  }

  @Test
  void statusIsMirroredToTheOriginalAndIntoTheNamespaceAndIsNoEdit() {
    hub.apply("Deployment", "web", workload("web:0", 2));
    hub.apply("Deployment", "web", workload("web:1", 2));
    hub.apply("Job", "once", job("ttlSecondsAfterFinished: 9999"));
    hub.apply("Service", "web", "spec: {ports: [{port: 80}]}");
    Placed placed =
        place(
            ON_EAST
                + ", statusReportingScope: NamespaceAccessible, strategy: {"
                + UNPACED
                + ", reportBackStrategy: {type: Mirror, destination: OriginalResource}}",
            "Deployment",
            "Service",
            "Job");
    east.completeJob("once");
    hub.awaitCondition("Job", "once", "Complete", "True", "");
    east.makeAvailable("Deployment", "web");
    hub.awaitText("Deployment", "web", "/status/readyReplicas", "2");
    assertThat(hub.text("Deployment", "web", "/status/observedGeneration")).isEqualTo("2");
    placed.awaitReady().awaitCondition("StatusMirrored", "Mirrored", "lacks them: services");
    eventually(
        () ->
            assertThat(hub.get(COPY, namespace).path("sourceStatus"))
                .isEqualTo(hub.get(placed.kind(), namespace).path("status")));
    assertRestartWritesNothing();

    // As a controller on the hub would. It is not fought.
    AuditLog log = hub.mark();
    report(hub, "{collisionCount: 9, unavailableReplicas: 2}");
    awaitRest();
    log.assertNoWrites();

    AuditLog onMember = east.mark();
    report(east, "{readyReplicas: null, availableReplicas: null}");
    eventually(
        () ->
            assertThat(hub.get("Deployment", "web").path("status").propertyNames())
                .containsExactlyInAnyOrder(
                    "observedGeneration", "replicas", "updatedReplicas", "collisionCount"));
    assertQuiet();
    onMember.assertNoWrites();
    assertThat(placed.status().revision()).isEqualTo(1);

    east.makeAvailable("Deployment", "web");
    hub.apply("Job", "ahead", job("completions: 1"));
    hub.admin().patchStatus(hub.path("Job", "ahead"), "{failed: 5}");
    east.completeJob("ahead");
    placed.awaitCondition("StatusMirrored", "Refused", "Job " + namespace + "/ahead");

    placed.edit("statusReportingScope: ClusterScopeOnly, strategy: {reportBackStrategy: null}");
    hub.awaitAbsent(COPY, namespace);
    placed.await(
        status ->
            assertThat(status.conditions()).noneMatch(it -> it.type().equals("StatusMirrored")));

    placed.edit("statusReportingScope: NamespaceAccessible, suspend: true");
    hub.awaitPresent(COPY, namespace);
    placed.delete();
    placed.awaitCondition("Ready", "DeletionBlocked", "set spec.suspend to false");
    placed.edit("suspend: false");
    hub.awaitAbsent(COPY, namespace);
  }
}
