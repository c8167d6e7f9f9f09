package dev.lull.controllers.fleet.placement;

import dev.lull.Cache;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.source.ChangeDetector;
import dev.lull.controllers.fleet.sync.OtherPlacements.Claim;
import dev.lull.model.Freshness;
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

/**
 * Which placement wants which object on which member, so that an object that moves from one to
 * another is handed over in place. Any thread may ask.
 */
final class Claims {
  /** A placement that cannot be read keeps the others from deleting for no longer than this. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final ChangeDetector detector;
  private final InstantSource clock;
  private final List<Cache<RawObject>> placements = new CopyOnWriteArrayList<>();
  private final Map<Key, Decided> decided = new ConcurrentHashMap<>();
  private final Map<Key, Instant> unreadSince = new ConcurrentHashMap<>();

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
        new Decided(HubCaches.specVersion(placement), writes ? picks : Set.of(), members));
    unreadSince.remove(placement.key());
  }

  void forget(Key placement) {
    decided.remove(placement);
    unreadSince.remove(placement);
  }

  /** Who beside this placement wants an object on a member. */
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
        if (known == null
            || content.isEmpty()
            || !known.version().equals(HubCaches.specVersion(other))) {
          unknown |= isStillAwaited(other.key());
        } else if (known.wants(content.get(), member, id)) {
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

  private record Decided(String version, Set<String> picks, Map<String, Member> members) {
    boolean wants(Content content, String name, ObjectId id) {
      Member member = members.get(name);
      return member != null
          && picks.contains(name)
          && content.renderFor(name, member.candidate().labels()).has(id);
    }
  }
}
