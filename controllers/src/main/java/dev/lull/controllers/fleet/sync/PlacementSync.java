package dev.lull.controllers.fleet.sync;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import dev.lull.Loop;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One placement on one member: the newest order, and the last report. */
final class PlacementSync {
  private static final Interner<Owner> OWNERS = Interners.newWeakInterner();

  /** Shared by all members. An entry lasts as long as an owner holds that very key. */
  private static final Map<String, Key> BY_MARK = new MapMaker().weakValues().makeMap();

  final Owner owner;
  volatile WorkOrder order = WorkOrder.NONE;
  volatile @Nullable MemberReport report;
  volatile boolean hasReported;

  /** The objects that it gives up and keeps only until another placement takes them over. */
  volatile Map<ObjectId, Key> offers = Map.of();

  /** These two belong to the running pass. */
  final SyncCache cache;

  int failures;

  private boolean wantsOrder;

  PlacementSync(Owner owner, Duration retry) {
    Key placement = BY_MARK.computeIfAbsent(owner.id(), mark -> owner.placement());
    this.owner = OWNERS.intern(new Owner(owner.hub(), placement, owner.id(), owner.markKey()));
    this.cache = new SyncCache(retry);
  }

  /** The placement that has this mark, if any member of this process is served for it. */
  static Optional<Key> placementOf(String mark) {
    return Optional.ofNullable(BY_MARK.get(mark));
  }

  /** Empty once a pass has ended with a report. */
  Optional<Work> unreportedWork(String member) {
    return hasReported ? Optional.empty() : Optional.ofNullable(order.members().get(member));
  }

  /** Takes an order, and says whether it calls for a pass. */
  synchronized boolean accept(WorkOrder next, String member) {
    boolean changed = !Objects.equals(next.members().get(member), order.members().get(member));
    boolean due = wantsOrder || changed;
    order = next;
    wantsOrder = false;
    if (changed) {
      offers = Map.of();
    }
    return due;
  }

  /** Asks for a pass with any order after this one. */
  @SuppressWarnings("ReferenceEquality") // To compare orders would make the work of every member.
  synchronized void wantsNextOrder(WorkOrder used, Loop loop) {
    wantsOrder = true;
    if (used != order) {
      loop.trigger(owner.placement(), "a newer order has come");
    }
  }

  /** Makes these offers, unless the work has changed; returns the placements that get new ones. */
  synchronized Set<Key> offer(Map<ObjectId, Key> next, Work work, String member) {
    Map<ObjectId, Key> before = offers;
    offers = work.equals(order.members().get(member)) ? Map.copyOf(next) : Map.of();
    return Set.copyOf(
        Maps.filterKeys(offers, id -> !Objects.equals(before.get(id), next.get(id))).values());
  }
}
