package dev.lull.internal.runtime;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Allows each key a number of starts in any period. Its user keeps calls from overlapping. */
final class RateLimiter {
  private final Limits.@Nullable Rate rate;
  private final Ticker ticker;

  /** The times of each key's latest starts. The key that started longest ago comes first. */
  private final Map<Object, Deque<Long>> starts = new LinkedHashMap<>();

  /** With no rate, nothing waits. */
  RateLimiter(Limits.@Nullable Rate rate, Ticker ticker) {
    this.rate = rate;
    this.ticker = ticker;
  }

  /** How long until the key may start; zero if it may now. */
  Duration delay(Object key) {
    Deque<Long> times = starts.get(key);
    if (rate == null || times == null || times.size() < rate.starts()) {
      return Duration.ZERO;
    }
    return Duration.ofNanos(
        Math.max(0, times.getFirst() + rate.period().toNanos() - ticker.read()));
  }

  void started(Object key) {
    if (rate == null) {
      return;
    }
    long now = ticker.read();
    Deque<Long> earlier = starts.remove(key);
    Deque<Long> times = earlier == null ? new ArrayDeque<>(1) : earlier;
    if (times.size() == rate.starts()) {
      times.removeFirst();
    }
    times.addLast(now);
    starts.put(key, times);
    Iterator<Deque<Long>> oldestFirst = starts.values().iterator();
    while (now - oldestFirst.next().getLast() >= rate.period().toNanos()) {
      oldestFirst.remove();
    }
  }

  int rememberedKeys() {
    return starts.size();
  }
}
