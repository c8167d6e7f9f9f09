package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Difference;
import java.util.Collection;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How an object on a member differs from the wanted one.
 *
 * @param first at most ten, with long values cut short, and for a Secret with no values
 * @param total how many there are
 */
public record Differences(List<Difference> first, int total) {
  /** Whether the two agree. */
  public boolean none() {
    return total == 0;
  }

  /**
   * Compares two objects. What a cluster generates for itself, and Lull's marks, never differ.
   *
   * @param wanted cleaned and overridden
   * @param live as the member has it
   * @param ignoredPaths JSON pointers into {@code wanted}, at and below which nothing is compared
   */
  public static Differences between(
      ObjectNode wanted,
      ObjectNode live,
      ApplyStrategy.Comparison comparison,
      Collection<String> ignoredPaths) {
    return new Comparer(wanted, ignoredPaths).compare(live, comparison);
  }

  /** Every field that an apply would change or remove, given who owns what. */
  public static List<Difference> ofApply(
      ObjectNode wanted, ObjectNode live, JsonNode managedFields, Collection<String> ignoredPaths) {
    return new Comparer(wanted, ignoredPaths).listAll(live, OwnedFields.of(live, managedFields));
  }

  /** Every field that differs between two versions of an object on the hub. */
  public static List<Difference> ofEdit(
      ObjectNode after, ObjectNode before, Collection<String> ignoredPaths) {
    return new Comparer(after, ignoredPaths).listAll(before, Cleaning.clean(before));
  }

  /** Whether a list whose order has a meaning is in another order. No field's owner shows that. */
  public static boolean isReordered(
      ObjectNode wanted, ObjectNode live, Collection<String> ignoredPaths) {
    return Kinds.rules(wanted).podTemplate.isPresent()
        && new Comparer(wanted, ignoredPaths).isReordered(live);
  }
}
