package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Strategies, runs, approvals, evictions and budgets reach the decision, and hear what came of
 * them.
 */
class SteeringTest extends FleetScenario {
  private static final String STAGES =
      """
      spec:
        stages:
        - name: canary
          labelSelector: {matchLabels: {kubernetes-fleet.io/member-name: west}}
          afterStageTasks: [{type: Approval}, {type: TimedWait, waitTime: 0.2s}]
        - name: rest
          labelSelector:
            matchExpressions: [{key: kubernetes-fleet.io/member-name, operator: NotIn, values: [west]}]
          maxConcurrency: 100%
      """;

  private void approve(String kind, String request) {
    hub.awaitPresent(kind, request);
    hub.admin()
        .patchStatus(hub.path(kind, request), "conditions: [{type: Approved, status: 'True'}]");
  }

  private void awaitConfigs(String... expected) {
    eventually(
        () ->
            assertThat(members.stream().map(member -> member.config("config")))
                .containsExactly(expected));
  }

  @Test
  void anApprovalIsForOneRevisionAndAnUndoOutlastsARestart() {
    String requests = "ClusterApprovalRequest";
    hub.apply("ClusterStagedUpdateStrategy", namespace, STAGES);
    hub.putConfig("config", "1");
    Placed placed = place("strategy: {stagedUpdateStrategyName: $NS}", "ConfigMap");
    approve(requests, namespace + "-r1-after-canary");
    placed.awaitReady();
    hub.awaitCondition(requests, namespace + "-r1-after-canary", "ApprovalAccepted", "True", "");

    hub.putConfig("config", "2");
    hub.awaitPresent(requests, namespace + "-r2-after-canary");
    hub.putConfig("config", "3");
    hub.awaitAbsent(requests, namespace + "-r2-after-canary");
    placed.awaitCondition("Ready", "AwaitingApproval", "Revision 3");
    awaitConfigs("1", "3", "1");
    placed.await(status -> assertThat(status.rollout().previousRevision()).isEqualTo(1));

    placed.edit("rollbackTo: {revision: 1, from: 3}");
    placed.awaitCondition("Ready", "RolledBack", "Revision 3, which the hub holds, was undone");
    hub.awaitAbsent(requests, namespace + "-r3-after-canary");
    assertRestartWritesNothing();
    awaitConfigs("1", "1", "1");

    hub.putConfig("config", "4");
    awaitConfigs("1", "4", "1");
  }

  @Test
  @Tag("long")
  void aRunReleasesANamespacedPlacementAndResumesAfterARestart() {
    String runs = "StagedUpdateRun";
    placement(
            "ClusterResourcePlacement",
            namespace,
            selector("Namespace", "name: $NS, selectionScope: NamespaceOnly"),
            "")
        .awaitReady();
    hub.putConfig("config", "1");
    hub.apply("StagedUpdateStrategy", "stages", STAGES);
    hub.apply(
        runs,
        "run",
        "spec: {placementName: app, resourceSnapshotIndex: '0', stagedRolloutStrategyName: stages}");
    hub.awaitCondition(runs, "run", "Initialized", "False", "no placement is named app");

    Placed placed =
        placement(
            "ResourcePlacement",
            "app",
            selector("ConfigMap", "name: config"),
            "strategy: {type: External}");
    hub.awaitCondition(runs, "run", "Initialized", "True", "");
    placed.awaitCondition("Ready", "AwaitingRun", "");
    awaitConfigs("", "", "");

    hub.patch(runs, "run", "spec: {state: Run}");
    hub.awaitText(
        runs,
        "run",
        "/status/stagesStatus/0/afterStageTaskStatus/1/conditions/0/type",
        "WaitTimeElapsed");
    awaitConfigs("", "1", "");
    assertRestartWritesNothing();

    approve("ApprovalRequest", "run-after-canary");
    hub.awaitCondition(runs, "run", "Succeeded", "True", "");
    placed.awaitReady();
    awaitConfigs("1", "1", "1");
    assertQuiet();
  }

  @Test
  void anEvictionKeepsToItsBudgetAndMovesTheReplicasBeforeItClears() {
    String evictions = "ClusterResourcePlacementEviction";
    String eviction = "spec: {placementName: $NS, clusterName: west}";
    hub.apply("ClusterResourcePlacementDisruptionBudget", namespace, "spec: {minAvailable: 2}");
    hub.apply("Deployment", "web", workload("good", 6));
    Placed placed =
        place(
            "policy: {placementType: PickN, numberOfClusters: 2}, replicaSplit: {}", "Deployment");
    for (Side member : List.of(west, north)) {
      member.awaitText("Deployment", "web", "/spec/replicas", "3");
      member.makeAvailable("Deployment", "web");
    }
    placed.awaitReady();

    hub.apply(evictions, namespace + "-early", eviction);
    hub.awaitCondition(evictions, namespace + "-early", "Executed", "False", "disruption budget");

    hub.patch("ClusterResourcePlacementDisruptionBudget", namespace, "spec: {minAvailable: 1}");
    testbed.awaitSeen("ClusterResourcePlacementDisruptionBudget");
    hub.apply(evictions, namespace, eviction);
    east.awaitText("Deployment", "web", "/spec/replicas", "3");
    hub.awaitCondition(evictions, namespace, "Executed", "Unknown", "");
    awaitRest();
    assertThat(west.has("Deployment", "web")).isTrue();

    east.makeAvailable("Deployment", "web");
    hub.awaitCondition(evictions, namespace, "Executed", "True", "");
    assertThat(west.has("Deployment", "web")).isFalse();

    hub.patch("MemberCluster", "north", "spec: {taints: [{key: drain, effect: NoExecute}]}");
    placed.awaitPicks("east", "west");
  }
}
