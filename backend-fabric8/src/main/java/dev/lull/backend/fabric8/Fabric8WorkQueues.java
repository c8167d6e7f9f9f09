package dev.lull.backend.fabric8;

import dev.lull.internal.queue.PriorityQueues;
import dev.lull.spi.ConnectionSettings;

/** This backend's work queues. The client's own have no priorities, so they are core's. */
final class Fabric8WorkQueues extends PriorityQueues {
  Fabric8WorkQueues(ConnectionSettings settings) {
    super(settings);
  }
}
