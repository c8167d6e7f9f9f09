package dev.lull.controllers.fleet.sync;

import static java.util.Objects.requireNonNullElse;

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
import org.jspecify.annotations.Nullable;

/**
 * What one placement's passes over one member have learned, so that the next need not decode what
 * has not changed. Losing it costs time and nothing else. Only one pass uses it at a time.
 */
final class SyncCache {
  private final Duration retry;
  private final Map<ObjectId, Seen> seen = new HashMap<>();
  private final Map<ObjectId, RetryState> retries = new HashMap<>();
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
      seen.clear();
    }
    Set<Item> items = Set.copyOf(next.wanted().objects());
    seen.values().removeIf(last -> !items.contains(last.item()));
    retries.keySet().retainAll(seen.keySet());
    work = next;
  }

  /** How the item was last found. */
  Optional<Seen> seen(ObjectId id) {
    return Optional.ofNullable(seen.get(id));
  }

  /** Whether this very version was found to be what the work wants. */
  boolean isUnchanged(RawObject object) {
    return seen(ObjectId.of(object.kind(), object.namespace(), object.name()))
        .filter(last -> last.version().equals(object.resourceVersion()) && last.state().isApplied())
        .isPresent();
  }

  void saw(Seen now) {
    seen.put(now.item().id(), now);
  }

  RetryState retries(ObjectId id) {
    return retries.computeIfAbsent(id, absent -> new RetryState(retry));
  }

  /** Unlike {@link #retries}, this allocates nothing for an object that has never needed one. */
  Optional<RetryState> pastRetries(ObjectId id) {
    return Optional.ofNullable(retries.get(id));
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
   * @param version the resourceVersion for which the state holds; empty if it must be found afresh
   */
  record Seen(Item item, String version, boolean autoscaled, ObjectState state) {}
}
