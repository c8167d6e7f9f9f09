package dev.lull.internal.queue;

import com.google.common.base.Ticker;
import dev.lull.model.Timing;
import dev.lull.spi.ConnectionSettings;
import dev.lull.spi.Timings;
import dev.lull.spi.WorkQueue;
import dev.lull.spi.WorkQueues;

/** Makes queues with one cluster's retry timings. */
public class PriorityQueues implements WorkQueues {
  private final Timings timings;

  /** Queues on the system's monotonic clock. */
  public PriorityQueues(ConnectionSettings settings) {
    this.timings = settings.timings();
  }

  @Override
  public final <K> WorkQueue<K> create() {
    return new TwoLaneQueue<>(
        Ticker.systemTicker(), timings.of(Timing.RETRY_MIN), timings.of(Timing.RETRY_MAX));
  }
}
