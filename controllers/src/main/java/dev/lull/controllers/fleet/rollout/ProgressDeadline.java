package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Progress;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.WakeTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Fails a revision that makes no progress for {@code progressDeadlineSeconds}, and rolls it back if
 * the placement asks for that. Waits, approvals and pauses do not count.
 */
final class ProgressDeadline {
  private static final int MOST_NAMED = 20;

  private ProgressDeadline() {}

  /**
   * Sets a deadline for a revision that is about to go out, and drops one that no longer applies.
   */
  static PlacementRecord begin(Inputs in, PlacementRecord record, long lastTarget) {
    Release.Deadline last = record.release().deadline();
    Progress progress = record.progress();
    Release.Deadline next = last;
    if (in.spec().strategy().progressDeadline().isEmpty()
        || record.isRestoration(progress.target())) {
      next = null;
    } else if (last != null
        ? last.revision() != progress.target()
        : progress.target() != progress.stable() || progress.target() != lastTarget) {
      // The stable revision may itself have failed in its last wave.
      long fallback = last != null ? last.fallback() : progress.stable();
      next = new Release.Deadline(progress.target(), fallback, null, false, List.of());
    }
    return record.with(record.release().withDeadline(next));
  }

  /** Whether this very revision has missed a deadline that the placement still has. */
  static boolean hasFailed(Inputs in, PlacementRecord record, long revision) {
    Release.Deadline deadline = record.release().deadline();
    return deadline != null
        && deadline.exceeded()
        && deadline.revision() == revision
        && in.spec().strategy().progressDeadline().isPresent();
  }

  /** The record once the deadline has been held against the members as a wave has left them. */
  static PlacementRecord check(
      Inputs in,
      PlacementRecord record,
      List<MemberState> states,
      Optional<Blocker> blocker,
      WakeTime wake) {
    Release release = record.release();
    Release.Deadline deadline = release.deadline();
    List<MemberState> picked =
        states.stream().filter(it -> record.picks().members().contains(it.name())).toList();
    if (deadline == null
        || picked.stream().anyMatch(it -> it.report().isEmpty() && it.silentSince().isEmpty())) {
      return record;
    }
    Trials trials = new Trials(in, record, states);
    List<MemberState> failing =
        picked.stream().filter(it -> isFailing(in, it, deadline, trials)).toList();
    if (failing.isEmpty() && isEverywhere(in, picked, deadline)) {
      return record.with(release.withDeadline(null));
    }
    if (deadline.exceeded()) {
      return record;
    }
    boolean halted = in.spec().suspend() || blocker.filter(Blocker::isHalt).isPresent();
    if (halted || (failing.isEmpty() && blocker.filter(Blocker::isTrouble).isEmpty())) {
      return with(
          record,
          new Release.Deadline(deadline.revision(), deadline.fallback(), null, false, List.of()));
    }
    Instant stuck = requireNonNullElse(deadline.stuckSince(), in.now());
    Instant lastWave =
        picked.stream().map(it -> it.assignment().since()).reduce(stuck, Comparators::max);
    Instant due = lastWave.plus(in.spec().strategy().progressDeadline().orElseThrow());
    // A newer revision that waits its turn takes over by itself.
    if (in.now().isBefore(due) || blocker.orElse(null) instanceof Blocker.OlderRevision) {
      if (in.now().isBefore(due)) {
        wake.at(due);
      }
      return with(
          record,
          new Release.Deadline(deadline.revision(), deadline.fallback(), stuck, false, List.of()));
    }
    wake.at(in.now());
    return fail(
        in, record, deadline, failing.stream().map(MemberState::name).limit(MOST_NAMED).toList());
  }

  private static PlacementRecord fail(
      Inputs in, PlacementRecord record, Release.Deadline deadline, List<String> members) {
    PlacementRecord failed =
        record.with(
            record
                .release()
                .withDeadline(
                    new Release.Deadline(
                        deadline.revision(), deadline.fallback(), null, true, members))
                .endingRun(StagedRun.Outcome.DEADLINE_EXCEEDED));
    return in.spec().strategy().autoRollback() && deadline.fallback() != deadline.revision()
        ? Undos.restore(in, failed, deadline.fallback(), true, members).orElse(failed)
        : failed;
  }

  private static PlacementRecord with(PlacementRecord record, Release.Deadline deadline) {
    return record.with(record.release().withDeadline(deadline));
  }

  /** The first revision has no trials, and nothing older to blame. */
  private static boolean isFailing(
      Inputs in, MemberState state, Release.Deadline deadline, Trials trials) {
    Assignment held = state.assignment();
    return held.revision() == deadline.revision()
        && held.admitted()
        && (trials.isUnproved(state)
            || (deadline.fallback() == 0
                && held.trial() == null
                && !in.isLost(state)
                && state.hasFailure()));
  }

  /** A failure must outlast an outage, or the lost members would get the revision afterwards. */
  private static boolean isEverywhere(
      Inputs in, List<MemberState> picked, Release.Deadline deadline) {
    Predicate<MemberState> holds = it -> it.assignment().revision() == deadline.revision();
    return picked.stream().anyMatch(holds)
        && picked.stream().allMatch(holds.or(it -> !deadline.exceeded() && in.isLost(it)));
  }
}
