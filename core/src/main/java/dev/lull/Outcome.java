package dev.lull;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a reconcile asks for next. To fail, throw. */
public final class Outcome {
  private static final Outcome DONE = new Outcome(null, false);
  private static final Outcome RETRY = new Outcome(null, true);

  private final @Nullable Duration delay;
  private final boolean retry;

  private Outcome(@Nullable Duration delay, boolean retry) {
    this.delay = delay;
    this.retry = retry;
  }

  /** Nothing more until something changes. */
  public static Outcome done() {
    return DONE;
  }

  /** Again after this delay, or sooner if something changes. */
  public static Outcome requeueAfter(Duration delay) {
    return new Outcome(delay.isNegative() ? Duration.ZERO : delay, false);
  }

  /** Again with back-off, as after an exception, but without an error in the log. */
  public static Outcome retry() {
    return RETRY;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Outcome that
        && retry == that.retry
        && Objects.equals(delay, that.delay);
  }

  @Override
  public int hashCode() {
    return Objects.hash(delay, retry);
  }

  @Override
  public String toString() {
    if (delay == null) {
      return retry ? "retry" : "done";
    }
    long seconds = Math.round(delay.toSeconds() + delay.toMillisPart() / 1e3);
    return "requeue after " + (seconds < 10 ? delay.toMillis() + " ms" : seconds + " s");
  }

  @Nullable Duration delay() {
    return delay;
  }

  boolean isRetry() {
    return retry;
  }
}
