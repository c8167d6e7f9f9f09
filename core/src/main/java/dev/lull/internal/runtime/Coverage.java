package dev.lull.internal.runtime;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.lull.discovery.ApiCatalog;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The namespaces and optional kinds that one controller's caches cover now.
 *
 * <p>A namespace that is added joins once all its caches have synced, so one that is forbidden
 * holds up no other. One that is removed leaves once its running reconciles have ended.
 */
final class Coverage {
  /** What an update did. */
  enum Update {
    NOTHING,
    /** Namespaces joined. Their informers tell the handlers of their objects. */
    GREW,
    /** Something changed that no handler hears of, so every object needs another look. */
    UNANNOUNCED
  }

  private final List<InformerGroup> groups = new CopyOnWriteArrayList<>();
  private final Multiset<String> reconciling = HashMultiset.create();

  /** The covered namespaces in which a key was dropped because they were about to leave. */
  private final Set<String> skipped = new HashSet<>();

  private volatile Namespaces covered = Namespaces.ALL;
  private long changes;

  void add(InformerGroup group) {
    groups.add(group);
  }

  Namespaces namespaces() {
    return covered;
  }

  /** Counts the updates that changed something. */
  synchronized long changes() {
    return changes;
  }

  boolean lacksAKind() {
    return groups.stream().anyMatch(InformerGroup::isAbsent);
  }

  boolean hasReached(Namespaces wanted) {
    return covered.equals(wanted) && groups.stream().noneMatch(InformerGroup::isArriving);
  }

  /** Whether a reconcile may start in this namespace. If so, it must call {@link #leave}. */
  synchronized boolean enter(String namespace, Namespaces wanted) {
    if (!covered.contains(namespace)) {
      return false;
    }
    if (!wanted.contains(namespace)) {
      skipped.add(namespace);
      return false;
    }
    reconciling.add(namespace);
    return true;
  }

  synchronized void leave(String namespace) {
    reconciling.remove(namespace);
  }

  /**
   * Moves towards the wanted namespaces and the served kinds. Calls must not overlap.
   *
   * @param started false covers every wanted namespace at once, so that the start waits for all
   */
  Update update(Namespaces wanted, ApiCatalog catalog, boolean started) {
    Set<String> before = covered.names();
    groups.forEach(group -> group.start(Sets.union(before, wanted.names()), catalog));
    Set<String> after = new HashSet<>();
    for (String namespace : wanted.names()) {
      if (!started
          || before.contains(namespace)
          || groups.stream().allMatch(group -> group.hasSynced(namespace))) {
        after.add(namespace);
      }
    }
    boolean unannounced;
    synchronized (this) {
      after.addAll(reconciling.elementSet());
      unannounced = skipped.removeIf(wanted::contains) || !after.containsAll(before);
      skipped.retainAll(after);
      Namespaces next = wanted.limited() ? new Namespaces(true, Set.copyOf(after)) : wanted;
      for (InformerGroup group : groups) {
        unannounced |= group.show(next.names());
      }
      covered = next;
      changes += unannounced || !next.names().equals(before) ? 1 : 0;
    }
    groups.forEach(group -> group.keepOnly(Sets.union(after, wanted.names())));
    if (unannounced) {
      return Update.UNANNOUNCED;
    }
    return covered.names().equals(before) ? Update.NOTHING : Update.GREW;
  }
}
