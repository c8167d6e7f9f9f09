package dev.lull.controllers.fleet.model;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.ReportBackStrategy;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * What one member is to do about one placement. A report holds for as long as this stays equal.
 *
 * @param rendering empty if the goal needs none, or it is not known what the member is to hold
 * @param since the time of the assignment
 * @param kinds all that the member may have objects of; empty if that is not known
 * @param searches whether it may also have objects of other kinds, which a lost record knew
 * @param released see {@link PlacementRecord}
 * @param bundleOnly whether the placement selects nothing on the hub
 * @param unavailablePeriod how long an object that cannot show that it works is given to fail
 * @param admitted whether the stored record allows for writes to this member
 * @param inherited see {@link Revision}
 * @param reportBack where the objects' status is copied to; empty if a report need not have it
 */
public record Work(
    Goal goal,
    Optional<Rendering> rendering,
    ApplyStrategy applyStrategy,
    Instant since,
    History history,
    Optional<Set<Kind>> kinds,
    boolean searches,
    Set<ObjectId> released,
    Strategy.DeleteStrategy deleteStrategy,
    boolean bundleOnly,
    Duration unavailablePeriod,
    boolean suspended,
    boolean admitted,
    boolean inherited,
    Optional<ReportBackStrategy.Destination> reportBack) {

  /** What the member should end up with. */
  public enum Goal {
    /** The rendering's objects, and no others of this placement. */
    PLACE,
    /** Nothing of this placement. */
    REMOVE,
    /** Its objects, without marks. */
    ABANDON,
    /** Whatever it has: the placement is gone without saying what should become of it. */
    OBSERVE
  }

  /** Whether nothing may be written. */
  public boolean onlyReportsDiff() {
    return applyStrategy.onlyReportsDiff();
  }

  /** The objects that the member is to have. */
  public Rendering wanted() {
    return rendering.orElse(Rendering.NOTHING);
  }

  /** The same with every write held back, and whatever is on the member accounted for. */
  public Work asDryRun() {
    return new Work(
        goal,
        rendering,
        applyStrategy,
        since,
        History.ALL,
        kinds,
        searches,
        released,
        deleteStrategy,
        bundleOnly,
        unavailablePeriod,
        true,
        admitted,
        inherited,
        Optional.empty());
  }
}
