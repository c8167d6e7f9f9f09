package dev.lull.internal.informer;

import dev.lull.internal.object.StoredObject;
import dev.lull.internal.thread.Scope;
import dev.lull.internal.thread.Signal;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.spi.Informers;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The changes that one handler has yet to hear of. It uses a thread only while there are some.
 *
 * <p>Past {@link #IN_ORDER_LIMIT} waiting changes, those to one object are merged, so a slow
 * handler costs memory by the number of objects and not by the number of events.
 */
final class HandlerQueue {
  static final int IN_ORDER_LIMIT = 4096;

  private final Informers.Handler handler;
  private final Consumer<Throwable> onFailure;
  private final Scope scope;
  private final Signal delivery;
  private final Queue<Change> inOrder = new ArrayDeque<>(0);
  private final Map<Key, Change> overflow = new LinkedHashMap<>();
  private @Nullable List<StoredObject> present;
  private boolean merged;
  private boolean freshnessChanged;

  HandlerQueue(String name, Informers.Handler handler, Scope scope, Consumer<Throwable> onFailure) {
    this.handler = handler;
    this.onFailure = onFailure;
    this.scope = scope;
    this.delivery = new Signal(scope, "handler " + name, this::deliver);
  }

  /** Queues the objects that exist already, ahead of all changes. It keeps the list. */
  synchronized void present(List<StoredObject> objects) {
    present = objects;
    freshnessChanged();
  }

  synchronized void add(Change change) {
    if (overflow.isEmpty() && inOrder.size() < IN_ORDER_LIMIT) {
      inOrder.add(change);
    } else {
      overflow.merge(change.object().key(), change, this::merge);
    }
    delivery.raise();
  }

  synchronized void freshnessChanged() {
    freshnessChanged = true;
    delivery.raise();
  }

  boolean isIdle() {
    return delivery.isIdle();
  }

  /** Interrupts the handler and tells it nothing more. */
  void cancel() {
    scope.cancel();
  }

  private @Nullable Change merge(Change earlier, Change later) {
    merged = true;
    return earlier.before() == null && later.after() == null
        ? null
        : new Change(earlier.before(), later.after(), false);
  }

  private void deliver() {
    for (Runnable next = next(); next != null && !scope.isCancelled(); next = next()) {
      next.run();
    }
  }

  private synchronized @Nullable Runnable next() {
    List<StoredObject> objects = present;
    if (objects != null) {
      present = null;
      return () -> deliverPresent(objects);
    }
    if (freshnessChanged) {
      freshnessChanged = false;
      return () -> guarded(handler::freshnessChanged);
    }
    Change change = inOrder.poll();
    if (change == null && !overflow.isEmpty()) {
      change = overflow.remove(overflow.keySet().iterator().next());
    }
    if (change != null) {
      Change due = change;
      return () -> deliverChange(due);
    }
    if (merged) {
      merged = false;
      return () -> guarded(handler::merged);
    }
    return null;
  }

  /** Newest first: what changed while no one was watching is the likeliest to need work. */
  private void deliverPresent(List<StoredObject> objects) {
    objects.sort(Comparator.comparingLong(StoredObject::version).reversed());
    objects.forEach(object -> tell(new Change(null, object, true)));
  }

  private void deliverChange(Change change) {
    RawObject before = change.before();
    RawObject after = change.after();
    if (before != null && after != null && !before.uid().equals(after.uid())) {
      tell(new Change(before, null, false));
      tell(new Change(null, after, false));
    } else {
      tell(change);
    }
  }

  private void tell(Change change) {
    guarded(() -> handler.changed(change));
  }

  private void guarded(Runnable call) {
    try {
      if (!scope.isCancelled()) {
        call.run();
      }
    } catch (RuntimeException | Error e) {
      if (!scope.isCancelled()) {
        onFailure.accept(e);
      }
    }
  }
}
