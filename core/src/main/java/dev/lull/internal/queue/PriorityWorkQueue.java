package dev.lull.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.spi.WorkQueue;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A queued key is in one of four places: delayed, due in the high or the low lane, or held back
 * because it is being worked on. Each lane is first in, first out. After {@link #HIGH_TURNS} turns
 * in a row for the high lane while the low one waits, the low one gets a turn.
 */
public final class PriorityWorkQueue<K> implements WorkQueue<K> {
  static final int HIGH_TURNS = 9;
  private static final Duration LONGEST_DELAY = Duration.ofDays(3650);

  /** {@code order} breaks ties between equal times. */
  private record Entry<K>(K key, Priority priority, long due, long order) {}

  private final Ticker ticker;
  private final long origin;
  private final Duration retryMin;
  private final Duration retryMax;
  private final Map<K, Entry<K>> queued = new HashMap<>();
  private final NavigableSet<Entry<K>> delayed =
      new TreeSet<>(Comparator.<Entry<K>>comparingLong(Entry::due).thenComparingLong(Entry::order));
  private final Set<K> high = new LinkedHashSet<>();
  private final Set<K> low = new LinkedHashSet<>();
  private final Set<K> working = new HashSet<>();
  private final Map<K, Integer> failures = new HashMap<>();
  private long added;
  private int highTurns;

  /** An empty queue whose retry delay doubles from {@code retryMin} to {@code retryMax}. */
  public PriorityWorkQueue(Ticker ticker, Duration retryMin, Duration retryMax) {
    this.ticker = ticker;
    this.origin = ticker.read();
    this.retryMin = retryMin;
    this.retryMax = retryMax;
  }

  @Override
  public void add(K key, Priority priority, Duration delay) {
    long now = promoteDue();
    long due = now + (delay.compareTo(LONGEST_DELAY) < 0 ? delay : LONGEST_DELAY).toNanos();
    Entry<K> old = queued.get(key);
    Entry<K> entry = new Entry<>(key, priority, due, added++);
    if (old != null) {
      if (old.priority().compareTo(priority) >= 0 && old.due() <= due) {
        return;
      }
      delayed.remove(old);
      low.remove(key);
      Priority highest = old.priority() == Priority.HIGH ? Priority.HIGH : priority;
      entry = new Entry<>(key, highest, Math.min(old.due(), due), entry.order());
    }
    queued.put(key, entry);
    place(entry, now);
  }

  @Override
  public void retry(K key, Priority priority, Duration atLeast) {
    int count = failures.merge(key, 1, (sofar, one) -> Math.min(sofar + one, 100));
    double nanos =
        Math.min((double) retryMax.toNanos(), retryMin.toNanos() * Math.pow(2, count - 1));
    add(key, priority, Duration.ofNanos(Math.max((long) nanos, atLeast.toNanos())));
  }

  @Override
  public void forget(K key) {
    failures.remove(key);
  }

  @Override
  public Optional<Work<K>> poll() {
    long now = promoteDue();
    boolean fromLow = high.isEmpty() || (!low.isEmpty() && highTurns >= HIGH_TURNS);
    Iterator<K> lane = (fromLow ? low : high).iterator();
    if (!lane.hasNext()) {
      return Optional.empty();
    }
    highTurns = fromLow || low.isEmpty() ? 0 : highTurns + 1;
    Entry<K> entry = requireNonNull(queued.remove(lane.next()));
    lane.remove();
    working.add(entry.key());
    return Optional.of(
        new Work<>(entry.key(), entry.priority(), Duration.ofNanos(now - entry.due())));
  }

  @Override
  public void done(K key) {
    long now = promoteDue();
    Entry<K> again = queued.get(key);
    if (working.remove(key) && again != null) {
      place(again, now);
    }
  }

  @Override
  public int depth() {
    promoteDue();
    return high.size() + low.size();
  }

  @Override
  public boolean onlyLowIsDue() {
    promoteDue();
    return high.isEmpty() && !low.isEmpty();
  }

  @Override
  public Optional<Duration> nextDue() {
    // Without promoting: a key that fell due since the last poll must still wake the caller.
    return delayed.isEmpty()
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(Math.max(0, delayed.first().due() - now())));
  }

  private void place(Entry<K> entry, long now) {
    if (working.contains(entry.key())) {
      return;
    }
    if (entry.due() > now) {
      delayed.add(entry);
    } else {
      (entry.priority() == Priority.HIGH ? high : low).add(entry.key());
    }
  }

  @CanIgnoreReturnValue
  private long promoteDue() {
    long now = now();
    while (!delayed.isEmpty() && delayed.first().due() <= now) {
      place(requireNonNull(delayed.pollFirst()), now);
    }
    return now;
  }

  private long now() {
    return ticker.read() - origin;
  }
}
