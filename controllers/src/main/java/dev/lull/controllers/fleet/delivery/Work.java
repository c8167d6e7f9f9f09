package dev.lull.controllers.fleet.delivery;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.store.Content;
import dev.lull.model.Kind;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one member is to do about one placement. A report holds for as long as this stays equal.
 *
 * @param content empty if the goal needs none, or the revision cannot be read
 * @param labels the member's, for overrides
 * @param kinds all that the member may have objects of
 * @param admitted whether the stored record allows for writes to this member
 */
public record Work(
    Goal goal,
    Optional<Content> content,
    Map<String, String> labels,
    Set<Kind> kinds,
    Strategy strategy,
    boolean suspended,
    boolean admitted) {

  /** What the member should end up with. */
  public enum Goal {
    /** The revision's objects, and no others of this placement. */
    PLACE,
    /** Nothing of this placement. */
    REMOVE,
    /** Its objects, without marks. */
    ABANDON,
    /** Whatever it has: the placement is gone without saying what should become of it. */
    OBSERVE
  }

  boolean onlyReportsDiff() {
    return strategy.applyStrategy().type() == ApplyStrategy.Type.ReportDiff;
  }
}
