package dev.lull.controllers.fleet.sync;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Limits how many members' standing work is checked at once, after a start or a take-over. Such a
 * pass only computes, and hundreds at a time would leave new work and the Lease no processor.
 */
final class StartupChecks {
  /** A pass that holds a turn may be waiting for its member, so others go ahead after this. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Semaphore turns =
      new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), /* fair= */ true);

  /** Waits for a turn. The result ends it, and may be run more than once. */
  Runnable awaitTurn() throws InterruptedException {
    AtomicBoolean held =
        new AtomicBoolean(turns.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
    return () -> {
      if (held.getAndSet(false)) {
        turns.release();
      }
    };
  }
}
