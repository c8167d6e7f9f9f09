package dev.lull.agent.release;

import com.google.common.collect.Comparators;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * When a wait without a timeout gives up: once the release has stood still for a while. A script
 * undoes a release whose wait fails, so one that is only slow must not fail it.
 */
final class Patience {
  private static final Duration LEAST = Duration.ofMinutes(5);
  private static final Duration MARGIN = Duration.ofMinutes(1);
  private static final Set<RolloutStatus.Phase> UP_TO_A_PERSON =
      EnumSet.of(
          RolloutStatus.Phase.AwaitingApproval,
          RolloutStatus.Phase.AwaitingRun,
          RolloutStatus.Phase.Paused);

  /** A member that flaps comes back to the same points, which is no progress. */
  private record Point(
      long revision, RolloutStatus.Phase phase, int members, long updatedPods, long readyPods) {}

  private final Set<Point> reached = new HashSet<>();
  private Instant stillSince;
  private Optional<Instant> end;

  Patience(Instant start) {
    stillSince = start;
    end = Optional.of(start.plus(LEAST));
  }

  /** Empty while the release waits for a person. */
  Optional<Instant> end() {
    return end;
  }

  /** Notes a placement whose status is about the awaited content. */
  void saw(Placement placement, Instant now) {
    PlacementStatus status = placement.status();
    RolloutStatus rollout = status.rollout();
    Point point =
        new Point(
            rollout.revision(),
            rollout.phase(),
            status.totals().updated() + status.totals().ready(),
            pods(status, WorkloadStatus::updated),
            pods(status, WorkloadStatus::ready));
    if (reached.add(point) || end.isEmpty()) {
      stillSince = now;
    }
    stillSince =
        rollout.stages().stream()
            .map(RolloutStatus.StageSummary::waitUntil)
            .filter(Objects::nonNull)
            .reduce(stillSince, Comparators::max);
    // An External placement keeps the failure of an older revision until the next run.
    boolean awaitsRun =
        rollout.phase() == RolloutStatus.Phase.Failed && rollout.revision() != status.revision();
    end =
        awaitsRun || UP_TO_A_PERSON.contains(rollout.phase())
            ? Optional.empty()
            : Optional.of(stillSince.plus(allowance(placement.spec().strategy())));
  }

  /** Notes that the status may be out of date, so that nobody may be awaited any more. */
  void doubt(Instant now) {
    if (end.isEmpty()) {
      stillSince = now;
      end = Optional.of(now.plus(LEAST));
    }
  }

  private static long pods(PlacementStatus status, ToLongFunction<WorkloadStatus> count) {
    return status.placementStatuses().stream()
        .flatMap(member -> member.workloads().stream())
        .mapToLong(count)
        .sum();
  }

  /** The agent's own timers run out first. */
  private static Duration allowance(Strategy strategy) {
    Strategy.RollingUpdate update = strategy.rollingUpdate();
    Duration timers =
        strategy
            .progressDeadline()
            .orElse(
                Duration.ofSeconds(update.unavailablePeriodSeconds())
                    .plusSeconds(update.unreachableGraceSeconds()));
    return Comparators.max(LEAST, timers.plus(MARGIN));
  }
}
