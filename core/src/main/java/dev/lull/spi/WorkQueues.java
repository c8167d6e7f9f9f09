package dev.lull.spi;

/** Makes one queue for each controller and loop of a cluster. */
public interface WorkQueues {
  /** A new, empty queue. */
  <K> WorkQueue<K> create();
}
