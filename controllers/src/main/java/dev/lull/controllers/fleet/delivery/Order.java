package dev.lull.controllers.fleet.delivery;

import dev.lull.controllers.fleet.hub.Snapshot;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the members are to do about one placement, as of one version of its record.
 *
 * @param members by name
 * @param hub empty while the hub is being read, or no longer is
 * @param isCurrent whether the record and the placement are still as they were
 * @param neededByOthers whether another placement needs a Namespace or CRD on a member
 */
public record Order(
    Map<String, Work> members,
    Optional<Snapshot> hub,
    BooleanSupplier isCurrent,
    BiPredicate<String, ObjectNode> neededByOthers) {

  /** That no member has anything to do. */
  public static final Order NONE =
      new Order(Map.of(), Optional.empty(), () -> true, (member, object) -> true);
}
