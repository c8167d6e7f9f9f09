package dev.lull.controllers.fleet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.lull.controllers.fleet.api.RolloutStatus;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Stages, runs, undos and deadlines, in rows like those of {@link DecisionTableTest}. m0 is the
 * canary.
 */
class ReleaseTableTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      stages canary; release new; wait 999 | new good good good | approval after stage canary: lull rollout approve shop
      stages canary; release new; wait 12; approve; wait 20 | new good good good | it waits after stage canary until
      stages canary; release new; wait 12; approve; wait 28 | new new new good | RollingOut
      stages canary; maxUnavailable 1; release new; wait 12; approve; wait 28 | new new good good | RollingOut
      stages canary; maxUnavailable 100%; release new; wait 999 | new good good good | AwaitingApproval
      stages canary; release new; wait 99; approve; wait 99 | new new new new | Ready
      stages canary; release bad; wait 99; approve; wait 999 | bad good good | it waits for member m0
      stages canary; release new; wait 12; approve; release newer; wait 999 | newer good good | AwaitingApproval
      stages canary; release new; wait 12; approve; wait 20; restart; wait 8 | new new new | NotAvailableYet
      stages canary; release new; wait 99; lose record; wait 999 | new good good | AwaitingApproval
      stages canary; cut m0; release new; wait 999; approve; wait 999 | good good good | Unreachable
      stages canary; cut m2; release new; wait 999; approve; wait 99; reconnect m2; wait 99 | new new new | Ready
      stages canary; release bad; wait 99; release good; wait 20 | good good good | Ready
      pick m0 m1; wait 9; stages canary; release new; wait 99; pick m0 m1 m2; wait 99 | new good good | AwaitingApproval
      pick m0 m1; wait 9; stages canary; release new; wait 99; damage; pick m0 m1 m2; wait 99 | new good - | AwaitingApproval
      pick m0 m1; wait 9; stages canary; release new; wait 99; damage; pick m0 m1 m2; wait 99; approve; wait 99 | new new new | Ready
      stages canary; refuse m1; edit guarded 1; wait 99; approve; wait 99; edit guarded 0; release fix; wait 99 | fix good good | approval after stage canary
      stages nothing; release new; wait 999 | good good good | no ClusterStagedUpdateStrategy is named nothing
      stages misspelled; release new; wait 999 | good good good | no stage of the strategy misspelled selects member m0
      stages overlapping; release new; wait 99; approve; wait 99 | new new new | Ready
      stages gated; release new; wait 999 | good good good | approval before stage all
      stages gated; release bad; wait 9; approve; wait 999 | bad bad good good | RollingOut
          stages canary; release new; wait 12; cut m0; wait 999; approve; wait 999 | new good good | Unreachable
          stages canary; release new; wait 12; cut m0; wait 999; reconnect m0; approve; wait 99 | new new new | Ready
          stages canary; release bad; wait 99; drain m0; wait 999; approve; wait 999 | - good good | stage canary lost its members
          stages canary; release bad; wait 99; drain m0; wait 99; release fix; wait 99; approve; wait 99 | - fix fix | Ready
          stages canary; release new; wait 12; drain m0; approve; wait 99 | - new new | Ready
      """)
  void everyRevisionRunsThroughTheNamedStages(String commands, String images, String ready) {
    DecisionTableTest.assertOutcome(commands, images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      External; release new; wait 999 | good good good | AwaitingRun |
      External; release new; run canary; wait 99 | new good good | AwaitingApproval | UpdateRunWaiting
      External; release new; run canary; wait 99; approve; wait 99 | new new new | Ready | UpdateRunSucceeded
      External; release new; initialize canary; wait 99; release newer; wait 99 | good good good | AwaitingRun | UpdateRunInitializedSuccessfully
      External; release new; initialize canary; wait 99; release newer; wait 9; state Run; wait 99; approve; wait 99 | new new new | AwaitingRun | UpdateRunSucceeded
      External; release new; run canary; wait 99; state Stop; approve; wait 99 | new good good | Paused | UpdateRunStopped
      External; release new; run canary; wait 99; state Stop; approve; restart; state Run; wait 20 | new new new | Ready | UpdateRunSucceeded
      External; release new; run canary; wait 12; approve; unrun; wait 99 | new good good | AwaitingRun |
      External; release bad; run canary; wait 99; run canary 0; wait 99; approve; wait 9 | good good good | AwaitingRun | UpdateRunFailed UpdateRunSucceeded
      External; release bad; run canary; wait 99; undo; wait 99 | good good good | RolledBack | UpdateRunFailed
      release new; run canary; wait 9; undo; wait 9; External; wait 99 | good good good | RolledBack | UpdateRunFailed
      External; rollback 20; release bad; run canary; wait 99 | good good good | RolledBack | UpdateRunFailed
      External; release new; run canary; wait 99; lose record; approve; wait 99 | new good good | AwaitingRun | UpdateRunFailed
      External; release new; run canary 7; wait 9 | good good good | AwaitingRun | UpdateRunInitializedFailed
      External; release new; run canary 2; wait 99; release newer; wait 99 | good good good | AwaitingRun | UpdateRunFailed
      External; release new; run misspelled; run overlapping; run nothing; wait 99 | good good good | AwaitingRun | UpdateRunFailed UpdateRunFailed UpdateRunFailed
      run canary; wait 99 | good good good | Ready | UpdateRunFailed
      pick m0 m1; wait 9; External; pick m0 m2; wait 999 | good good - | AwaitingRun |
      pick m0 m1; wait 9; External; pick m0 m2; run canary; wait 99 | good good - | AwaitingApproval | UpdateRunWaiting
      pick m0 m1; wait 9; External; pick m0 m2; run canary; wait 99; approve; wait 99 | good - good | Ready | UpdateRunSucceeded
      """)
  void anExternalPlacementChangesOnlyInARun(
      String commands, String images, String ready, String runs) {
    World world = Script.play(3, commands);

    assertThat(String.join(" ", DecisionTableTest.images(world))).isEqualTo(images);
    assertThat(DecisionTableTest.ready(world).reason()).isEqualTo(ready);
    assertThat(
            world.objects.runs.stream()
                .map(run -> Iterables.getLast(run.status().conditions()).reason())
                .collect(Collectors.joining(" ")))
        .isEqualTo(Strings.nullToEmpty(runs));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      release bad; wait 9; undo; wait 999 | good good good | Revision 2, which the hub holds, was undone
      release bad; wait 9; undo; wait 9; restart; wait 999 | good good good | RolledBack
      release bad; wait 9; undo; wait 9; release new; wait 99 | new new new | Ready
      release bad; wait 9; undo; wait 9; release good; wait 9; release bad; wait 99 | bad good good | RollingOut
      release bad; wait 9; undo; wait 9; override new; wait 99 | good good good | would bring back the objects of revision 2
      release bad; wait 9; undo; wait 9; override new; wait 9; confirm; wait 99 | bad good good | RollingOut
      release bad; wait 9; undo; wait 9; label x m2; override new; wait 9; release good; wait 99 | good good new | Ready
      label x m0; override bad; wait 9; undo; wait 9; release new; wait 99 | good good good | would bring back the overrides of revision 2
      label x m0; override bad; wait 9; undo; wait 9; release new; wait 9; override newer; wait 99 | newer new new | Ready
      label x m0; override new; wait 99; undo; wait 99; select ConfigMop; release newer; wait 9; confirm; wait 9; confirm; wait 99 | new newer newer | UnknownKind
      release bad; wait 9; undo; wait 9; undo 2; wait 99 | bad good good | RollingOut
      maxUnavailable 3; release bad; wait 9; maxUnavailable 1; undo; wait 1 | good good good | RolledBack
      release new; wait 99; undo; wait 1 | good new new | RollingOut
      release new; wait 99; release newer; wait 99; undo; wait 99; undo 1; wait 99 | good good good | content of revision 1
      refuse m0 m1 m2; maxUnavailable 3; edit guarded 1; wait 9; release new; wait 99; maxUnavailable 1; undo; wait 1 | good new new | Forbidden
      stages canary; release new; wait 99; approve; wait 99; undo; wait 20 | good good good | RolledBack
      stages canary; release new; wait 99; undo; wait 99; undo 2; wait 999 | new good good | AwaitingApproval
      release new; wait 99; undo 7; wait 99 | new new new | names revision 7, which is not stored
      release new; wait 5; pause; wait 999 | new good good | paused until: lull rollout resume shop
      release new; wait 5; pause; wait 99; unpause; wait 99 | new new new | Ready
      release bad; wait 5; pause; undo; wait 99 | good good good | RolledBack
      """)
  void anUndoMendsFirstAndStandsUntilTheNextEdit(String commands, String images, String ready) {
    DecisionTableTest.assertOutcome(commands, images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      deadline 60; release bad; wait 60 | bad good good | RollingOut
      deadline 60; release bad; wait 70 | bad good good | Revision 2 made no progress on member m0: Deployment
      deadline 60; release bad; wait 40; restart; wait 30 | bad good good | ProgressDeadlineExceeded
      deadline 60; release bad; wait 70; release fix; wait 99 | fix fix fix | Ready
      deadline 60; refuse m0; edit guarded 1; release new; wait 70; accept m0; wait 999 | new good good | ProgressDeadlineExceeded
      deadline 60; refuse m0; edit guarded 1; release new; wait 70; accept m0; undo 2; wait 99 | new new new | Ready
      deadline 60; release bad; wait 9; pause; wait 999 | bad good good | Paused
          deadline 60; stages canary; release bad; wait 99; release fix; wait 20 | fix good good | AwaitingApproval
          deadline 60; stages canary; refuse m0; edit guarded 1; release new; wait 99; accept m0; deadline 0; wait 999 | new good good | AwaitingApproval
          deadline 60; stages canary; refuse m0; edit guarded 1; release new; wait 99; accept m0; deadline 0; wait 99; approve; wait 99 | new new new | Ready
          deadline 60; stages canary; refuse m0; edit guarded 1; release new; wait 99; cut m1; cut m2; accept m0; wait 999; reconnect m1; reconnect m2; wait 999 | new good good | ProgressDeadlineExceeded
          deadline 60; pick m0 m1; wait 9; refuse m1; edit guarded 1; release new; wait 999; pick m0 m1 m2; wait 99 | new new good | ProgressDeadlineExceeded
      rollback 60; release bad; wait 999 | good good good | made no progress on member m0 and was rolled back
      rollback 60; maxUnavailable 100%; release bad; wait 999 | good good good | RolledBack
      rollback 60; refuse m2; edit guarded 1; release new; wait 999 | good good good | on member m2 and was rolled back
      rollback 60; release new; wait 99; release bad; wait 9; release bad-2; wait 999 | new new new | RolledBack
      rollback 8; release new; wait 999 | new new new | Ready
      rollback 60; stages canary; release new; wait 999 | new good good | AwaitingApproval
      rollback 60; release new; wait 99; restart; cut m1; wait 999 | new new new | Unreachable
      """)
  void aDeadlineFailsAStuckRelease(String commands, String images, String ready) {
    DecisionTableTest.assertOutcome(commands, images, ready);
  }

  /** Each row has a good second revision, and ends as a script does whose wait has failed. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      release bad; wait 99 | new new new | RolledBack
      release bad; wait 99; undo; wait 99 | new new new | RolledBack
      rollback 60; release bad; wait 999 | new new new | was rolled back
      select ConfigMop; release newer; wait 99 | new new new | NothingSelected
      misspell; wait 99 | new new new | the earlier picks stand
      pickN 5; wait 99 | new new new | TooFewMembers
      cut m2; wait 999 | new new new | Unreachable
      External; release newer; wait 99 | new new new | RolledBack
      release bad; wait 99; release new; wait 4 | new new new | Ready
      release bad; wait 99; drain m0; wait 99 | - new new | RolledBack
      refuse m2; edit guarded 1; release newer; wait 99 | new new new | RolledBack
      release bad; wait 9; release newer; wait 99; undo 3; wait 99 | newer newer newer | Ready
      pick m0; wait 9; release bad; wait 99; release bad-2; wait 99 | new - - | RolledBack
      """)
  void anUndoAfterAFailedWaitNeverUndoesAGoodRevision(
      String commands, String images, String ready) {
    DecisionTableTest.assertOutcome(
        "release new; wait 99; " + commands + "; undo; wait 999", images, ready);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      release bad; wait 9; undo; wait 99; lose record; wait 999 | good good good | WasStopped
      release bad; wait 9; undo; wait 99; lose record; wait 9; restart; wait 9; lose record; wait 999 | good good good | WasStopped
      release bad; wait 9; undo; wait 99; lose record; wait 9; release fix; wait 99 | fix fix fix | Ready
      release new; wait 99; undo; wait 99; lose record; wait 9; confirm; wait 99 | new new new | Ready
      rollback 60; release bad; wait 999; lose record; wait 999 | good good good | WasStopped
      release bad; wait 9; drain m0; wait 99; lose record; wait 999 | - good good | WasStopped
      deadline 60; refuse m0; edit guarded 1; release new; wait 70; lose record; accept m0; wait 999 | new good good | WasStopped
      """)
  void aStoppedReleaseStaysStoppedWhenTheRecordIsLost(
      String commands, String images, String ready) {
    DecisionTableTest.assertOutcome(commands, images, ready);
  }

  @Test
  void theFirstRevisionGoesThroughTheStagesToo() {
    World world = new World(3, Sabotage.NONE);

    Script.play(world, "stages canary; wait 99");
    assertThat(DecisionTableTest.images(world)).containsExactly("good", "-", "-");

    Script.play(world, "approve; wait 9");
    assertThat(DecisionTableTest.ready(world).holds()).isTrue();
  }

  @Test
  void aRestartInAWaitStoresNothing() {
    World world = Script.play(3, "rollback 60; stages canary; release new; wait 20");
    int writes = world.recordWrites;

    Script.play(world, "restart; wait 5");

    assertThat(world.recordWrites).isEqualTo(writes);
    assertThat(world.status.rollout().stages())
        .extracting(RolloutStatus.StageSummary::approvalRequest)
        .containsExactly("shop-r2-after-canary", "");
  }
}
