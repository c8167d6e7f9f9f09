package dev.lull.controllers.fleet.placement;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Context;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.status.StatusComposer;
import dev.lull.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes one placement's status at a rate that does not grow with its members. That it is no longer
 * Ready goes at once, whatever the rate. A new generation, or Ready again, goes as soon as a short
 * burst allows. Progress in between is gathered, for longer the longer it goes on. Replica counts
 * and back-reported statuses ride along with those writes, and alone wait longest of all.
 */
final class StatusWriter {
  private static final int BURST = 4;
  private static final int LONGEST_GATHERING = 8;

  private static final int OBSERVATION_GATHERING = 15;

  private final Duration interval;

  /** When the bucket of urgent writes will be full again. */
  private Instant rested = Instant.EPOCH;

  private @Nullable Instant outdatedSince;
  private @Nullable Instant observedSince;
  private int gathering = 1;
  private Instant lastWrite = Instant.EPOCH;

  StatusWriter(Duration interval) {
    this.interval = interval;
  }

  /**
   * Writes the status now, or asks to be woken when it may. Returns whether its progress is stored.
   */
  @CanIgnoreReturnValue
  boolean offer(Context<?> context, PlacementStatus stored, PlacementStatus next, WakeTime wake) {
    if (isSame(stored, next)) {
      outdatedSince = null;
      offerObservations(context, stored, next, wake);
      return true;
    }
    Instant now = context.cluster().clock().instant();
    if (outdatedSince == null) {
      outdatedSince = now;
      gathering = now.isAfter(lastWrite.plus(interval.multipliedBy(2))) ? 1 : gathering;
    }
    Condition before = ready(stored);
    Condition after = ready(next);
    boolean urgent =
        stored.observedGeneration() != next.observedGeneration() || before.holds() != after.holds();
    Instant due =
        urgent
            ? rested.minus(interval.multipliedBy(BURST - 1))
            : outdatedSince.plus(interval.multipliedBy(gathering));
    if (now.isBefore(due) && !(before.holds() && !after.holds())) {
      wake.at(due);
      return false;
    }
    boolean changed = context.status(next);
    rested = Comparators.max(rested, now).plus(interval);
    gathering = urgent ? 1 : Math.min(LONGEST_GATHERING, gathering * 2);
    outdatedSince = null;
    observedSince = null;
    lastWrite = now;
    if (changed && !after.reason().equals(before.reason())) {
      if (StatusComposer.isTrouble(after)) {
        context.warning(after.reason(), after.message());
      } else if (after.holds() && StatusComposer.isTrouble(before)) {
        context.event("Ready", "The placement has recovered from " + before.reason());
      }
    }
    return true;
  }

  private void offerObservations(
      Context<?> context, PlacementStatus stored, PlacementStatus next, WakeTime wake) {
    if (stored.placementStatuses().equals(next.placementStatuses())) {
      observedSince = null;
      return;
    }
    Instant now = context.cluster().clock().instant();
    observedSince = requireNonNullElse(observedSince, now);
    Instant due = observedSince.plus(interval.multipliedBy(OBSERVATION_GATHERING));
    if (now.isBefore(due)) {
      wake.at(due);
    } else {
      context.status(next);
      observedSince = null;
    }
  }

  private static List<MemberPlacementStatus> progress(PlacementStatus status) {
    return Lists.transform(status.placementStatuses(), MemberPlacementStatus::withoutObservations);
  }

  /** The server keeps conditions in an order of its own, and others may add theirs. */
  private static boolean isSame(PlacementStatus stored, PlacementStatus next) {
    return stored.conditions().containsAll(next.conditions())
        && stored.observedGeneration() == next.observedGeneration()
        && stored.revision() == next.revision()
        && stored.rollout().equals(next.rollout())
        && stored.history().equals(next.history())
        && stored.totals().equals(next.totals())
        && stored.selectedResources().equals(next.selectedResources())
        && stored.skippedResources().equals(next.skippedResources())
        && stored.selectorProblems().equals(next.selectorProblems())
        && stored.decisions().equals(next.decisions())
        && progress(stored).equals(progress(next));
  }

  private static Condition ready(PlacementStatus status) {
    return status.conditions().stream()
        .filter(condition -> condition.type().equals("Ready"))
        .findFirst()
        .orElse(Condition.unknown("Ready", "Pending", ""));
  }
}
