package dev.lull.internal.discovery;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.lull.discovery.ApiCatalog;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.http.Failures;
import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import dev.lull.model.ApiException;
import dev.lull.model.Timing;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One cluster's catalog, and when to fetch it.
 *
 * <p>Fetches are numbered and never overlap. Asking for a refresh makes sure that one more will
 * begin, no sooner than the minimum interval after the last one began, so any number of callers
 * share it. Between fetches there is one timer and no thread.
 */
public final class DiscoveryCache implements Discovery {
  private static final Logger log = LoggerFactory.getLogger(DiscoveryCache.class);

  private final ApiCalls calls;
  private final Scope scope;
  private final CatalogFetcher fetcher;
  private final Map<Object, Runnable> listeners = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable ApiWatcher> watcher = new AtomicReference<>();
  private volatile ApiCatalog catalog = ApiCatalog.unknown();

  private final Object lock = new Object();
  private long begun;
  private long ended;
  private long wanted;
  private long lastBeganNanos;
  private int unsettledFetches;
  private Cancellable timer = Cancellable.NOTHING;

  /** A cache that sends nothing until it is asked to, and ends with the calls' scope. */
  public DiscoveryCache(ApiCalls calls) {
    this.calls = calls;
    this.scope = calls.settings().scope();
    this.fetcher = new CatalogFetcher(calls);
    scope.onCancel(
        () -> {
          synchronized (lock) {
            lock.notifyAll();
          }
        });
  }

  @Override
  public ApiCatalog catalog() {
    return catalog;
  }

  @Override
  public ApiCatalog refresh() {
    synchronized (lock) {
      long awaited = ended == 0 ? 1 : begun + 1;
      want(awaited);
      try {
        while (ended < awaited && !scope.isCancelled()) {
          lock.wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      if (ended < awaited) {
        throw new ApiException("Closed", "Discovery was not fetched: its owner is stopping", null);
      }
      return catalog;
    }
  }

  @Override
  public void refreshSoon() {
    synchronized (lock) {
      want(begun + 1);
    }
  }

  @Override
  public void onChange(Object owner, Runnable action) {
    listeners.putIfAbsent(owner, action);
  }

  @Override
  public void follow(Informers informers) {
    ApiWatcher first = new ApiWatcher(this);
    if (watcher.compareAndSet(null, first)) {
      synchronized (lock) {
        want(1);
      }
      first.follow(informers);
    }
  }

  @Override
  public String serverVersion() {
    ApiRequest request = ApiRequest.get("/version", calls.time(Timing.REQUEST_TIMEOUT));
    String version = calls.fetchTree(request).path("gitVersion").asString("");
    if (version.isEmpty()) {
      throw new ApiException("BadReply", "The reply to " + request + " has no gitVersion", null);
    }
    return Failures.oneLine(version);
  }

  private void want(long fetch) {
    if (wanted < fetch) {
      wanted = fetch;
      if (begun == ended) {
        schedule(Duration.ZERO);
      }
    }
  }

  private void schedule(Duration delay) {
    Duration allowedIn =
        begun == 0
            ? Duration.ZERO
            : calls
                .time(Timing.DISCOVERY_MIN_INTERVAL)
                .minusNanos(System.nanoTime() - lastBeganNanos);
    long fetch = begun + 1;
    timer.cancel();
    timer = scope.after(Comparators.max(delay, allowedIn), () -> begin(fetch));
  }

  private void begin(long fetch) {
    synchronized (lock) {
      if (begun < fetch) { // A timer can fire just as it is being replaced.
        begun = fetch;
        lastBeganNanos = System.nanoTime();
        scope.run("discovery", this::fetch);
      }
    }
  }

  private void fetch() {
    ApiCatalog before = catalog;
    ApiCatalog after;
    try {
      after = fetcher.fetch(before);
    } catch (RuntimeException e) {
      log.error("Discovery of {} failed unexpectedly", clusterName(), e);
      after = before.failed(Failures.oneLine(e.toString()));
    }
    if (scope.isCancelled()) {
      return;
    }
    boolean changed = !after.equals(before);
    end(changed ? after : before);
    if (changed) {
      logDoubts(before, after);
      listeners.values().forEach(DiscoveryCache::tell);
    }
  }

  private void end(ApiCatalog found) {
    ApiWatcher following = watcher.get();
    boolean lags = following != null && following.stillLags(found);
    boolean settled = !lags && found.failure().isEmpty() && found.stale().isEmpty();
    synchronized (lock) {
      catalog = found;
      ended = begun;
      boolean prompted = wanted >= begun;
      unsettledFetches = settled ? 0 : lags && prompted ? 1 : unsettledFetches + 1;
      schedule(wanted > begun ? Duration.ZERO : pause());
      lock.notifyAll();
    }
  }

  /**
   * The time to the next fetch: the refresh period, or a back-off after a failed or lagging one.
   */
  private Duration pause() {
    Duration period = calls.time(Timing.DISCOVERY_REFRESH);
    if (unsettledFetches == 0) {
      return period;
    }
    Duration backOff =
        calls
            .time(Timing.DISCOVERY_MIN_INTERVAL)
            .multipliedBy(1L << Math.min(unsettledFetches - 1, 20));
    return Collections.min(List.of(backOff, calls.time(Timing.RECONNECT_MAX), period));
  }

  private void logDoubts(ApiCatalog before, ApiCatalog after) {
    if (before.failure().isEmpty() || before.equals(ApiCatalog.unknown())) {
      after.failure().ifPresent(why -> log.warn("Discovery of {} failed: {}", clusterName(), why));
    }
    Map<String, String> already = before.stale();
    Maps.filterKeys(after.stale(), name -> !already.containsKey(name))
        .forEach((name, why) -> log.warn("{} is stale in {}: {}", name, clusterName(), why));
  }

  private String clusterName() {
    String name = calls.settings().cluster();
    return name.isEmpty() ? "the cluster" : "cluster " + name;
  }

  private static void tell(Runnable listener) {
    try {
      listener.run();
    } catch (RuntimeException e) {
      log.error("A listener to discovery failed", e);
    }
  }
}
