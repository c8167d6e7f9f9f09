package dev.lull.internal.informer;

import dev.lull.internal.object.StoredObject;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One informer's objects: what the watch has delivered, overlaid with this process's own writes.
 *
 * <p>Readers and indexes see {@code visible}. For most keys that is what the watch last said. A
 * write that the watch has not reached yet replaces the visible object, and its {@link Overlay}
 * remembers the watched one, so that handlers still hear of every event, in order, as if there were
 * no overlay. An overlay ends when the watch reaches its version, or a list that began after it
 * completes. A delete often tells no version, so its overlay ends when the watch shows that UID
 * gone.
 *
 * <p>One lock covers objects, indexes and handler queues, so no reader sees half of an update or
 * relist.
 */
final class Store {
  /**
   * A write that the watch has yet to show.
   *
   * @param deletedUid empty unless the write was a delete
   * @param listsBegun how many lists had begun when it was made
   */
  private record Overlay(
      @Nullable StoredObject watched, long version, String deletedUid, long listsBegun) {
    boolean outlasts(@Nullable StoredObject seen, long seenVersion) {
      return seenVersion < version
          || (!deletedUid.isEmpty() && seen != null && seen.uid().equals(deletedUid));
    }

    Overlay over(@Nullable StoredObject seen) {
      return new Overlay(seen, version, deletedUid, listsBegun);
    }
  }

  private static final int LIST_ENTRY_BYTES = 72;

  private final Map<String, Map<String, StoredObject>> visible = new HashMap<>();
  private final Map<Key, Overlay> overlays = new HashMap<>();
  private final Set<Index> indexes = new HashSet<>();
  private final Set<HandlerQueue> handlerQueues = new HashSet<>();
  private final HeapBudget budget;
  private final HeapBudget.Reservation reservation;
  private long watchedVersion;
  private long listsBegun;
  private volatile boolean listed;
  private volatile int size;

  Store(HeapBudget budget) {
    this.budget = budget;
    this.reservation = budget.reserve();
  }

  HeapBudget budget() {
    return budget;
  }

  /** Releases its part of the heap budget. */
  void close() {
    reservation.close();
  }

  boolean hasListed() {
    return listed;
  }

  int size() {
    return size;
  }

  synchronized @Nullable StoredObject get(String namespace, String name) {
    return visible.getOrDefault(namespace, Map.of()).get(name);
  }

  synchronized List<StoredObject> inNamespace(String namespace) {
    return List.copyOf(visible.getOrDefault(namespace, Map.of()).values());
  }

  synchronized List<StoredObject> all() {
    List<StoredObject> all = new ArrayList<>(size);
    visible.values().forEach(namespace -> all.addAll(namespace.values()));
    return all;
  }

  synchronized List<RawObject> byIndex(Index index, String value) {
    return index.get(value);
  }

  synchronized void add(Index index) {
    indexes.add(index);
    all().forEach(index::add);
  }

  synchronized void remove(Index index) {
    indexes.remove(index);
  }

  synchronized void add(HandlerQueue handlerQueue) {
    handlerQueues.add(handlerQueue);
    if (listed) {
      handlerQueue.present(allWatched());
    }
  }

  synchronized void remove(HandlerQueue handlerQueue) {
    handlerQueues.remove(handlerQueue);
  }

  synchronized long watchedVersion() {
    return watchedVersion;
  }

  /** Whether the watch has shown all that a list with these objects' versions shows, or more. */
  synchronized boolean hasReached(Map<Key, Long> versions, long listVersion) {
    boolean isPast = watchedVersion > listVersion;
    return allWatched().stream()
            .allMatch(
                object ->
                    object.version() > listVersion
                        || object.version() == versions.getOrDefault(object.key(), -1L))
        && (isPast || versions.keySet().stream().allMatch(key -> watched(key) != null));
  }

  /** Starts collecting a list beside the store. */
  synchronized Relist beginList() {
    listsBegun++;
    return new Relist();
  }

  /**
   * An ADDED, MODIFIED or DELETED event. Fails, after taking it, if the store is then too large.
   */
  synchronized void watched(StoredObject object, boolean deleted) {
    watchedVersion = object.version();
    Key key = object.key();
    StoredObject before = watched(key);
    see(key, deleted ? null : object, object.version());
    // A deletion's event holds the last state, which the watch may not have shown.
    announce(deleted && before != null ? object : before, deleted ? null : object);
    if (!deleted && object.weight() > weightOf(before)) {
      reservation.check();
    }
  }

