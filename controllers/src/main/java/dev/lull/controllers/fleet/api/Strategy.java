package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

/** How a placement's content is rolled out, applied and deleted. */
public record Strategy(
    RollingUpdate rollingUpdate, ApplyStrategy applyStrategy, DeleteStrategy deleteStrategy) {
  public Strategy {
    rollingUpdate = Defaults.record(rollingUpdate, RollingUpdate.class);
    applyStrategy = Defaults.record(applyStrategy, ApplyStrategy.class);
    deleteStrategy = Defaults.record(deleteStrategy, DeleteStrategy.class);
  }

  /** The budget of a rollout. */
  public record RollingUpdate(
      CountOrPercent maxUnavailable,
      CountOrPercent maxSurge,
      Integer unavailablePeriodSeconds,
      Integer unreachableGraceSeconds) {
    private static final CountOrPercent QUARTER = new CountOrPercent(25, true);

    public RollingUpdate {
      maxUnavailable = requireNonNullElse(maxUnavailable, QUARTER);
      maxSurge = requireNonNullElse(maxSurge, QUARTER);
      unavailablePeriodSeconds = requireNonNullElse(unavailablePeriodSeconds, 60);
      unreachableGraceSeconds = requireNonNullElse(unreachableGraceSeconds, 120);
    }

    /** Whether every member may be changed at once, however many there are. */
    public boolean isUnlimited() {
      return maxUnavailable.percent() && maxUnavailable.amount() >= 100;
    }
  }

  /** What happens on the members when the placement is deleted. */
  public record DeleteStrategy(
      Propagation propagationPolicy, boolean cascade, boolean deleteAdopted) {
    public DeleteStrategy {
      propagationPolicy = requireNonNullElse(propagationPolicy, Propagation.Delete);
    }
  }

  /** Abandon removes only Lull's marks. */
  public enum Propagation {
    Delete,
    Abandon
  }
}
