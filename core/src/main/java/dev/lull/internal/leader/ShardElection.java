package dev.lull.internal.leader;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableMultiset;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.thread.Task;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the rounds of the {@link ShardProtocol}, and reports what they change. */
public final class ShardElection implements Election {
  private static final Logger log = LoggerFactory.getLogger(ShardElection.class);
  private static final int ROUNDS_IN_A_ROW = 4;

  /** Hears of slots on the electing thread, so it must be brief. */
  public interface Observer {
    /** Whether the controllers could do their share. Until then, the others keep it. */
    boolean canJoin();

    /** Has a slot once for each key in it that is to be divided by count. */
    ImmutableMultiset<Integer> heavySlots();

    /** These slots are about to be taken. */
    void beforeTaking(BitSet slots);

    /** Slots were taken or lost, or the first round has succeeded. */
    void slotsChanged();
  }

  private final Key group;
  private final Slots slots;
  private final Observer observer;
  private final LeaderExclusion exclusion;
  private final ShardProtocol protocol;
  private volatile String problem = "";
  private volatile boolean joined;
  private volatile boolean everUsable;
  private BitSet reported = new BitSet();
  private long reportedGrant;
  private boolean waitsForLeader;

  /** An election that begins with {@link #run}. */
  public ShardElection(ApiCalls calls, Key group, String identity, Slots slots, Observer observer) {
    this.group = group;
    this.slots = slots;
    this.observer = observer;
    this.exclusion =
        new LeaderExclusion(
            new LeaderLease(calls, group),
            calls.settings().timings(),
            Ticker.systemTicker(),
            calls.settings().clock());
    this.protocol =
        new ShardProtocol(
            ShardLeases.newName(group),
            new ShardLeases(calls, group, identity),
            exclusion,
            slots,
            calls.settings().timings(),
            Ticker.systemTicker(),
            observer::heavySlots,
            observer::beforeTaking);
  }

  @Override
  public void run() {
    try {
      while (!observer.canJoin()) {
        TimeUnit.MILLISECONDS.sleep(50);
      }
      joined = true;
      while (true) {
        Stopwatch taken = Stopwatch.createStarted();
        rounds();
        // A slow round has used up the pause, and some of the time to the deadline.
        TimeUnit.NANOSECONDS.sleep(protocol.pause().minus(taken.elapsed()).toNanos());
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void beginRelease() {
    protocol.beginLeaving();
  }

  @Override
  public void release() {
    try {
      if (joined) {
        Release.withRetries(protocol::leave);
      }
    } catch (ApiException e) {
      log.warn("The shard of {} was not released, and will expire: {}", group, e.getMessage());
    }
  }

  /** The slots' grants take the place of terms. */
  @Override
  public long term() {
    return 1;
  }

  @Override
  public Duration timeLeft() {
    return slots.timeLeft();
  }

  @Override
  public Optional<String> problem() {
    return Optional.of(problem).filter(text -> !text.isEmpty()).or(this::leaderInTheWay);
  }

  @Override
  public boolean wasEverUsable() {
    return everUsable;
  }

  private void rounds() {
    boolean again = true;
    for (int round = 0; again && round < ROUNDS_IN_A_ROW; round++) {
      try {
        again = protocol.round();
        problem = "";
        everUsable = true;
      } catch (RuntimeException | Error e) {
        again = false;
        failed(e);
      }
      report();
    }
  }

  private void failed(Throwable failure) {
    if (!Task.isStopping()) {
      if (problem.isEmpty()) {
        log.warn("The Leases of {} cannot be used: {}", group, failure.getMessage());
      }
      problem = "Leases of " + group + ": " + failure.getMessage();
    }
  }

  private Optional<String> leaderInTheWay() {
    return exclusion
        .leader()
        .map(leader -> "Lease %s: %s leads, and does not shard".formatted(group, leader));
  }

  private void report() {
    Optional<String> obstacle = leaderInTheWay();
    if (obstacle.isPresent() && !waitsForLeader) {
      log.warn("{}, so this shard waits for it to stop", obstacle.get());
    }
    waitsForLeader = obstacle.isPresent();
    BitSet held = slots.held();
    long grant = everUsable ? slots.latestGrant() : 0;
    if (!held.equals(reported) || grant != reportedGrant) {
      reported = held;
      reportedGrant = grant;
      log.info("Holding {} of the {} slots of {}", held.cardinality(), Slots.COUNT, group);
      observer.slotsChanged();
    }
  }
}
