package dev.lull.controllers.fleet.watch;

import dev.lull.Loop;
import dev.lull.model.Key;
import java.util.function.Predicate;

/** Queues a placement's reconcile. */
@FunctionalInterface
public interface Waker {
  /**
   * Never blocks.
   *
   * @param background whether it may wait behind new work
   */
  void wake(Key placement, String cause, boolean background);

  /** Queues in this loop the placements that pass the test, and ignores the others. */
  static Waker of(Loop loop, Predicate<Key> own) {
    return (placement, cause, background) -> {
      if (own.test(placement) && background) {
        loop.triggerInBackground(placement, cause);
      } else if (own.test(placement)) {
        loop.trigger(placement, cause);
      }
    };
  }
}
