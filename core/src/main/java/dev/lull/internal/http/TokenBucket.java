package dev.lull.internal.http;

import com.google.common.base.Ticker;

/** Allows a steady rate and a burst. It starts full, and waiters are served in order. */
public final class TokenBucket {
  private final Ticker ticker;
  private final long nanosPerToken;
  private final long burstNanos;
  private long emptyUntil;

  /** A full bucket. */
  public TokenBucket(double perSecond, double burst, Ticker ticker) {
    this.ticker = ticker;
    this.nanosPerToken = (long) (1e9 / perSecond);
    this.burstNanos = (long) (nanosPerToken * Math.max(1, burst));
    this.emptyUntil = ticker.read() - burstNanos;
  }

  /** Takes a token, and says how many nanoseconds to wait before using it. */
  public synchronized long reserve() {
    long now = ticker.read();
    emptyUntil = now + Math.max(emptyUntil - now, -burstNanos) + nanosPerToken;
    return Math.max(0, emptyUntil - now);
  }

  /** Takes a token if one is there now. */
  public synchronized boolean tryTake() {
    return emptyUntil + nanosPerToken - ticker.read() <= 0 && reserve() == 0;
  }
}
