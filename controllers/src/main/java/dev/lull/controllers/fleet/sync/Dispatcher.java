package dev.lull.controllers.fleet.sync;

import com.google.common.collect.Sets;
import dev.lull.Loop;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where placements and members meet. No call waits on a member. */
public final class Dispatcher implements Waker {
  private final Map<String, MemberWorker> workers = new ConcurrentHashMap<>();
  private final Map<Key, WorkOrder> orders = new ConcurrentHashMap<>();

  /** For each placement, the members that have accepted no write since their assignment. */
  private final Map<Key, Map<String, Instant>> untouched = new ConcurrentHashMap<>();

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
  public synchronized void attach(String member, MemberWorker worker) {
    workers.put(member, worker);
    orders.forEach(worker::accept);
  }

  /** Removes a member. Its reports go with it. */
  public synchronized void detach(String member) {
    workers.remove(member);
  }

  /** Replaces a placement's order. Call it only once the record that it follows is stored. */
  public synchronized void publish(Key placement, WorkOrder order) {
    WorkOrder last =
        order.members().isEmpty() ? orders.remove(placement) : orders.put(placement, order);
    Map<String, Work> before = last == null ? Map.of() : last.members();
    if (order.members().isEmpty()) {
      untouched.remove(placement);
    }
    for (String member : Sets.union(order.members().keySet(), before.keySet())) {
      Work was = before.get(member);
      Work is = order.members().get(member);
      // An assignment that an earlier leader made may have been written for.
      if (was != null && is != null && is.since().isAfter(was.since())) {
        untouched
            .computeIfAbsent(placement, any -> new ConcurrentHashMap<>())
            .put(member, is.since());
      }
      MemberWorker worker = workers.get(member);
      if (worker != null) {
        worker.offer(placement, order);
      }
    }
  }

  /** Notes that a member has accepted a write for a placement. */
  void wrote(Key placement, String member) {
    Optional.ofNullable(untouched.get(placement)).ifPresent(members -> members.remove(member));
  }

  /** What the members say about one placement, as it comes in. */
  public Reports reports(Key placement) {
    return new Reports() {
      @Override
      public Optional<MemberReport> on(String member, Work work) {
        return worker(member).flatMap(worker -> worker.report(placement, work));
      }

      @Override
      public boolean isUntouched(String member, Instant since) {
        return since.equals(untouched.getOrDefault(placement, Map.of()).get(member));
      }

      @Override
      public boolean hasPlaced(String member, String namespace) {
        return worker(member).filter(worker -> worker.hasPlaced(namespace)).isPresent();
      }
    };
  }

  private Optional<MemberWorker> worker(String member) {
    return Optional.ofNullable(workers.get(member));
  }
}
