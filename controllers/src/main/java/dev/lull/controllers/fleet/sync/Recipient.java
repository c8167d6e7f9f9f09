package dev.lull.controllers.fleet.sync;

import dev.lull.model.Key;

/** Takes the orders for one member: its worker, or what passes them on to a pulling member. */
public interface Recipient {
  /** Takes an order that stood when the recipient was attached. Its next recheck takes it up. */
  void adopt(Key placement, WorkOrder order);

  /** Takes the newest order for a placement, which may no longer name the member. Never blocks. */
  void offer(Key placement, WorkOrder order);
}
