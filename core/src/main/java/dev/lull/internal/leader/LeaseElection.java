package dev.lull.internal.leader;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.thread.Task;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes, renews and releases a Lease.
 *
 * <p>This replica leads only after its own write has succeeded, and only until the renew deadline,
 * counted from when that write was sent. {@link #term} reads the monotonic clock itself, so writes
 * are shut off on time even if the electing thread hangs.
 */
public final class LeaseElection implements Election {
  private static final Logger log = LoggerFactory.getLogger(LeaseElection.class);

  private record Term(long term, long deadline) {}

  /** Hears of leadership on the electing thread, so it must be brief. */
  public interface Observer {
    /** A term began or ended, the first try is over, or the first has succeeded. */
    void leadershipChanged();
  }

  private final ApiCalls calls;
  private final Key name;
  private final Observer observer;
  private final LeaseLock lock;
  private volatile @Nullable Term current;
  private volatile String problem = "";
  private volatile boolean everUsable;
  private volatile boolean heldByShards;
  private long terms;

  /** An election that begins with {@link #run}. */
  public LeaseElection(ApiCalls calls, Key name, String identity, Observer observer) {
    this.calls = calls;
    this.name = name;
    this.observer = observer;
    this.lock =
        new LeaseLock(
            new LeaderLease(calls, name),
            identity,
            calls.time(Timing.LEASE_DURATION),
            Ticker.systemTicker(),
            calls.settings().clock());
  }

  @Override
  public long term() {
    Term present = current;
    return present != null && System.nanoTime() - present.deadline() < 0 ? present.term() : 0;
  }

  @Override
  public Duration timeLeft() {
    Term present = current;
    return Duration.ofNanos(present == null ? 0 : present.deadline() - System.nanoTime());
  }

  @Override
  public Optional<String> problem() {
    return problem.isEmpty() && heldByShards
        ? Optional.of("Lease " + name + ": shards hold it, and this replica does not shard")
        : Optional.of(problem).filter(text -> !text.isEmpty());
  }

  @Override
  public boolean wasEverUsable() {
    return everUsable;
  }

  @Override
  public void run() {
    try {
      Stopwatch sinceAttempt = Stopwatch.createStarted();
      attempt();
      observer.leadershipChanged();
      while (true) {
        // A slow attempt has used up the pause, and some of the time to the deadline.
        TimeUnit.NANOSECONDS.sleep(
            calls.time(Timing.LEASE_RETRY).minus(sinceAttempt.elapsed()).toNanos());
        sinceAttempt.reset().start();
        attempt();
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void release() {
    current = null;
    try {
      if (terms != 0) {
        Release.withRetries(lock::release);
      }
    } catch (ApiException e) {
      log.warn("Lease {} was not released, and will expire: {}", name, e.getMessage());
    }
  }

  private void attempt() {
    try {
      lock.acquire(/* renewing= */ current != null && problem.isEmpty())
          .ifPresentOrElse(
              sent -> lead(sent + calls.time(Timing.LEASE_RENEW_DEADLINE).toNanos()),
              this::stepDown);
      noteShards();
      problem = "";
      markUsable();
    } catch (RuntimeException | Error e) {
      failed(e);
    }
    if (term() == 0) {
      stepDown();
    }
  }

  private void markUsable() {
    if (!everUsable) {
      everUsable = true;
      observer.leadershipChanged();
    }
  }

  private void failed(Throwable failure) {
    if (failure instanceof ApiException refusal && refusal.code() == 409) {
      markUsable();
    } else if (!Task.isStopping()) {
      if (problem.isEmpty()) {
        log.warn("Lease {} cannot be used: {}", name, failure.getMessage());
      }
      problem = "Lease " + name + ": " + failure.getMessage();
    }
  }

  private void lead(long deadline) {
    if (term() != 0) {
      current = new Term(terms, deadline);
      return;
    }
    stepDown();
    current = new Term(++terms, deadline);
    log.info("Leading, with Lease {}", name);
    observer.leadershipChanged();
  }

  private void stepDown() {
    if (current != null) {
      current = null;
      log.warn("Lost Lease {}; standing by", name);
      observer.leadershipChanged();
    }
  }

  private void noteShards() {
    boolean shards = lock.holder().equals(LeaderExclusion.HOLDER);
    if (shards && !heldByShards) {
      log.warn(
          "Shards hold Lease {}. This replica does not shard, so it waits for them to stop", name);
    }
    heldByShards = shards;
  }
}
