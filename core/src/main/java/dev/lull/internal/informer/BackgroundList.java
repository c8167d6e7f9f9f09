package dev.lull.internal.informer;

import dev.lull.internal.object.StoredObject;
import dev.lull.internal.thread.Scope;
import dev.lull.model.Key;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A list that takes longer than the server keeps its snapshot, and so is read beside a watch.
 *
 * <p>When a continue token expires, the server offers to go on from a newer snapshot. The pages
 * then disagree, and no watch can start from the early ones any more. So the watch starts first,
 * and the last event of each object overrides the pages. The store takes the result once the watch
 * has reached the newest listed object, so that no later event moves an object backwards.
 */
final class BackgroundList implements AutoCloseable {
  /** Hands over every item of the list. */
  interface Reader {
    void read(Consumer<StoredObject> items) throws InterruptedException;
  }

  private record Event(StoredObject object, boolean deleted) {}

  private final Store.Relist relist;
  private final HeapBudget.Reservation reservation;
  private final Scope scope;
  private final Runnable onEnd;
  private final Map<Key, Event> lastEvents = new HashMap<>();
  private long watchedVersion;
  private long newestListed;
  private boolean allRead;
  private volatile boolean complete;
  private volatile @Nullable Throwable failure;

  /**
   * Reads nothing until it is started.
   *
   * @param scope its own, which closing closes
   * @param onEnd runs once the store has the list, or reading has failed
   */
  BackgroundList(Store store, Scope scope, Runnable onEnd) {
    this.relist = store.beginList();
    this.reservation = store.budget().reserve();
    this.scope = scope;
    this.onEnd = onEnd;
  }

  /** Starts reading. The watch must begin at this version, which no page may precede. */
  synchronized void start(long version, Reader reader) {
    watchedVersion = version;
    scope.run("list", () -> read(reader));
  }

  boolean isComplete() {
    return complete;
  }

  Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  /** Keeps an event for later. False if the list is complete, so that the store must take it. */
  boolean hold(StoredObject object, boolean deleted) {
    synchronized (this) {
      if (complete) {
        return false;
      }
      Event earlier = lastEvents.put(object.key(), new Event(object, deleted));
      watchedVersion = object.version();
      reservation.grow(object.weight() - (earlier == null ? 0 : earlier.object().weight()));
    }
    completeIfCaughtUp();
    return true;
  }

  private void read(Reader reader) {
    try {
      reader.read(
          object -> {
            relist.add(object);
            newestListed = Math.max(newestListed, object.version());
          });
      synchronized (this) {
        allRead = true;
      }
      completeIfCaughtUp();
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      failure = e;
      onEnd.run();
    }
  }

  private void completeIfCaughtUp() {
    synchronized (this) {
      if (complete || !allRead || watchedVersion < newestListed || scope.isCancelled()) {
        return;
      }
      reservation.close();
      lastEvents.forEach(
          (key, event) -> relist.override(key, event.deleted() ? null : event.object()));
      lastEvents.clear();
      relist.complete(watchedVersion);
      complete = true;
    }
    onEnd.run();
  }

  @Override
  public void close() {
    scope.close();
    reservation.close();
    relist.close();
  }
}
