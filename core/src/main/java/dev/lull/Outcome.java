package dev.lull;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a reconcile asks for next. To fail, throw. */
public final class Outcome {
  private enum Verdict {
    DONE,
    GONE,
    RETRY
  }

  private static final Outcome DONE = new Outcome(Verdict.DONE, null);
  private static final Outcome GONE = new Outcome(Verdict.GONE, null);
  private static final Outcome RETRY = new Outcome(Verdict.RETRY, null);

  private final Verdict verdict;
  private final @Nullable Duration delay;

  private Outcome(Verdict verdict, @Nullable Duration delay) {
    this.verdict = verdict;
    this.delay = delay;
  }

  /** Nothing more until something changes. */
  public static Outcome done() {
    return DONE;
  }

  /**
   * As {@link #done}, for a {@link Loop}'s key that names nothing any more, so that {@link
   * Manager#explain} may soon forget it. A controller's keys are marked so without this.
   */
  public static Outcome gone() {
    return GONE;
  }

  /** Again after this delay, or sooner if something changes. */
  public static Outcome requeueAfter(Duration delay) {
    return new Outcome(Verdict.DONE, delay.isNegative() ? Duration.ZERO : delay);
  }

  /** Again with back-off, as after an exception, but without an error in the log. */
  public static Outcome retry() {
    return RETRY;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Outcome that
        && verdict == that.verdict
        && Objects.equals(delay, that.delay);
  }

  @Override
  public int hashCode() {
    return Objects.hash(verdict, delay);
  }

  @Override
  public String toString() {
    if (delay == null) {
      return Ascii.toLowerCase(verdict.name());
    }
    long seconds = Math.round(delay.toSeconds() + delay.toMillisPart() / 1e3);
    return "requeue after " + (seconds < 10 ? delay.toMillis() + " ms" : seconds + " s");
  }

  /** The delay of {@link #requeueAfter}; empty for every other outcome. */
  public Optional<Duration> delay() {
    return Optional.ofNullable(delay);
  }

  /** Whether this is {@link #retry}. */
  public boolean isRetry() {
    return verdict == Verdict.RETRY;
  }
}
