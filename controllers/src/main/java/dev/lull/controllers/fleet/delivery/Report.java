package dev.lull.controllers.fleet.delivery;

import dev.lull.controllers.fleet.api.MemberPlacementStatus.Differing;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.model.Condition;
import java.util.List;

/**
 * How one member stands with its work.
 *
 * @param applied the condition {@code Applied}
 * @param available the condition {@code Available}
 * @param availability the worst among the objects; pending too while one is not applied
 * @param swept whether nothing is left that the member should not have
 */
public record Report(
    Work work,
    Condition applied,
    Condition available,
    Availability.State availability,
    Listed<Failed> failed,
    Listed<Differing> drifted,
    Listed<Differing> diffed,
    boolean swept) {

  /** The first few of something, and how many there are. */
  public record Listed<T>(List<T> first, int total) {
    private static final int MOST = 20;
    private static final Listed<Object> NONE = new Listed<>(List.of(), 0);

    @SuppressWarnings("unchecked") // It has no elements.
    static <T> Listed<T> of(List<T> all) {
      return all.isEmpty()
          ? (Listed<T>) NONE
          : new Listed<>(List.copyOf(all.subList(0, Math.min(MOST, all.size()))), all.size());
    }
  }
}
