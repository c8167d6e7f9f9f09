package dev.lull.spi;

import java.time.Duration;
import java.util.Optional;

/**
 * Decides which key is worked on next. It never blocks and owns no thread, and its user keeps calls
 * from overlapping.
 *
 * @param <K> the key
 */
public interface WorkQueue<K> {
  /** Queues a key. If it is waiting already, it keeps the higher priority and the earlier time. */
  void add(K key, Priority priority, Duration delay);

  /** Queues a key after a delay that doubles with each call, until {@link #forget}. */
  void retry(K key, Priority priority, Duration atLeast);

  /** Resets a key's back-off. */
  void forget(K key);

  /** Takes the next key that is due. It is not handed out again until {@link #done}. */
  Optional<Work<K>> poll();

  /** Says that a polled key's work has ended. */
  void done(K key);

  /** How many keys are due and not being worked on. */
  int depth();

  /** Whether keys are due, and all of them have low priority. */
  boolean onlyLowIsDue();

  /** How long until the next delayed key is due, if there is one. */
  Optional<Duration> nextDue();

  /** High goes first, yet low gets a share of the turns. */
  enum Priority {
    /** First lists and resyncs. */
    LOW,
    /** Real changes. */
    HIGH
  }

  /**
   * A polled key.
   *
   * @param waited since it became due
   */
  record Work<K>(K key, Priority priority, Duration waited) {}
}
