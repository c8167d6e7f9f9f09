package dev.lull.internal.runtime;

import dev.lull.internal.leader.Slots;
import dev.lull.model.Key;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Admits keys from a newly taken slot only once the caches have caught up with the slot's last
 * holder. For a controller, each of the manager's namespaces counts alone, so a broken one stops no
 * other.
 */
final class ShardAdmission {
  private static final String WHOLE = "";

  /** For work that never writes, and so runs on every replica. */
  static final ShardAdmission EVERYTHING =
      ofLoops(new Share(Slots.all(), OptionalInt.of(Slots.LEADER)), () -> true);

  private final Share share;
  private final long firstGrant;
  private final Supplier<Namespaces> parts;
  private final Supplier<Set<String>> staleParts;

  /** By namespace, the latest grant since which the caches have been current. */
  private final Map<String, Long> caughtUpWith = new ConcurrentHashMap<>();

  private ShardAdmission(
      Share share, long firstGrant, Supplier<Namespaces> parts, Supplier<Set<String>> staleParts) {
    this.share = share;
    this.firstGrant = firstGrant;
    this.parts = parts;
    this.staleParts = staleParts;
  }

  /** For a controller, which waits for its declared caches. */
  static ShardAdmission of(Share share, Declarations<?> declared) {
    return new ShardAdmission(
        share,
        Slots.PERMANENT,
        () ->
            declared.primary().followsNamespaces()
                ? declared.coverage().namespaces()
                : Namespaces.ALL,
        () -> declared.staleCaches().reasons().keySet());
  }

  /** For the loops of a new cluster. Its caches start later, so earlier grants need no new list. */
  static ShardAdmission ofLoops(Share share, BooleanSupplier cachesHaveCaughtUp) {
    return new ShardAdmission(
        share,
        share.slots().latestGrant(),
        () -> Namespaces.ALL,
        () -> cachesHaveCaughtUp.getAsBoolean() ? Set.of() : Set.of(WHOLE));
  }

  Optional<Share.Grant> enter(Key key) {
    return share.enter(key, caughtUpWith(partOf(key)));
  }

  boolean isAnothers(Key key) {
    return share.grantOf(key) == 0;
  }

  boolean hasCaughtUp() {
    long latest = share.slots().latestGrant();
    return partNames().stream().allMatch(part -> caughtUpWith(part) == latest);
  }

  /** Returns the test for the keys that are admitted from now on, if there are any. */
  Optional<Predicate<Key>> update() {
    caughtUpWith.keySet().retainAll(partNames());
    if (hasCaughtUp()) {
      return Optional.empty();
    }
    // The grant is read before the caches' state, because they are marked before it is made.
    long latest = share.slots().latestGrant();
    Set<String> stale = staleParts.get();
    Map<String, Long> before = new HashMap<>();
    for (String part : partNames()) {
      boolean current =
          part.equals(WHOLE) ? stale.isEmpty() : Collections.disjoint(stale, List.of(WHOLE, part));
      long known = caughtUpWith(part);
      if (current && latest > known) {
        before.put(part, known);
        caughtUpWith.merge(part, latest, Math::max);
      }
    }
    return before.isEmpty()
        ? Optional.empty()
        : Optional.of(key -> share.grantOf(key) > before.getOrDefault(partOf(key), Long.MAX_VALUE));
  }

  private long caughtUpWith(String part) {
    return caughtUpWith.getOrDefault(part, firstGrant);
  }

  private Set<String> partNames() {
    Namespaces namespaces = parts.get();
    return namespaces.limited() ? namespaces.names() : Set.of(WHOLE);
  }

  private String partOf(Key key) {
    return parts.get().limited() ? key.namespace() : WHOLE;
  }
}
