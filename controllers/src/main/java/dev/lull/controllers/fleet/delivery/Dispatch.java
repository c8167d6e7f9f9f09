package dev.lull.controllers.fleet.delivery;

import com.google.common.collect.Sets;
import dev.lull.Loop;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.model.Key;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where placements and members meet. No call waits on a member. */
public final class Dispatch implements Waker {
  private final Map<String, Courier> couriers = new ConcurrentHashMap<>();
  private final Map<Key, Order> orders = new ConcurrentHashMap<>();
  private volatile @Nullable Loop clusterPlacements;
  private volatile @Nullable Loop namespacedPlacements;

  /** Says where one kind of placement is queued. */
  public void register(boolean namespaced, Loop loop) {
    if (namespaced) {
      namespacedPlacements = loop;
    } else {
      clusterPlacements = loop;
    }
  }

  @Override
  public void wake(Key placement, String cause, boolean background) {
    Loop loop = placement.namespace().isEmpty() ? clusterPlacements : namespacedPlacements;
    if (loop != null && background) {
      loop.triggerInBackground(placement, cause);
    } else if (loop != null) {
      loop.trigger(placement, cause);
    }
  }

  /** Adds a member, and gives it the standing orders, which its next recheck takes up. */
  public synchronized void attach(String member, Courier courier) {
    couriers.put(member, courier);
    orders.forEach(courier::accept);
  }

  /** Removes a member. Its reports go with it. */
  public synchronized void detach(String member) {
    couriers.remove(member);
  }

  /** Replaces a placement's order. Call it only once the record that it follows is stored. */
  public synchronized void publish(Key placement, Order order) {
    Order last =
        order.members().isEmpty() ? orders.remove(placement) : orders.put(placement, order);
    Set<String> before = last == null ? Set.of() : last.members().keySet();
    for (String member : Sets.union(order.members().keySet(), before)) {
      Courier courier = couriers.get(member);
      if (courier != null) {
        courier.offer(placement, order);
      }
    }
  }

  /** How a member stands with exactly this work; empty if that is not known. */
  public Optional<Report> report(Key placement, String member, Work work) {
    return Optional.ofNullable(couriers.get(member))
        .flatMap(courier -> courier.report(placement, work));
  }

  /** Whether a cluster placement of this hub is known to have placed a namespace on a member. */
  public boolean hasPlaced(String member, String namespace) {
    Courier courier = couriers.get(member);
    return courier != null && courier.hasPlaced(namespace);
  }
}
