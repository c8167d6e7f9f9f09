package dev.lull.controllers.fleet.placement;

import com.google.common.collect.Maps;
import dev.lull.Cache;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.RawObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The MemberClusters, each decoded once for all placements. */
final class MemberList {
  private final Cache<RawObject> cache;
  private Map<String, Entry> entries = Map.of();

  MemberList(Cache<RawObject> cache) {
    this.cache = cache;
  }

  /** Whether a member that is not listed is certainly gone. With their CRD, they all are. */
  boolean isCurrent() {
    Freshness.State state = cache.freshness().state();
    return state == Freshness.State.CURRENT || state == Freshness.State.NOT_SERVED;
  }

  /** Those that are not being deleted, by name. */
  synchronized Map<String, Member> byName() {
    Map<String, Entry> now = new HashMap<>();
    // A cache that has just turned stale still knows them, and none may pass for deleted.
    boolean served = cache.freshness().state() != Freshness.State.NOT_SERVED;
    for (RawObject member : served ? cache.all() : List.<RawObject>of()) {
      Entry known = entries.get(member.name());
      if (known == null || !known.version().equals(member.resourceVersion())) {
        known = new Entry(member.resourceVersion(), decoded(member));
      }
      if (!member.terminating()) {
        now.put(member.name(), known);
      }
    }
    // Each placement keeps the result, so they share one while nothing changes.
    if (!now.equals(entries)) {
      entries = now;
    }
    return Maps.transformValues(entries, Entry::decoded);
  }

  static Member decoded(RawObject member) {
    return Member.of(member.as(MemberCluster.class));
  }

  /** Whether a change to a MemberCluster can matter to a placement. */
  static boolean matters(Change change) {
    RawObject before = change.before();
    RawObject after = change.after();
    return before == null
        || after == null
        || after.terminating()
        || !decoded(before).equals(decoded(after));
  }

  private record Entry(String version, Member decoded) {}
}
