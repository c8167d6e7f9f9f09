package dev.lull.controllers.fleet.delivery;

import dev.lull.Loop;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One placement on one member: the newest order, and the last report. */
final class Delivery {
  final Owner owner;
  volatile Order order = Order.NONE;
  volatile @Nullable Report report;

  /** These two belong to the running pass. */
  final Memory memory;

  int failures;

  private boolean wantsOrder;
  private boolean wantsSnapshot;

  Delivery(Owner owner, Duration retry) {
    this.owner = owner;
    this.memory = new Memory(retry);
  }

  /** Takes an order, and says whether it calls for a pass. */
  synchronized boolean accept(Order next, String member) {
    boolean due =
        wantsOrder
            || (wantsSnapshot && !next.hub().equals(order.hub()))
            || !Objects.equals(next.members().get(member), order.members().get(member));
    order = next;
    wantsOrder = false;
    wantsSnapshot &= !due;
    return due;
  }

  /** Asks for a pass with any order after this one. */
  synchronized void wantsNextOrder(Order used, Loop loop) {
    wantsOrder = true;
    if (!used.equals(order)) {
      loop.trigger(owner.placement(), "a newer order has come");
    }
  }

  /** Asks for a pass once the hub has been read again. */
  synchronized void wantsNextSnapshot(Order used, Loop loop) {
    wantsSnapshot = true;
    if (!used.hub().equals(order.hub())) {
      loop.trigger(owner.placement(), "the hub has been read again");
    }
  }
}
