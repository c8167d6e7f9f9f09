package dev.lull.controllers.fleet.status;

import dev.lull.controllers.fleet.api.ConditionStatus;
import dev.lull.controllers.fleet.rollout.EvictionState;
import dev.lull.model.Condition;
import java.util.List;
import java.util.Optional;

/** The status of an eviction, with KubeFleet's conditions and reasons. */
public final class EvictionStatuses {
  private static final String REASON = "ClusterResourcePlacementEviction";

  private EvictionStatuses() {}

  /** Empty while there is nothing to say. */
  public static Optional<ConditionStatus> of(EvictionState state) {
    if (state instanceof EvictionState.Pending) {
      return Optional.empty();
    }
    if (state instanceof EvictionState.Invalid invalid) {
      return Optional.of(
          new ConditionStatus(
              List.of(
                  Condition.of(
                      "Valid",
                      false,
                      REASON + "Invalid",
                      "Nothing is evicted, since " + invalid.cause()))));
    }
    Condition executed =
        Condition.of("Executed", true, REASON + "Executed", "The member is cleared");
    if (state instanceof EvictionState.Blocked blocked) {
      executed =
          Condition.of(
              "Executed",
              false,
              REASON + "NotExecuted",
              "Nothing is evicted, since " + blocked.cause());
    } else if (state instanceof EvictionState.Moving) {
      executed =
          Condition.unknown(
              "Executed", "Moving", "The member is cleared once the others can stand in for it");
    }
    return Optional.of(
        new ConditionStatus(List.of(Condition.of("Valid", true, REASON + "Valid", ""), executed)));
  }
}
