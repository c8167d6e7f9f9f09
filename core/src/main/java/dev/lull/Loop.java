package dev.lull;

import dev.lull.model.Change;
import dev.lull.model.Key;

/**
 * A work queue with its workers. A key is never in two workers, triggers for a waiting key merge,
 * and failures back off without end. An idle loop holds no thread.
 */
public interface Loop extends AutoCloseable {
  /**
   * Queues a key as new work, or as background work if called while such work is being done.
   *
   * @param cause shown by {@link Manager#explain}
   */
  void trigger(Key key, String cause);

  /** Queues a key because of a change: as background work if the change is initial. */
  void trigger(Key key, Change change);

  /**
   * Queues a key behind new work, that of the manager's other loops too. It still gets its turn.
   */
  void triggerInBackground(Key key, String cause);

  /** Drops the queue and the metrics, interrupts the workers and waits for them. */
  @Override
  void close();

  /** The work for one key, under the same rules as {@link Controller#reconcile}. */
  @FunctionalInterface
  interface Task {
    /** Does the work. */
    Outcome run(Key key) throws Exception;
  }
}
