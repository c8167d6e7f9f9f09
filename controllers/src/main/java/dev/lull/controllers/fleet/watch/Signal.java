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

  /** Waits until the signal is raised or the time is up. */
  public void await(Duration most) throws InterruptedException {
    if (raised.tryAcquire(most.toMillis() + 1, MILLISECONDS)) {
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
    Watch watch = new Watch(cluster.watch("command", source, signal), cluster.clock());
    for (Optional<Instant> until = watch.awaitedUntil(patience);
        until.isPresent();
        until = watch.awaitedUntil(patience)) {
      signal.await(Duration.between(cluster.clock().instant(), until.get()));
    }
    checkState(watch.isCurrent(), "Cannot list %s: %s", source, watch.trouble());
    return watch.cache();
  }
}
