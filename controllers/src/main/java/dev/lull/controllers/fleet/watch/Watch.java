package dev.lull.controllers.fleet.watch;

import static java.util.Objects.requireNonNull;

import dev.lull.Cache;
import dev.lull.model.Freshness;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One running watch, and how long it has been out of step. */
public final class Watch {
  private final Cache<RawObject> cache;
  private final InstantSource clock;
  private @Nullable Instant outOfStepSince;

  /** Wraps a cache. */
  public Watch(Cache<RawObject> cache, InstantSource clock) {
    this.cache = cache;
    this.clock = clock;
  }

  /** Read it only while {@link #isCurrent}. */
  public Cache<RawObject> cache() {
    return cache;
  }

  /** Whether an object that the cache lacks is certainly absent from what is watched. */
  public synchronized boolean isCurrent() {
    boolean current = cache.freshness().isCurrent();
    if (current) {
      outOfStepSince = null;
    } else if (outOfStepSince == null) {
      outOfStepSince = clock.instant();
    }
    return current;
  }

  /**
   * Why a watch is not current.
   *
   * @param awaitedUntil empty once it has had its time
   */
  public record Lag(String trouble, Optional<Instant> awaitedUntil) {}

  /**
   * Empty if it is current. It looks once: with two looks, a watch that caught up between them
   * would pass for one that has had its time.
   */
  public synchronized Optional<Lag> lag(Duration patience) {
    if (isCurrent()) {
      return Optional.empty();
    }
    Instant deadline = requireNonNull(outOfStepSince).plus(patience);
    return Optional.of(new Lag(trouble(), Optional.of(deadline).filter(clock.instant()::isBefore)));
  }

  /** Until when it is worth waiting for; empty if it is current, or has had its time. */
  public Optional<Instant> awaitedUntil(Duration patience) {
    return lag(patience).flatMap(Lag::awaitedUntil);
  }

  /** Why it is not current. */
  public String trouble() {
    Freshness freshness = cache.freshness();
    return switch (freshness.state()) {
      case STALE, NOT_SERVED -> freshness.reason();
      default -> "no list has been answered";
    };
  }
}
