package dev.lull.internal.leader;

import com.google.common.base.Ticker;
import dev.lull.model.ApiException;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Keeps shards and a leader of the same name from writing at once.
 *
 * <p>The shards hold the leader's Lease together, under one identity, and each renews it for
 * itself. So a leader needs to know nothing of shards, and with one lock there is no deadlock. The
 * Lease lasts twice the usual time, so it is renewed seldom and a lost race costs nothing. No shard
 * releases it, since another may still count on it.
 */
final class LeaderExclusion {
  static final String HOLDER = "shards";

  private final LeaseLock lock;
  private final Ticker ticker;
  private final Duration duration;
  private final Duration validity;
  private long deadline;
  private long nextRenewal;
  private volatile String leader = "";

  LeaderExclusion(LeaseLock.Store store, Timings timings, Ticker ticker, InstantSource clock) {
    this.duration = timings.of(Timing.LEASE_DURATION);
    this.validity = duration.plus(timings.of(Timing.LEASE_RENEW_DEADLINE));
    this.lock = new LeaseLock(store, HOLDER, duration.multipliedBy(2), ticker, clock);
    this.ticker = ticker;
    this.deadline = ticker.read();
    this.nextRenewal = deadline;
  }

  /** Takes or renews the Lease, if that is due. */
  void renew() {
    if (ticker.read() - nextRenewal < 0) {
      return;
    }
    try {
      OptionalLong sent = lock.acquire(/* renewing= */ false);
      leader = sent.isPresent() ? "" : lock.holder();
      deadline = sent.isPresent() ? sent.getAsLong() + validity.toNanos() : ticker.read();
      sent.ifPresent(time -> nextRenewal = time + duration.toNanos() / 2);
    } catch (ApiException e) {
      if (e.code() != 409) {
        throw e;
      }
    }
  }

  /** The ticker's time until which no leader writes. */
  long deadline() {
    return deadline;
  }

  boolean holds() {
    return ticker.read() - deadline < 0;
  }

  /** The leader that this replica waits for. May be called from any thread. */
  Optional<String> leader() {
    return Optional.of(leader).filter(holder -> !holder.isEmpty());
  }
}
