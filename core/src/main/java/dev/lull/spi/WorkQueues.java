package dev.lull.spi;

/** Makes the queues of one cluster's loops. */
public interface WorkQueues {
  /** A new, empty queue. */
  <K> WorkQueue<K> create();
}
