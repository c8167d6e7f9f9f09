package dev.lull.controllers.fleet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.lull.model.Condition;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the decider makes of chosen histories, on a fake clock. Each row gives the commands, the
 * image on each member afterwards, and what the condition Ready then says. The default budget of
 * three members is 1. The simulator's rules are checked along the way.
 */
class DecisionTableTest {
  static void assertOutcome(String commands, String images, String ready) {
    List<String> expected = Splitter.on(' ').splitToList(images);
    World world = Script.play(expected.size(), commands);

    assertThat(images(world)).isEqualTo(expected);
    assertThat(ready(world).reason() + ": " + ready(world).message()).contains(ready);
  }

  static List<String> images(World world) {
    return world.members.stream()
        .map(it -> it.cluster.image())
        .map(it -> it.isEmpty() ? "-" : it)
        .toList();
  }

  static Condition ready(World world) {
    return Iterables.getLast(world.status.conditions());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      release bad; wait 999                                                       | bad good good | it waits for member m0: Deployment
      override bad; label x m0 m1 m2; wait 999                                    | bad good good | RollingOut
      label good m0 m1 m2; override by-label; wait 9; label bad m0 m1 m2; wait 999 | bad good good | RollingOut
      label bad m0 m1 m2; wait 9; override by-label; wait 999                     | bad good good | RollingOut
      label good m0 m1 m2; override by-label; wait 9; label bad m1; wait 999; label bad m2; wait 999 | good bad good | RollingOut
      ReportDiff; wait 9; release bad; wait 99                                    | good good good | Differs
      ReportDiff; wait 9; release bad; wait 9; ClientSideApply; wait 999          | bad good good | Differs
      ReportDiff; release bad; wait 1; ClientSideApply; wait 999                  | bad good good | RollingOut
      release bad; wait 9; lose record; wait 999                                  | bad good good | RollingOut
      release bad; wait 9; restart; wait 999                                      | bad good good | RollingOut
      suspend; release bad; wait 99                                               | good good good | Suspended
      suspend; release bad; wait 99; resume; wait 999                             | bad good good | RollingOut
      maxUnavailable 2; release bad; wait 999                                     | bad bad good good good | members m0, m1
      maxUnavailable 50%; release bad; wait 999                                   | bad bad bad good good | RollingOut
      maxUnavailable 100%; release bad; wait 0                                    | bad bad bad | NotAvailableYet
      maxUnavailable 0; release new; wait 999                                     | good good good | maxUnavailable is 0
      """)
  void everyChangePassesTheBudget(String commands, String images, String ready) {
    assertOutcome(commands, images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pick m0; wait 9; maxUnavailable 0; pick m1; wait 4                          | good good - | it waits for member m1
      pick m0; wait 9; maxUnavailable 0; pick m1; wait 6                          | - good - | Ready
      pick m0; wait 9; pick m1; wait 4                                            | good good - | RollingOut
      pick m0; wait 9; maxSurge 0; pick m1; wait 1                                | - good - | NotAvailableYet
      pick m0; wait 9; maxSurge 0; maxUnavailable 0; pick m1; wait 99             | good - - | maxUnavailable is 0
      pick m0; wait 9; maxUnavailable 100%; pick m1; wait 0                       | - good - | NotAvailableYet
      pick m0 m1 m2; maxUnavailable 100%; release bad; wait 9; maxUnavailable 1; pick m3 m4 m5; wait 999 | - bad bad bad bad - | RollingOut
      pick m0 m1; wait 9                                                          | good good - | Ready
      edit guarded 1; refuse m0 m1 m2; maxUnavailable 100%; wait 9; maxUnavailable 1; pick m0 m1; wait 9 | good good - | Forbidden
      edit guarded 1; refuse m0 m1 m2; maxUnavailable 3; wait 9; maxUnavailable 1; pick m0 m1; wait 9 | good good good | Forbidden
      pick m0 m1; wait 9; release bad; wait 9; pick m0 m1 m2; wait 99             | bad good good | RollingOut
      pick m0; wait 9; release bad; wait 99; pick m0 m1; wait 999                 | bad good - | it waits for member m0
      pick m0; wait 9; release bad; wait 99; pick m1; wait 999                    | - good - | Unproved
      pick m0; wait 9; release new; wait 99; pick m0 m1; wait 9                   | new new - | Ready
      pick m0; wait 9; release bad; wait 99; pick m0 m1; wait 9; release fix; wait 99 | fix fix - | Ready
      pick m0 m1; maxUnavailable 3; wait 9; release bad; wait 99; pick m0 m1 m2; wait 999 | bad bad good | RollingOut
      pick m0 m1; wait 9; release new; wait 99; pick m0 m1 m2; wait 9             | new new new | Ready
      """)
  void movesKeepTheFloor(String commands, String images, String ready) {
    assertOutcome(commands, images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      refuse m0 m1 m2; maxUnavailable 3; edit guarded 1; wait 9; maxUnavailable 1; release bad; wait 999 | bad good good | The rollout waits for member m0: Deployment
      refuse m0 m1 m2; maxUnavailable 100%; edit guarded 1; wait 9; maxUnavailable 1; release new; wait 99 | new new new | Forbidden
      refuse m0 m1 m2; maxUnavailable 3; edit guarded 1; wait 9; maxUnavailable 1; release new; wait 99 | new good good | Forbidden
      maxUnavailable 3; release bad; wait 9; maxUnavailable 1; release bad-2; wait 999 | bad-2 bad bad | RollingOut
      maxUnavailable 3; release bad; wait 9; maxUnavailable 1; release fix; wait 6 | fix bad bad | RollingOut
      maxUnavailable 3; release bad; wait 9; maxUnavailable 1; release fix; wait 99 | fix fix fix | Ready
      refuse m0; maxUnavailable 100%; edit guarded 1; wait 9; maxUnavailable 1; release bad; wait 999 | good bad good | Forbidden
      refuse m0; maxUnavailable 3; edit guarded 1; wait 9; maxUnavailable 1; release bad; wait 999 | bad good good | Forbidden
      refuse m0; edit guarded 1; release new; wait 999                            | new good good | Forbidden
      refuse m2; edit guarded 1; wait 9; release new; wait 60                     | good good new | Forbidden
      refuse m2; edit guarded 1; wait 9; release new; wait 200                    | new new new | Forbidden
      release bad; wait 9; release fix; wait 99                                   | fix fix fix | Ready
      release bad; wait 9; release good; wait 10                                  | good good good | Ready
      """)
  void anOlderFailureNeitherLiftsTheLimitNorBlocksAFix(
      String commands, String images, String ready) {
    assertOutcome(commands, images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      release bad; wait 9; edit config 1; wait 999                                | bad good good | RollingOut
      release bad; wait 999; edit config 1; wait 999; edit config 2; wait 999     | bad good good | RollingOut
      label x m2; override bad; wait 9; edit config 1; wait 999; label x m0 m1; wait 999 | good good bad | it waits for member m2
      release half; wait 10; release bad; wait 999                                | half bad good | RollingOut
      release new; wait 8                                                         | new good good | RollingOut
      release new; wait 12                                                        | new new good | RollingOut
      cut m2; release fix; wait 110                                               | good good good | Unreachable
      cut m2; release fix; wait 135                                               | fix fix good | Unreachable
      cut m2; unreachableGraceSeconds 10; release fix; wait 25                    | fix fix good | Unreachable
      cut m2; release bad; wait 999; reconnect m2; wait 999                       | bad good good | RollingOut
      cut m2; release fix; wait 999; reconnect m2; wait 9                         | fix fix fix | Ready
      blackhole m0; release fix; wait 160                                         | good fix fix | Unreachable
      blackhole m0; release bad; wait 999; reconnect m0; wait 999                 | good bad good | RollingOut
      release bad; wait 5; cut m0; wait 999; edit config 1; wait 999              | bad good good | stopped answering
      release bad; wait 5; cut m0; wait 999; release fix; wait 99                 | bad fix fix | Unreachable
      """)
  void laterWavesWaitForEarlierOnes(String commands, String images, String ready) {
    assertOutcome(commands, images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      release bad; wait 9; drain m0; wait 999                                     | - good good | Unproved: A change had not been proved when member m0 left
      release bad; wait 9; drain m0; wait 99; restart; wait 999                   | - good good | Unproved
      release bad; wait 9; drain m0; wait 99; uncordon m0; wait 999               | good good good | Unproved
      release bad; wait 9; cordon m0; evict m0; wait 999                          | - good good | Unproved
      release bad; wait 9; pick m1 m2; wait 999                                   | - good good | Unproved
      release bad; wait 9; drain m0; wait 99; confirm; wait 999                   | - bad good | it waits for member m1
      release bad; wait 9; drain m0; wait 99; confirm; wait 9; drain m1; wait 999 | - - good good | member m1 left
      maxUnavailable 2; release new; wait 4; pick m2 m3 m4; wait 9; pick m0 m1 m2 m3 m4; wait 9; confirm; wait 99 | new new new new new | Ready
      release bad; wait 9; drain m0; wait 99; release fix; wait 99                | - fix fix | Ready
      release bad; wait 9; drain m0; wait 99; edit config 1; wait 999             | - good good | Unproved
      release bad; edit config 1; wait 9; drain m0; wait 99; release fix; wait 99 | - fix fix | Ready
      split; wait 99; release bad; wait 9; drain m0; wait 99; edit config 1; wait 999 | bad good good | Unproved
      override bad; wait 9; label x m0; wait 9; label x m1; wait 9; drain m0; wait 999 | - good good | Unproved
      override bad; wait 9; label x m0; wait 9; drain m0; wait 99; release new; wait 99 | - new new | Ready
      override bad; wait 9; label x m0; wait 9; drain m0; wait 99; label x m1; wait 999 | - good good | Unproved
      release bad; wait 9; drain m0; wait 99; undo; wait 99                       | - good good | RolledBack
      rollback 60; release bad; wait 9; drain m0; wait 999                        | - good good | RolledBack
      release new; wait 5; drain m0; wait 99; confirm; wait 99                    | - new new | Ready
      release new; wait 10; drain m1; wait 99                                     | new - new | Ready
      maxUnavailable 2; release new; wait 5; drain m0; wait 99                    | - new new new new | Ready
      pickN 2; wait 9; release bad; wait 9; drain m1; wait 999                    | good - good | Unproved
      pickN 2; failover 60; wait 9; release bad; wait 5; cut m1; wait 999         | good bad good | Unproved
      pickN 2; failover 60; wait 9; release bad; wait 5; cut m1; wait 999; reconnect m1; wait 999 | good - good | Unproved
      pickN 2; failover 60; wait 9; blackhole m1; release new; wait 999           | new good new | Ready
      release new; wait 5; cut m0; wait 999; pick m1 m2; wait 99                  | new new new | Unreachable
      """)
  void aMemberThatLeavesProvesNothing(String commands, String images, String ready) {
    assertOutcome(commands, images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      select ConfigMop; release new; wait 999                                     | good good good | NothingSelected: Nothing is found for v1 ConfigMop
      select ConfigMop; release new; wait 9; lose record; wait 999                | good good good | NothingSelected
      select ConfigMop; release new; wait 9; select ConfigMap; wait 99            | new new new | Ready
      select ConfigMop; release new; wait 9; confirm; wait 99                     | new new new | UnknownKind
      select ConfigMop; wait 9; select ConfigMap; wait 9; select ConfigMop; release new; wait 99 | good good good | NothingSelected
      misspell; wait 999                                                          | good good good | No member is found for the cluster name n0
      misspell; wait 9; lose record; wait 999                                     | good good good | the earlier picks stand
      misspell; wait 9; confirm; wait 9                                           | - good good | TooFewMembers: Picked 2 members of 3
      pick nobody; wait 999                                                       | good good good | the earlier picks stand
      pick nobody; wait 9; confirm; wait 99                                       | - - - | TooFewMembers
      backup; release new; wait 99; restore; wait 999                             | new new new | UnknownContent: The hub does not know the content on members m0, m1, m2
      backup; release new; wait 99; restore; release bad; wait 999                | new new new | UnknownContent
      maxUnavailable 100%; backup; release new; wait 99; restore; release bad; wait 999 | new new new | UnknownContent
      backup; release new; wait 99; restore; wait 9; confirm; wait 2              | good new new | RollingOut
      backup; release new; wait 99; restore; wait 9; confirm; wait 99             | good good good | Ready
      backup; release new; wait 99; restore; wait 9; confirm; wait 99; backup; release next; wait 99; restore; wait 99 | next next next | UnknownContent
      pick m0; wait 99; pick m0 m1; wait 99; backup; release new; wait 99; restore; wait 999 | new new - | does not know the content on members m0, m1
      backup; restore; wait 9                                                     | good good good | Ready
      lose all; wait 9                                                            | good good good | Ready
      release bad; wait 9; lose all; wait 999                                     | bad good good | UnknownContent
      release bad; wait 9; lose all; wait 9; confirm; wait 999                    | bad good good | RollingOut
      """)
  void anAccidentIsHeldUntilItIsConfirmed(String commands, String images, String ready) {
    assertOutcome(commands, images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      release new                                                                 | good good good | EditPending
      release new; wait 1; release good; wait 1                                   | good good good | Ready
      label x m1; override by-label; wait 99; label y m1                          | good x good | Pending
      restart                                                                     | good good good | Ready
      """)
  void readyIsTrueOnlyOfWhatTheHubHoldsNow(String commands, String images, String ready) {
    assertOutcome(commands, images, ready);
  }

  @Test
  void aDeliberateRemovalGoesAheadInWaves() {
    World world = Script.play(3, "edit extra 1; wait 99; delete extra; wait 9");

    assertThat(world.members).allMatch(member -> member.cluster.ids().size() == 3);
    assertThat(ready(world).holds()).isTrue();
  }

  @Test
  void editsThreeSecondsApartBecomeOneRevision() {
    World world = Script.play(3, "");

    IntStream.range(0, 11).forEach(step -> Script.play(world, "edit config e" + step + "; wait 3"));
    Script.play(world, "wait 9");

    assertThat(world.status.revision()).isEqualTo(2);
    assertThat(ready(world).holds()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"3, 3", "3, 5", "6, 7", "6, 12"})
  void steadyEditsStarveNoMember(int size, int secondsApart) {
    World world = Script.play(size, "");

    for (int round = 0; round < 3; round++) {
      List<String> before = images(world);
      for (int second = 0; second < 180; second += secondsApart) {
        Script.play(world, "release v%s-%s; wait %s".formatted(round, second, secondsApart));
      }
      assertThat(images(world)).doesNotContainAnyElementsOf(before);
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      restart; wait 99                                                            | 0
      label unused m0; wait 99                                                    | 0
      release new; wait 99                                                        | 4
      release new; wait 99; restart; wait 99                                      | 4
      release bad; wait 99; restart; wait 999                                     | 1
      maxUnavailable 100%; release new; wait 99                                   | 1
      """)
  void theRecordIsWrittenOnceForEachWaveWhateverItsSize(String commands, int writes) {
    for (int size : List.of(4, 40)) {
      assertThat(Script.play(size, commands).recordWrites - 1).isEqualTo(writes);
    }
  }
}
