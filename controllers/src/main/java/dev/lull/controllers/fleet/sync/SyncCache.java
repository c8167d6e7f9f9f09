package dev.lull.controllers.fleet.sync;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.primitives.Longs;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one placement's passes over one member have learned, so that the next need not decode what
 * has not changed. Losing it costs time, and what a replacement under way would carry over. Only
 * one pass uses it at a time.
 */
final class SyncCache {
  private final Duration retry;

  /** Between passes, a single entry is kept in an immutable map, which is a quarter of the size. */
  private Map<ObjectId, Seen> seen = Map.of();

  private @Nullable Observations observations;
  private @Nullable Map<ObjectId, RetryState> retries;
  private @Nullable Removals removals;
  private @Nullable HookPlan hooks;
  private @Nullable Work work;
  private @Nullable Instant noAccessSince;

  SyncCache(Duration retry) {
    this.retry = retry;
  }

  /** Forgets what does not hold for this work. */
  void prepare(Work next) {
    if (next.equals(work)) {
      return;
    }
    if (work != null
        && (!work.applyStrategy().equals(next.applyStrategy())
            || !work.unavailablePeriod().equals(next.unavailablePeriod())
            || work.suspended() != next.suspended())) {
      seen = Map.of();
    }
    if (work != null && !work.since().equals(next.since())) {
      removals().released().clear();
    }
    hooks = null;
    removals().checkedSince().clear();
    removals().predecessors().keySet().removeIf(id -> !next.wanted().has(id));
    Set<Item> items = Set.copyOf(next.wanted().objects());
    writableSeen()
        .values()
        .removeIf(last -> !items.contains(last.item()) || HookPlan.runs(last.item()));
    if (retries != null) {
      retries.keySet().retainAll(seen.keySet());
    }
    work = next;
  }

  private Map<ObjectId, Seen> writableSeen() {
    seen = seen instanceof HashMap ? seen : new HashMap<>(seen);
    return seen;
  }

  Observations observations() {
    observations = requireNonNullElseGet(observations, Observations::new);
    return observations;
  }

  private Removals removals() {
    removals =
        requireNonNullElseGet(
            removals, () -> new Removals(new HashMap<>(), new TreeMap<>(), new HashMap<>()));
    return removals;
  }

  /** Drops what is empty. There is one cache for each placement on each member, so bytes count. */
  void trim() {
    if (removals != null && removals.isEmpty()) {
      removals = null;
    }
    if (observations != null && observations.isEmpty()) {
      observations = null;
    }
    if (seen.size() <= 1) {
      seen = Map.copyOf(seen);
    }
  }

  /** The plan for this work. One with hooks depends on what the member had, and is made once. */
  HookPlan hooks(Supplier<HookPlan> planner) {
    HookPlan plan = requireNonNullElseGet(hooks, planner);
    hooks = plan.hasHooks() ? plan : null;
    return plan;
  }

  /** Notes an object that is deleted to make room for a new one. */
  void replacing(ObjectId id, RawObject live) {
    removals().predecessors().put(id, live);
  }

  boolean isBeingReplaced(ObjectId id, RawObject live) {
    return live.terminating()
        && predecessor(id).filter(it -> it.uid().equals(live.uid())).isPresent();
  }

  Optional<RawObject> predecessor(ObjectId id) {
    return Optional.ofNullable(removals().predecessors().get(id));
  }

  void replaced(ObjectId id) {
    removals().predecessors().remove(id);
  }

  /** What was left on the member under this assignment, and why. */
  Map<ObjectId, ObjectState> released() {
    return removals().released();
  }

  /** When each unwanted Namespace, CRD and custom resource was first looked into, for this work. */
  Map<ObjectId, Instant> checkedSince() {
    return removals().checkedSince();
  }

  /** How the item was last found. */
  Optional<Seen> seen(ObjectId id) {
    return Optional.ofNullable(seen.get(id));
  }

  /** Whether this very version was found to be what the work wants. */
  boolean isUnchanged(RawObject object) {
    return seen(ObjectId.of(object.kind(), object.namespace(), object.name()))
        .filter(last -> last.holdsFor(object) && last.state().isApplied())
        .isPresent();
  }

  void saw(Seen now) {
    writableSeen().put(now.item().id(), now);
  }

  RetryState retries(ObjectId id) {
    retries = requireNonNullElseGet(retries, HashMap::new);
    return retries.computeIfAbsent(id, absent -> new RetryState(retry));
  }

  /** Unlike {@link #retries}, this allocates nothing for an object that has never needed one. */
  Optional<RetryState> pastRetries(ObjectId id) {
    return Optional.ofNullable(retries).map(all -> all.get(id));
  }

  /** The obstacle of a pass that could look at nothing, dated from the first such pass in a row. */
  MemberReport.NoAccess noAccess(MemberReport.NoAccess.Cause cause, String message, Instant now) {
    noAccessSince = requireNonNullElse(noAccessSince, now);
    return new MemberReport.NoAccess(cause, StatusText.abbreviate(message), noAccessSince);
  }

  void hadAccess() {
    noAccessSince = null;
  }

  /**
   * One look at one object.
   *
   * @param version the resourceVersion for which the state holds; 0 if it must be found afresh
   */
  record Seen(Item item, long version, boolean autoscaled, ObjectState state) {
    Seen(Item item, String version, boolean autoscaled, ObjectState state) {
      this(item, numberOf(version), autoscaled, state);
    }

    boolean holdsFor(RawObject live) {
      return version != 0 && version == numberOf(live.resourceVersion());
    }

    private static long numberOf(String version) {
      return requireNonNullElse(Longs.tryParse(version), 0L);
    }
  }

  /** What only a pass that deletes or releases something needs. */
  private record Removals(
      Map<ObjectId, RawObject> predecessors,
      Map<ObjectId, ObjectState> released,
      Map<ObjectId, Instant> checkedSince) {
    boolean isEmpty() {
      return predecessors.isEmpty() && released.isEmpty() && checkedSince.isEmpty();
    }
  }
}
