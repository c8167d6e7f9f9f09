package dev.lull.controllers.fleet.placement;

import dev.lull.controllers.fleet.delivery.Messages;
import dev.lull.controllers.fleet.delivery.Report;
import dev.lull.controllers.fleet.delivery.Work;
import dev.lull.controllers.fleet.schedule.Holder;
import dev.lull.controllers.fleet.store.PlacementRecord.Assignment;
import java.util.Optional;

/**
 * How one member stands with what it is assigned.
 *
 * @param reachable whether its MemberCluster is Ready
 * @param report empty if it has not reported on this very work
 */
record Standing(
    String member, Assignment assignment, Work work, boolean reachable, Optional<Report> report) {

  boolean isCleared() {
    return work.goal() != Work.Goal.PLACE
        && (!assignment.admitted() || report.filter(Report::swept).isPresent());
  }

  /** Whether it is working on something, and may well be done soon. */
  boolean isInFlight() {
    if (!reachable || isCleared()) {
      return false;
    }
    return report
        .map(
            known ->
                known.available().reason().equals(Messages.NOT_AVAILABLE_YET)
                    || known.applied().reason().equals(Messages.NAMESPACE_NOT_PLACED))
        .orElse(true);
  }

  Holder holder() {
    Holder.State state =
        assignment.leaving()
            ? Holder.State.LEAVING
            : report.map(this::state).orElse(Holder.State.UNKNOWN);
    return new Holder(member, assignment.revision(), assignment.since(), state);
  }

  private Holder.State state(Report report) {
    // A member that cannot be read may be working well, and must not be changed outside the budget.
    if (Messages.UNSEEN.contains(report.applied().reason())) {
      return reachable ? Holder.State.UNREADABLE : Holder.State.UNKNOWN;
    }
    return switch (report.availability()) {
      case AVAILABLE -> Holder.State.READY;
      case PRESUMED -> Holder.State.PRESUMED_READY;
      case PENDING, FAILED -> Holder.State.NOT_READY;
    };
  }
}
