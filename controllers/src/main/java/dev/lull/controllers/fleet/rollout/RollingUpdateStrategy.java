package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Comparators;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Progress;
import dev.lull.controllers.fleet.model.WakeTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Sends the newest revision to every member, a wave at a time.
 *
 * <p>A newer revision restarts the rollout at the first wave. Steady edits would thus never reach
 * the last one, so after a few restarts the running revision is finished first, unless it fails or
 * takes too long.
 */
final class RollingUpdateStrategy implements RolloutStrategy {
  /**
   * A member with an older failure can prove the least, so it goes last. Among the others, those
   * that tried the last revision try this one too, which keeps mistakes to the same members.
   */
  static final Comparator<MemberState> ORDER =
      Comparator.comparing(MemberState::hasFailure)
          .thenComparing(state -> state.assignment().revision(), Comparator.reverseOrder())
          .thenComparing(MemberState::name);

  private static final int FREE_RESTARTS = 3;
  private static final Duration FIRST_PATIENCE = Duration.ofMinutes(1);

  /** A Deployment's default progress deadline. */
  private static final Duration LONGEST_PATIENCE = Duration.ofMinutes(10);

  @Override
  public Turn next(Inputs in, PlacementRecord record, List<MemberState> states, WakeTime wake) {
    return Turn.open(
        record.with(progress(in, record, states, wake)).with(record.release().withRun(null)),
        ORDER);
  }

  private static Progress progress(
      Inputs in, PlacementRecord record, List<MemberState> states, WakeTime wake) {
    Progress progress = record.progress();
    long newest = record.newestNumber();
    if (progress.target() == newest) {
      return progress;
    }
    if (progress.target() == progress.stable()
        || record.isRevert()
        || record.release().hasFailed()
        || record.release().undo() != null) {
      return new Progress(newest, progress.stable(), 0);
    }
    Optional<Instant> lastWave =
        states.stream()
            .map(MemberState::assignment)
            .filter(held -> held.trial() != null && held.revision() == progress.target())
            .map(Assignment::since)
            .max(Comparator.naturalOrder());
    if (lastWave.isEmpty()) {
      return new Progress(newest, progress.stable(), progress.restarts());
    }
    if (progress.restarts() >= FREE_RESTARTS && canFinish(in, record, states)) {
      Instant until = lastWave.get().plus(patience(progress.restarts()));
      if (in.now().isBefore(until)) {
        wake.at(until);
        return progress;
      }
    }
    return new Progress(newest, progress.stable(), progress.restarts() + 1);
  }

  private static boolean canFinish(Inputs in, PlacementRecord record, List<MemberState> states) {
    Trials trials = new Trials(in, record, states);
    return !in.limits().isUnlimited()
        && !in.spec().paused()
        && !in.spec().strategy().applyStrategy().onlyReportsDiff()
        && Target.of(in, record, record.progress().target()).isPresent()
        && states.stream()
            .flatMap(state -> trials.newProblems(state).stream())
            .noneMatch(problem -> problem.type() == Problem.Type.NOT_APPLIED);
  }

  /** It doubles with each further restart, so that slow waves get through too. */
  private static Duration patience(int restarts) {
    long factor = 1L << Math.min(restarts - FREE_RESTARTS, 10);
    return Comparators.min(FIRST_PATIENCE.multipliedBy(factor), LONGEST_PATIENCE);
  }
}
