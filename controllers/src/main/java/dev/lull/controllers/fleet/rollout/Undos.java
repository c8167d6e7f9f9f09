package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.Trial;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Brings an earlier revision back, as a new one with the same content. The hub's objects stay as
 * they are, and the undo stands until they change.
 */
public final class Undos {
  private Undos() {}

  /**
   * The revision that an undo brings back if none is named; 0 if it is to do nothing. Scripts undo
   * whenever a wait fails, so it does nothing if the release is undone already or is not to blame.
   *
   * @param hubReadable whether all that the placement selects can be read
   */
  public static long previous(RolloutDecision decision, boolean hubReadable) {
    PlacementRecord record = decision.record();
    long target = record.progress().target();
    if (record.revision(target).isEmpty() || isUndone(record)) {
      return 0;
    }
    Release.Deadline deadline = record.release().deadline();
    if (deadline != null && deadline.fallback() != 0) {
      return deadline.fallback();
    }
    if (target != record.progress().stable()) {
      return lastGood(record);
    }
    if (decision.holds().stream().anyMatch(it -> it.cause() == Hold.Cause.DROPPED_TRIAL)) {
      return before(record, target);
    }
    boolean accepted =
        decision.intake() instanceof Intake.Current || decision.intake() instanceof Intake.Pending;
    if (!accepted || !hubReadable || !decision.holds().isEmpty()) {
      return 0;
    }
    if (decision.members().stream().anyMatch(Undos::castsDoubt)) {
      return before(record, target);
    }
    if (!record.newest().orElseThrow().released()) {
      // No member has the newest revision yet, as when it waits for a run.
      return lastGood(record);
    }
    boolean otherTrouble =
        !decision.schedule().condition().holds()
            || decision.members().stream().anyMatch(it -> it.silentSince().isPresent());
    return otherTrouble ? 0 : before(record, target);
  }

  private static boolean isUndone(PlacementRecord record) {
    Release.Undo undo = record.release().undo();
    long newest = record.newestNumber();
    return undo != null
        && record.progress().target() == newest
        && (undo.automatic() || record.isRestoration(newest));
  }

  private static boolean castsDoubt(MemberState state) {
    Trial trial = state.assignment().trial();
    return !state.assignment().isLeaving()
        && (trial == null ? state.hasFailure() : !trial.passed());
  }

  private static long lastGood(PlacementRecord record) {
    return record
        .revision(record.progress().stable())
        .filter(Revision::released)
        .map(Revision::number)
        .orElseGet(() -> lastReleased(record, any -> true));
  }

  /** The last released revision with other content. For a copy, that is not what it undid. */
  private static long before(PlacementRecord record, long number) {
    Revision current = record.revision(number).orElseThrow();
    long below = current.copyOf() == 0 ? number : current.copyOf();
    return lastReleased(record, it -> it.number() < below && !it.digest().equals(current.digest()));
  }

  private static long lastReleased(PlacementRecord record, Predicate<Revision> test) {
    return Lists.reverse(record.revisions()).stream()
        .filter(it -> it.released() && test.test(it))
        .mapToLong(Revision::number)
        .findFirst()
        .orElse(0);
  }

  /** The revision that {@code spec.rollbackTo} asks for in vain, since it is not stored. */
  public static Optional<Long> unknown(PlacementSpec spec, PlacementRecord record) {
    return Optional.ofNullable(spec.rollbackTo())
        .filter(
            request ->
                !request.equals(record.release().request())
                    && request.from() == record.newestNumber())
        .map(PlacementSpec.RollbackTo::revision);
  }

  /** Carries out {@code spec.rollbackTo}, if it is new and was made for the newest revision. */
  static PlacementRecord requested(Inputs in, PlacementRecord stored) {
    PlacementRecord record =
        isRedone(stored) ? stored.with(stored.release().withUndo(null)) : stored;
    PlacementSpec.RollbackTo request = in.spec().rollbackTo();
    if (Objects.equals(request, record.release().request())) {
      return record;
    }
    PlacementRecord noted = record.with(record.release().withRequest(request));
    if (request == null || request.from() != record.newestNumber()) {
      return noted;
    }
    return restore(in, noted, request.revision(), false, List.of()).orElse(record);
  }

  /** An update run of the revision that was undone ends the undo. */
  private static boolean isRedone(PlacementRecord record) {
    Release.Undo undo = record.release().undo();
    StagedRun run = record.release().run();
    return undo != null
        && run != null
        && !run.name().isEmpty()
        && run.revision() == undo.undone()
        && record.progress().target() == undo.undone();
  }

  /** Empty if that revision cannot be read. */
  static Optional<PlacementRecord> restore(
      Inputs in, PlacementRecord record, long number, boolean automatic, List<String> failedOn) {
    return Target.of(in, record, number)
        .map(
            old -> {
              long undone = record.ofHub().orElseThrow().number();
              Revision copy =
                  old.revision()
                      .copy(
                          record.newestNumber() + 1,
                          in.spec().strategy().applyStrategy(),
                          in.now());
              PlacementRecord next = record.with(copy, old.content(), Set.of());
              Release release =
                  next.release().withUndo(new Release.Undo(undone, automatic, failedOn));
              return next.isRestoration(copy.number())
                  ? next.aimedAt(copy.number())
                      .with(release.withDeadline(null).endingRun(StagedRun.Outcome.UNDONE))
                  : next.with(release);
            });
  }
}
