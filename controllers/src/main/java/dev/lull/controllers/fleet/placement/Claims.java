package dev.lull.controllers.fleet.placement;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import dev.lull.Cache;
import dev.lull.controllers.fleet.api.BundleReference;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.source.ChangeDetector;
import dev.lull.controllers.fleet.source.Reach;
import dev.lull.controllers.fleet.sync.OtherPlacements.Claim;
import dev.lull.model.Freshness;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;

/**
 * Which placement wants which object on which member, so that an object that moves from one to
 * another is handed over in place. Any thread may ask.
 */
final class Claims {
  /**
   * Most placements are read within this time, so all deletes wait. After it, only those wait that
   * the placement may object to.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final ChangeDetector detector;
  private final InstantSource clock;
  private final List<Cache<RawObject>> placements = new CopyOnWriteArrayList<>();
  private final Map<Key, Decided> decided = new ConcurrentHashMap<>();
  private final Map<Key, Instant> unreadSince = new ConcurrentHashMap<>();
  private final Map<Key, Estimate> estimates = new ConcurrentHashMap<>();

  Claims(ChangeDetector detector, InstantSource clock) {
    this.detector = detector;
    this.clock = clock;
  }

  /** Adds the placements of one kind. */
  void register(Cache<RawObject> ofOneKind) {
    placements.add(ofOneKind);
  }

  /** Notes where a placement goes, as of this version of its spec. */
  void note(
      RawObject placement, PlacementSpec spec, Set<String> picks, Map<String, Member> members) {
    boolean writes = !spec.strategy().applyStrategy().onlyReportsDiff();
    decided.put(
        placement.key(),
        new Decided(
            HubCaches.specVersion(placement),
            writes ? picks : Set.of(),
            members,
            new Reach(placement.namespace(), spec.resourceSelectors())));
    unreadSince.remove(placement.key());
    estimates.remove(placement.key());
  }

  void forget(Key placement) {
    decided.remove(placement);
    unreadSince.remove(placement);
    estimates.remove(placement);
  }

  /** Who beside this placement wants an object on a member, or cannot be read and may want it. */
  Claim on(String member, ObjectId id, Key asking) {
    boolean unknown = placements.size() < 2;
    for (Cache<RawObject> cache : placements) {
      Freshness.State state = cache.freshness().state();
      unknown |= state != Freshness.State.CURRENT && state != Freshness.State.NOT_SERVED;
      for (RawObject other :
          state == Freshness.State.CURRENT ? cache.all() : List.<RawObject>of()) {
        boolean reaches = other.namespace().isEmpty() || other.namespace().equals(id.namespace());
        if (!reaches || other.terminating() || other.key().equals(asking)) {
          continue;
        }
        Decided known = decided.get(other.key());
        Optional<Content> content = detector.selected(other.key());
        boolean wanted;
        if (known != null
            && content.isPresent()
            && known.version().equals(HubCaches.specVersion(other))) {
          wanted = known.wants(content.get(), detector.unread(other.key()), member, id);
        } else if (isStillAwaited(other.key())) {
          unknown = true;
          wanted = false;
        } else {
          wanted = estimate(other).mayWant().test(id);
        }
        if (wanted) {
          return new Claim.By(other.key());
        }
      }
    }
    return unknown ? new Claim.Unknown() : new Claim.None();
  }

  private boolean isStillAwaited(Key placement) {
    Instant now = clock.instant();
    return now.isBefore(unreadSince.computeIfAbsent(placement, any -> now).plus(PATIENCE));
  }

  private Estimate estimate(RawObject placement) {
    String version = HubCaches.specVersion(placement);
    return estimates.compute(
        placement.key(),
        (key, last) ->
            last != null && last.version().equals(version)
                ? last
                : new Estimate(version, mayWant(placement)));
  }

  /** What its selectors could select, what its bundle holds, and what it last placed. */
  private Predicate<ObjectId> mayWant(RawObject object) {
    Placement placement;
    try {
      placement =
          object.namespace().isEmpty()
              ? Json.MAPPER.treeToValue(object.tree(), ClusterResourcePlacement.class)
              : Json.MAPPER.treeToValue(object.tree(), ResourcePlacement.class);
    } catch (JacksonException e) {
      return any -> true;
    }
    PlacementSpec spec = placement.spec();
    if (spec.strategy().applyStrategy().onlyReportsDiff()) {
      return any -> false;
    }
    BundleReference bundle = spec.bundle();
    Optional<List<ObjectId>> bundled =
        bundle == null ? Optional.of(List.of()) : detector.bundled(object.key(), bundle);
    if (bundled.isEmpty()) {
      return any -> true;
    }
    Set<ObjectId> named =
        ImmutableSortedSet.copyOf(
            ApplyOrder.APPLY,
            Iterables.concat(bundled.get(), placement.status().selectedResources()));
    Reach reach = new Reach(object.namespace(), spec.resourceSelectors());
    return id -> named.contains(id) || reach.covers(id, any -> true);
  }

  /** What a placement that has not been read may want, as of this version of its spec. */
  private record Estimate(String version, Predicate<ObjectId> mayWant) {}

  private record Decided(
      String version, Set<String> picks, Map<String, Member> members, Reach reach) {
    boolean wants(Content content, Predicate<ObjectId> unread, String name, ObjectId id) {
      Member member = members.get(name);
      return member != null
          && picks.contains(name)
          && (content.renderFor(name, member.candidate().labels()).has(id)
              || reach.covers(id, unread));
    }
  }
}
