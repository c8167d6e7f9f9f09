package dev.lull.controllers.fleet.sync;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Monitor;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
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

  /** New work that waits for longer than this does not wait for the processor. */
  private static final Duration LONGEST_SYNC = Duration.ofSeconds(10);

  private final Map<Object, Stopwatch> syncing = new HashMap<>();
  private final Monitor monitor = new Monitor();
  private final Monitor.Guard noneIsSyncing = monitor.newGuard(syncing::isEmpty);
  private final Semaphore turns =
      new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), /* fair= */ true);

  /** Notes whether some new work waits for a member's first lists, which checks would slow down. */
  void awaitsLists(Object newWork, boolean awaits) {
    monitor.enter();
    try {
      if (awaits) {
        syncing.computeIfAbsent(newWork, any -> Stopwatch.createStarted());
      } else {
        syncing.remove(newWork);
      }
    } finally {
      monitor.leave();
    }
  }

  /** Returns false if its patience ran out. */
  @CanIgnoreReturnValue
  private boolean yieldToLists() throws InterruptedException {
    monitor.enter();
    try {
      syncing.values().removeIf(waited -> waited.elapsed().compareTo(LONGEST_SYNC) > 0);
      return monitor.waitFor(noneIsSyncing, PATIENCE);
    } finally {
      monitor.leave();
    }
  }

  /** Waits for a turn. The result ends it, and may be run more than once. */
  Runnable awaitTurn() throws InterruptedException {
    yieldToLists();
    AtomicBoolean held =
        new AtomicBoolean(turns.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
    return () -> {
      if (held.getAndSet(false)) {
        turns.release();
      }
    };
  }
}
