package dev.lull.backend.official;

import dev.lull.internal.queue.PriorityQueues;
import dev.lull.spi.ConnectionSettings;

/** This backend's work queues. The client's own have no priorities, so they are core's. */
final class OfficialWorkQueues extends PriorityQueues {
  OfficialWorkQueues(ConnectionSettings settings) {
    super(settings);
  }
}
