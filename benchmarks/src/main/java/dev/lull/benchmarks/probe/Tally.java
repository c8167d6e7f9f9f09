package dev.lull.benchmarks.probe;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** A count that one thread can wait for, at no cost to those that add to it. */
public final class Tally {
  private final AtomicLong count = new AtomicLong();
  private volatile CountDownLatch reached = new CountDownLatch(0);
  private volatile long awaited = Long.MAX_VALUE;

  /** Adds one. */
  public void add() {
    if (count.incrementAndGet() >= awaited) {
      reached.countDown();
    }
  }

  /** Waits until the count is at least this, and returns it. */
  public double await(long least) throws InterruptedException {
    awaited = Long.MAX_VALUE;
    reached = new CountDownLatch(1);
    awaited = least;
    while (count.get() < least) {
      reached.await();
    }
    return count.doubleValue();
  }
}
