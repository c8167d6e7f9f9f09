package dev.lull.controllers.fleet.watch;

import dev.lull.model.Key;

/** Queues a placement's reconcile. */
@FunctionalInterface
public interface Waker {
  /**
   * Never blocks.
   *
   * @param background whether it may wait behind new work
   */
  void wake(Key placement, String cause, boolean background);
}
