package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.model.Work;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * What the members are to do about one placement, as of one version of its record.
 *
 * @param members by name
 * @param isCurrent whether the record and the placement are still as they were
 * @param markKey keeps the marks on members from telling anything of a Secret's values
 */
public record WorkOrder(
    Map<String, Work> members, BooleanSupplier isCurrent, OtherPlacements others, String markKey) {
  /** That no member has anything to do. */
  public static final WorkOrder NONE =
      new WorkOrder(Map.of(), () -> true, OtherPlacements.UNKNOWN, "");

  @Override
  public String toString() {
    return "An order for " + members.keySet();
  }
}
