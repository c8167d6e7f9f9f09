package dev.lull.controllers.fleet.watch;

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

  /** Until when it is worth waiting for; empty if it is current, or has had its time. */
  public synchronized Optional<Instant> awaitedUntil(Duration patience) {
    return isCurrent()
        ? Optional.empty()
        : Optional.ofNullable(outOfStepSince)
            .map(since -> since.plus(patience))
            .filter(clock.instant()::isBefore);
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
