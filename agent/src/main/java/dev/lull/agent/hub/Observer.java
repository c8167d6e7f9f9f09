package dev.lull.agent.hub;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Lets one thread watch some sources and sleep until any of them changes. */
public final class Observer {
  private final Cluster cluster;
  private final String owner;
  private final List<Cache<?>> caches = new ArrayList<>();
  private final Semaphore changes = new Semaphore(0);
  private final Listener listener =
      new Listener() {
        @Override
        public void changed(Change change) {
          changes.release();
        }

        @Override
        public void recheck() {
          changes.release();
        }
      };

  /** Its watches end with the cluster. */
  public Observer(Cluster cluster) {
    this.cluster = cluster;
    this.owner = UUID.randomUUID().toString();
  }

  /** Starts a watch and waits for its first list, failing if that fails. */
  public <T> Cache<T> watch(Source<T> source) throws InterruptedException {
    Cache<T> cache = cluster.watch(owner, source, listener);
    Freshness freshness = cache.freshness();
    while (freshness.state() == Freshness.State.SYNCING) {
      awaitChange();
      freshness = cache.freshness();
    }
    if (!freshness.isCurrent()) {
      throw new Failure(Exit.FAILED, "Cannot read %s: %s", source, freshness.reason());
    }
    caches.add(cache);
    return cache;
  }

  /** Why a watched cache may be out of date, if one may. */
  public Optional<String> doubt() {
    return caches.stream()
        .map(Cache::freshness)
        .filter(each -> !each.isCurrent())
        .map(Freshness::reason)
        .findFirst();
  }

  /** Counts as a change. Any thread may call it. */
  public void wake() {
    changes.release();
  }

  /** Returns once something has changed since the last call. */
  public void awaitChange() throws InterruptedException {
    changes.acquire();
    changes.drainPermits();
  }

  /** Whether the condition, which reads the watched caches, came to hold in time. */
  public boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      // On a busy hub there is always another change, which must not put the limit off.
      long left = deadline - System.nanoTime();
      if (left <= 0 || !changes.tryAcquire(left, TimeUnit.NANOSECONDS)) {
        return false;
      }
      changes.drainPermits();
    }
    return true;
  }
}
