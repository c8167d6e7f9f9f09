package dev.lull.server;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Decides when certificates change. The next one is served only once every {@code caBundle} has
 * held its CA for a while, and the last one's CA stays in them, so no call meets an unknown CA.
 */
final class Rotation {
  static final Duration VALIDITY = Duration.ofDays(365);
  static final Duration RENEW_BEFORE = Duration.ofDays(120);

  /** The time that every API server gets to notice a new {@code caBundle}. */
  static final Duration OVERLAP = Duration.ofMinutes(10);

  enum Step {
    NONE,
    /** Make a certificate and serve it at once, as there is none that works. */
    ISSUE,
    /** Make the next certificate, and add its CA to the bundle. */
    STAGE,
    /** Note that the overlap begins. */
    MARK_PUBLISHED,
    /** Serve the next certificate. */
    PROMOTE
  }

  /**
   * What is stored. An expiry is null if that certificate is absent, damaged or for other hosts.
   *
   * @param published whether every {@code caBundle} is the stored bundle now
   * @param publishedAt when that was first seen for the next certificate
   */
  record State(
      @Nullable Instant currentExpiry,
      @Nullable Instant nextExpiry,
      boolean published,
      @Nullable Instant publishedAt) {}

  private Rotation() {}

  static Step decide(State state, Instant now) {
    boolean hasNext = state.nextExpiry() != null && now.isBefore(state.nextExpiry());
    if (state.currentExpiry() == null || !now.isBefore(state.currentExpiry())) {
      return hasNext ? Step.PROMOTE : Step.ISSUE;
    }
    if (!hasNext) {
      return now.isBefore(state.currentExpiry().minus(RENEW_BEFORE)) ? Step.NONE : Step.STAGE;
    }
    if (!state.published()) {
      return Step.NONE;
    }
    if (state.publishedAt() == null) {
      return Step.MARK_PUBLISHED;
    }
    return now.isBefore(state.publishedAt().plus(OVERLAP)) ? Step.NONE : Step.PROMOTE;
  }
}
