package dev.lull.internal.runtime;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;

/** The parents whose last reconcile found a child's name taken by somebody else's object. */
final class BlockedParents {
  private final SetMultimap<String, Key> parentsByUid = HashMultimap.create();
  private final SetMultimap<Key, String> uidsByParent = HashMultimap.create();

  synchronized void add(Key parent, RawObject obstacle) {
    parentsByUid.put(obstacle.uid(), parent);
    uidsByParent.put(parent, obstacle.uid());
  }

  synchronized void remove(Key parent) {
    uidsByParent.removeAll(parent).forEach(uid -> parentsByUid.remove(uid, parent));
  }

  /** The parents whose obstacle this change deletes, or gives other owners. */
  synchronized List<Key> freedBy(Change change) {
    RawObject before = change.before();
    RawObject after = change.after();
    if (parentsByUid.isEmpty()
        || before == null
        || (after != null && after.owners().equals(before.owners()))) {
      return List.of();
    }
    return List.copyOf(parentsByUid.get(before.uid()));
  }
}
