package dev.lull.controllers.fleet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementEviction;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Drains, evictions, failover and divided replicas. Each row gives the commands, the replicas that
 * run on each member afterwards, and words from the status. PickN prefers the last members.
 */
class MoveTableTest {
  private static void assertOutcome(String commands, String replicas, String words) {
    World world = Script.play(Splitter.on(' ').splitToList(replicas).size(), commands);

    assertThat(
            world.members.stream()
                .map(it -> String.valueOf(it.cluster.available()))
                .collect(Collectors.joining(" ")))
        .isEqualTo(replicas);
    assertThat(
            "Ready is %s. %s %s"
                .formatted(
                    DecisionTableTest.ready(world).status(),
                    world.status.decisions(),
                    Lists.transform(
                        world.objects.evictions, ClusterResourcePlacementEviction::status)))
        .contains(words);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pickN 2; wait 9; drain m2; wait 4 | 0 12 12 | Ready is False
      pickN 2; wait 9; drain m2; wait 6 | 12 12 0 | Ready is True
      pickN 2; maxUnavailable 100%; wait 9; drain m2; wait 4 | 0 12 12 | TaintNotTolerated
      pickN 2; wait 9; drain m2; wait 2; restart; wait 4 | 12 12 0 | Ready is True
      pickN 2; wait 9; cordon m2; wait 99 | 0 12 12 | Kept
      pickN 2; wait 9; cordon m0; drain m2; wait 99 | 0 12 12 | no other member can take its place
      pickN 2; wait 9; cordon m0; drain m2; wait 99; uncordon m0; wait 9 | 12 12 0 | Ready is True
      pickN 2; wait 9; External; drain m2; wait 9 | 12 12 0 | Ready is True
      pickN 2; wait 9; External; release bad; run canary; wait 99; drain m2; wait 99 | 0 12 12 | Ready is False
      pickN 2; wait 9; External; release new; run canary; wait 9; drain m2; wait 2 | 0 12 12 | Ready is False
      pickN 2; wait 9; External; release new; run canary; wait 9; drain m2; wait 9 | 12 12 0 | Ready is False
      pick m0 m1; wait 9; External; pick m0 m2; drain m1; wait 2 | 12 12 0 | Ready is False
      pick m0 m1; wait 9; External; pick m0 m2; drain m1; wait 9 | 12 0 12 | Ready is True
      pick m0 m1; wait 9; External; pick m0 m2; evict m1; wait 2 | 12 12 0 | reason=Moving
      maxSurge 0; cut m1; wait 999; drain m0; wait 99 | 12 12 | Ready is False
      pickN 2; wait 9; suspend; drain m2; wait 99 | 0 12 12 | the placement is suspended
      drain m0; wait 9 | 0 12 12 | Ready is True
      drain m0; wait 9; uncordon m0; wait 9 | 12 12 12 | Ready is True
      drain m0; drain m1; drain m2; wait 99 | 0 0 12 | it has the last copy
      minAvailable 2; drain m0; drain m1; wait 99 | 0 12 12 | needs 2 other members available, and 1 are
      pick m0 m1; wait 9; drain m0; wait 99 | 12 12 0 | clusterNames names it
      pickN 2; wait 9; evict m2; wait 4 | 0 12 12 | status=Unknown, reason=Moving
      pickN 2; wait 9; evict m2; wait 2; restart; wait 99 | 12 12 0 | EvictionExecuted
      pickN 3; evict m2; wait 99 | 12 12 12 | Nothing is evicted, since no other member
      pickN 2; wait 9; minAvailable 2; evict m2; wait 9; minAvailable 0; wait 99 | 0 12 12 | EvictionNotExecuted
      pickN 2; wait 9; evict m0; wait 99 | 0 12 12 | not on a member named m0
      pick m0 m1; wait 9; evict m0; wait 99 | 12 12 0 | EvictionInvalid
      cordon m0; evict m0; wait 99 | 0 12 12 | EvictionExecuted
      cordon m0; evict m0; wait 99; uncordon m0; wait 9 | 12 12 12 | EvictionExecuted
      """)
  void aDrainOrEvictionReplacesBeforeItClears(String commands, String replicas, String words) {
    assertOutcome(commands, replicas, words);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pickN 1; wait 9; cut m2; wait 999 | 0 0 12 | Ready is False
      pickN 1; failover 60; wait 9; cut m2; wait 59 | 0 0 12 | Ready is False
      pickN 1; failover 60; wait 9; cut m2; wait 30; restart; wait 36 | 0 12 12 | Ready is True
      pickN 1; failover 60; wait 9; cut m2; wait 999; reconnect m2; wait 1 | 0 12 0 | Ready is True
      pickN 1; failover 60; wait 9; cut m2; wait 61; reconnect m2; wait 1 | 0 0 12 | FailedOver
      pickN 1; failover 60; wait 9; cut m1; cut m2; wait 999 | 0 0 12 | Ready is False
      pickN 1; failover 60; wait 9; cut m1; cut m2; wait 999; reconnect m1; wait 59 | 0 0 12 | Ready is False
      pickN 1; failover 60; wait 9; cut m1; cut m2; wait 999; reconnect m1; wait 69 | 0 12 12 | FailedOver
      pickN 3; failover 60; cut m2; wait 999 | 12 12 12 | no other member can take its place
      """)
  void failoverWaitsAndSparesAFleetThatIsMostlyLost(
      String commands, String replicas, String words) {
    assertOutcome(commands, replicas, words);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      split; wait 99 | 4 4 4 | Ready is True
      cut m2; split; wait 99 | 12 12 12 | Ready is False
      cut m2; split; wait 199 | 4 4 12 | Ready is False
      split; wait 99; drain m0; wait 4 | 4 4 4 | Ready is False
      split; wait 99; drain m0; wait 6 | 4 6 4 | Ready is False
      split; wait 99; drain m0; wait 11 | 0 6 6 | Ready is True
      split; wait 99; maxUnavailable 0; drain m0; wait 99 | 0 6 6 | Ready is True
      split; wait 99; External; drain m0; wait 99 | 0 6 6 | Ready is True
      split; wait 99; cut m1; wait 999; drain m0; wait 999 | 4 4 6 | Ready is False
      split; wait 99; cut m1; wait 999; drain m0; wait 999; reconnect m1; wait 99 | 0 6 6 | Ready is True
      pick m0 m1; split; wait 99; pick m0 m1 m2; wait 4 | 6 6 0 | Ready is False
      pick m0 m1; split; wait 99; pick m0 m1 m2; wait 6 | 4 4 4 | Ready is True
      pick m0 m1; split; wait 99; pick m2 m3; wait 99 | 0 0 6 6 | Ready is True
      capacity m0 200; split cpu; wait 99 | 6 3 3 | Ready is True
      capacity m0 200; split cpu; wait 99; capacity m0 165; capacity m1 119; restart; wait 99 | 6 3 3 | Ready is True
      capacity m0 200; split cpu; wait 99; capacity m0 100; wait 4 | 6 3 3 | Ready is False
      capacity m0 200; split cpu; wait 99; capacity m0 100; wait 99 | 4 4 4 | Ready is True
      pickN 2; failover 60; split; wait 99; cut m2; wait 99 | 6 6 6 | Ready is True
      """)
  void sharesGrowBeforeOthersShrink(String commands, String replicas, String words) {
    assertOutcome(commands, replicas, words);
  }
}
