package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.Decision;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The scheduler's decisions, as members and a restart bear them out. */
class SchedulingTest extends FleetScenario {
  private void describe(Side member, String labels, String spec) {
    hub.patch(
        "MemberCluster",
        member.name(),
        "{metadata: {labels: {%s}}, spec: {%s}}".formatted(labels, spec));
  }

  private void awaitHolders(Side... holders) {
    members.forEach(
        member -> member.awaitConfig("config", List.of(holders).contains(member) ? "1" : ""));
  }

  @Test
  void picksFollowThePolicyAndThenStickAcrossChangesAndRestarts() {
    describe(east, "env: prod", "properties: {cost: 1}");
    describe(west, "env: prod", "properties: {cost: 2}");
    describe(north, "env: prod", "properties: {cost: 3}");
    testbed.awaitSeen("MemberCluster");
    hub.putConfig("config", "1");
    Placed placed =
        place(
            """
            policy: {placementType: PickN, numberOfClusters: 1, affinity: {clusterAffinity: {
              requiredDuringSchedulingIgnoredDuringExecution:
                {clusterSelectorTerms: [{labelSelector: {matchLabels: {env: prod}}}]},
              preferredDuringSchedulingIgnoredDuringExecution:
                [{weight: 10, preference: {propertySorter: {name: cost, sortOrder: Ascending}}}]}}}""",
            "ConfigMap");
    placed.awaitReady().awaitPicks("east");

    describe(east, "env: test", "taints: [{key: gpu, effect: NoSchedule}]");
    placed.await(
        status ->
            assertThat(status.decisions())
                .extracting(Decision::reason)
                .containsExactly("Kept", "NotNeeded", "NotNeeded"));
    assertRestartWritesNothing();

    placed.edit("policy: {numberOfClusters: 3}");
    awaitHolders(east, west, north);
    placed.edit("policy: {numberOfClusters: 2}");
    awaitHolders(east, west);

    testbed.leave("west");
    placed.awaitPicks("east", "north");
    awaitHolders(east, west, north);
  }

  @Test
  void withTooFewMembersThoseFoundAreServedAndStatusSaysWhyOthersWereRefused() {
    describe(west, "", "taints: [{key: gpu, effect: NoSchedule}]");
    testbed.leave("north");
    testbed.awaitSeen("MemberCluster");
    hub.putConfig("config", "1");

    Placed placed = place("policy: {placementType: PickN, numberOfClusters: 3}", "ConfigMap");

    placed.awaitCondition("Scheduled", "TooFewMembers", "1 member of 3");
    assertThat(placed.status().decisions())
        .extracting(Decision::reason)
        .containsExactly("Ranked", "TaintNotTolerated");
    awaitHolders(east);
    testbed.join(north);
    awaitHolders(east, north);
    placed.edit("policy: {tolerations: [{key: gpu, operator: Exists}]}");
    placed.awaitReady();
    awaitHolders(east, west, north);
  }
}