  /**
   * The server's answer to a write or a live read; not {@code selected} if it no longer matches.
   */
  synchronized void wrote(StoredObject object, boolean selected) {
    Key key = object.key();
    Overlay earlier = overlays.get(key);
    boolean outdated =
        object.version() <= watchedVersion
            || (earlier != null && earlier.outlasts(object, object.version()));
    if (!outdated && (selected || get(key.namespace(), key.name()) != null)) {
      overlays.put(key, new Overlay(watched(key), object.version(), "", listsBegun));
      show(key, selected ? object : null);
    }
  }

  /** Hides the object with this UID, which the server has reported as deleted. */
  synchronized void deleted(Key key, String uid) {
    StoredObject shown = get(key.namespace(), key.name());
    if (shown != null && !uid.isEmpty() && shown.uid().equals(uid)) {
      overlays.put(key, new Overlay(watched(key), shown.version(), uid, listsBegun));
      show(key, null);
    }
  }

  private synchronized void replaceAll(Map<Key, StoredObject> list, long version) {
    List<StoredObject> vanished = allWatched();
    vanished.removeIf(object -> list.containsKey(object.key()));
    for (StoredObject object : vanished) {
      replace(object.key(), null, version);
    }
    for (Key key : List.copyOf(overlays.keySet())) {
      if (!list.containsKey(key)) {
        replace(key, null, version);
      }
    }
    list.forEach((key, object) -> replace(key, object, version));
    watchedVersion = version;
    if (!listed) {
      listed = true;
      handlerQueues.forEach(handlerQueue -> handlerQueue.present(allWatched()));
    }
  }

  private void replace(Key key, @Nullable StoredObject object, long listVersion) {
    StoredObject before = watched(key);
    Overlay overlay = overlays.get(key);
    // Versions can go backwards, after a restore; a list that began later is right regardless.
    if (overlay != null && overlay.listsBegun() < listsBegun) {
      overlays.remove(key);
    }
    see(key, object, listVersion);
    if (listed && !Objects.equals(before, object)) {
      announce(before, object);
    }
  }

  private void see(Key key, @Nullable StoredObject object, long version) {
    Overlay overlay = overlays.remove(key);
    if (overlay != null && overlay.outlasts(object, version)) {
      overlays.put(key, overlay.over(object));
    } else {
      show(key, object);
    }
  }

  private void show(Key key, @Nullable StoredObject object) {
    Map<String, StoredObject> namespace =
        visible.computeIfAbsent(key.namespace(), name -> new HashMap<>());
    // Removed first, or the map would hold on to the old object's copy of the name.
    StoredObject old = namespace.remove(key.name());
    if (object != null) {
      namespace.put(object.name(), object);
    } else if (namespace.isEmpty()) {
      visible.remove(key.namespace());
    }
    if (Objects.equals(old, object)) {
      return;
    }
    size = size + (object == null ? 0 : 1) - (old == null ? 0 : 1);
    reservation.add(weightOf(object) - weightOf(old));
    for (Index index : indexes) {
      if (old != null) {
        index.remove(old);
      }
      if (object != null) {
        index.add(object);
      }
    }
  }

  private static long weightOf(@Nullable StoredObject object) {
    return object == null ? 0 : object.weight();
  }

  private void announce(@Nullable StoredObject before, @Nullable StoredObject after) {
    if (before != null || after != null) {
      Change change = new Change(before, after, false);
      handlerQueues.forEach(handlerQueue -> handlerQueue.add(change));
    }
  }

  private synchronized @Nullable StoredObject watched(Key key) {
    Overlay overlay = overlays.get(key);
    return overlay != null ? overlay.watched() : get(key.namespace(), key.name());
  }

  private List<StoredObject> allWatched() {
    List<StoredObject> all = all();
    if (!overlays.isEmpty()) {
      all.removeIf(object -> overlays.containsKey(object.key()));
      overlays.values().stream().map(Overlay::watched).filter(Objects::nonNull).forEach(all::add);
    }
    return all;
  }

  /** A list that is being read. Readers see nothing of it until it is complete. */
  final class Relist implements AutoCloseable {
    private final HeapBudget.Reservation growth = budget.reserve();
    private Map<Key, StoredObject> list = new LinkedHashMap<>();

    /** Keeps the stored copy of an unchanged object, so that a relist needs little memory. */
    void add(StoredObject object) {
      StoredObject known = listed ? watched(object.key()) : null;
      StoredObject kept = known != null && known.sameAs(object) ? known : object;
      growth.grow(kept.equals(known) ? LIST_ENTRY_BYTES : kept.weight());
      list.put(kept.key(), kept);
    }

    /** Puts what a watch has shown in place of what was listed; null if the object is gone. */
    void override(Key key, @Nullable StoredObject object) {
      list.compute(key, (same, fromPage) -> object);
    }

    void complete(long version) {
      growth.close();
      replaceAll(list, version);
      list = Map.of();
    }

    @Override
    public void close() {
      growth.close();
    }
  }
}
