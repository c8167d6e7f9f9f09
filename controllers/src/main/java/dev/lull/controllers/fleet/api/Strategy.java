package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a placement's content is rolled out, applied and deleted.
 *
 * @param stagedUpdateStrategyName empty if it has no stages of its own
 * @param progressDeadlineSeconds 0 if none is given
 */
public record Strategy(
    Type type,
    String stagedUpdateStrategyName,
    int progressDeadlineSeconds,
    boolean autoRollback,
    RollingUpdate rollingUpdate,
    ApplyStrategy applyStrategy,
    DeleteStrategy deleteStrategy,
    ReportBackStrategy reportBackStrategy) {
  /** A Deployment's default. */
  private static final Duration ROLLBACK_DEADLINE = Duration.ofMinutes(10);

  public Strategy {
    type = requireNonNullElse(type, Type.RollingUpdate);
    stagedUpdateStrategyName = Defaults.text(stagedUpdateStrategyName);
    rollingUpdate = Defaults.record(rollingUpdate, RollingUpdate.class);
    applyStrategy = Defaults.record(applyStrategy, ApplyStrategy.class);
    deleteStrategy = Defaults.record(deleteStrategy, DeleteStrategy.class);
    reportBackStrategy = Defaults.record(reportBackStrategy, ReportBackStrategy.class);
  }

  /** How long a release may be stuck before it fails; empty if for ever. */
  public Optional<Duration> progressDeadline() {
    return progressDeadlineSeconds > 0
        ? Optional.of(Duration.ofSeconds(progressDeadlineSeconds))
        : Optional.of(ROLLBACK_DEADLINE).filter(any -> autoRollback);
  }

  /** What starts a release: each new revision, or only an update run. */
  public enum Type {
    RollingUpdate,
    External
  }

  /**
   * The budget of a rollout.
   *
   * @param maxUnavailable null if none is given, so that a stage's own limit can take its place
   */
  public record RollingUpdate(
      @Nullable CountOrPercent maxUnavailable,
      CountOrPercent maxSurge,
      Integer unavailablePeriodSeconds,
      Integer unreachableGraceSeconds) {
    private static final CountOrPercent QUARTER = new CountOrPercent(25, true);

    public RollingUpdate {

      maxSurge = requireNonNullElse(maxSurge, QUARTER);
      unavailablePeriodSeconds = requireNonNullElse(unavailablePeriodSeconds, 60);
      unreachableGraceSeconds = requireNonNullElse(unreachableGraceSeconds, 120);
    }

    /** {@code maxUnavailable}, or its default. */
    public CountOrPercent budget() {
      return requireNonNullElse(maxUnavailable, QUARTER);
    }

    /** Whether every member may be changed at once, however many there are. */
    public boolean isUnlimited() {
      return budget().percent() && budget().amount() >= 100;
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
