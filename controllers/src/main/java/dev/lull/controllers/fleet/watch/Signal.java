package dev.lull.controllers.fleet.watch;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.model.Change;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** Lets a command, which has no queue, wait for its caches. */
public final class Signal implements Listener {
  private final Semaphore raised = new Semaphore(0);

  /** Ends the current or the next wait. */
  public void raise() {
    raised.release();
  }

  @Override
  public void changed(Change change) {}

  @Override
  public void recheck() {
    raise();
  }

  /** Waits until the signal is raised or the time has come. */
  public void await(Instant until) throws InterruptedException {
    if (raised.tryAcquire(Duration.between(Instant.now(), until).toMillis() + 1, MILLISECONDS)) {
      raised.drainPermits();
    }
  }

  /**
   * Watches a source until its cache is current.
   *
   * @throws IllegalStateException with the cause, if it does not get there in time
   */
  public static Cache<RawObject> synced(
      Cluster cluster, Source<RawObject> source, Duration patience) throws InterruptedException {
    Signal signal = new Signal();
    Watch watch = new Watch(cluster.watch("command", source, signal));
    for (Optional<Instant> until = watch.awaitedUntil(patience);
        until.isPresent();
        until = watch.awaitedUntil(patience)) {
      signal.await(until.get());
    }
    checkState(watch.isCurrent(), "Cannot list %s: %s", source, watch.trouble());
    return watch.cache();
  }
}
