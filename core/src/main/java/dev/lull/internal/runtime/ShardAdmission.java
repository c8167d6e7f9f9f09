package dev.lull.internal.runtime;

import dev.lull.internal.leader.Slots;
import dev.lull.model.Key;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Admits a controller's keys from a newly taken slot only once its caches have caught up with the
 * slot's last holder. Each of the manager's namespaces counts alone, so a broken one stops no
 * other.
 */
final class ShardAdmission {
  private static final String WHOLE = "";

  private final Share share;
  private final Declarations<?> declared;

  /** By namespace, the latest grant since which the caches have been current. */
  private final Map<String, Long> caughtUpWith = new ConcurrentHashMap<>();

  ShardAdmission(Share share, Declarations<?> declared) {
    this.share = share;
    this.declared = declared;
  }

  Optional<Share.Grant> enter(Key key) {
    return share.enter(key, caughtUpWith(partOf(key)));
  }

  boolean isAnothers(Key key) {
    return share.grantOf(key) == 0;
  }

  boolean hasCaughtUp() {
    long latest = share.slots().latestGrant();
    return parts().stream().allMatch(part -> caughtUpWith(part) == latest);
  }

  /** Returns the test for the keys that are admitted from now on, if there are any. */
  Optional<Predicate<Key>> update() {
    // The grant is read before the caches' state, because they are marked before it is made.
    long latest = share.slots().latestGrant();
    Set<String> stale = declared.staleCaches().reasons().keySet();
    caughtUpWith.keySet().retainAll(parts());
    Map<String, Long> before = new HashMap<>();
    for (String part : parts()) {
      boolean current =
          part.equals(WHOLE) ? stale.isEmpty() : Collections.disjoint(stale, List.of(WHOLE, part));
      if (current && latest > caughtUpWith(part)) {
        before.put(part, caughtUpWith(part));
        caughtUpWith.put(part, latest);
      }
    }
    return before.isEmpty()
        ? Optional.empty()
        : Optional.of(key -> share.grantOf(key) > before.getOrDefault(partOf(key), Long.MAX_VALUE));
  }

  private long caughtUpWith(String part) {
    return caughtUpWith.getOrDefault(part, Slots.PERMANENT);
  }

  private Set<String> parts() {
    return isDivided() ? declared.coverage().namespaces().names() : Set.of(WHOLE);
  }

  private String partOf(Key key) {
    return isDivided() ? key.namespace() : WHOLE;
  }

  private boolean isDivided() {
    return declared.coverage().namespaces().limited() && declared.primary().followsNamespaces();
  }
}
