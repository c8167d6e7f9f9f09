package dev.lull.controllers.fleet.source;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Exclusions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a placement's resource selectors find on the hub.
 *
 * @param objects cleaned, each once, in {@link ApplyOrder}
 * @param skipped objects that are selected and stay on the hub, yet are not placed, with the reason
 * @param terminating objects that are selected and are being deleted
 * @param problems selectors that select nothing
 */
public record Selection(
    SortedMap<ObjectId, ObjectNode> objects,
    Map<ObjectId, String> skipped,
    Set<ObjectId> terminating,
    List<SelectorProblem> problems) {

  /** Evaluates the selectors. A ResourcePlacement reads nothing outside its namespace. */
  public static Selection of(Placement placement, Hub hub, Exclusions exclusions) {
    return new Selector(placement, hub, exclusions).select();
  }
}
