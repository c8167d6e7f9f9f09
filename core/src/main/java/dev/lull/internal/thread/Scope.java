package dev.lull.internal.thread;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The owner of tasks, timers, requests and smaller scopes.
 *
 * <p>Closing has two steps. {@link #cancel} marks the whole subtree, so that nothing more starts in
 * it, and cancels all that it holds. {@link #close} then waits for its tasks. The lock guards only
 * the bookkeeping, and is never held while anything is cancelled or awaited. A cancelled scope
 * stays with its parent until its last task has ended, so the parent's close waits for that too.
 */
public final class Scope implements AutoCloseable, Cancellable {
  private static final Logger log = LoggerFactory.getLogger(Scope.class);

  private final Threads threads;
  private final @Nullable Scope parent;
  private final Duration closeTimeout;
  private final Set<Scope> children = new HashSet<>();
  private final Set<Task> tasks = new HashSet<>();
  private final Set<Cancellable> held = new HashSet<>();
  private volatile boolean cancelled;

  private Scope(Threads threads, @Nullable Scope parent, Duration closeTimeout) {
    this.threads = threads;
    this.parent = parent;
    this.closeTimeout = closeTimeout;
  }

  /**
   * A scope with threads of its own.
   *
   * @param closeTimeout how long closing waits for a task that ignores its interrupt
   */
  public static Scope root(Duration closeTimeout) {
    return new Scope(new Threads(), null, closeTimeout);
  }

  /** A scope that ends with this one at the latest. */
  public synchronized Scope child() {
    Scope child = new Scope(threads, this, closeTimeout);
    child.cancelled = cancelled;
    if (!cancelled) {
      children.add(child);
    }
    return child;
  }

  /** Runs a task on a pooled thread, unless closing has begun. */
  @CanIgnoreReturnValue
  public Cancellable run(String name, Runnable body) {
    return start(name, body, threads::run);
  }

  /** As {@link #run}, for a task that mostly waits: on a virtual thread, where those work well. */
  @CanIgnoreReturnValue
  public Cancellable runParked(String name, Runnable body) {
    return start(name, body, threads::runParked);
  }

  /** Runs a brief action on the timer thread, unless closing has begun by then. */
  @CanIgnoreReturnValue
  public synchronized Cancellable after(Duration delay, Runnable action) {
    if (cancelled) {
      return NOTHING;
    }
    Timer timer = new Timer(action);
    timer.future = threads.after(delay, timer::fire);
    held.add(timer);
    return timer;
  }

  /**
   * Runs a brief action when closing begins, or now if it has.
   *
   * @return takes the action back
   */
  @CanIgnoreReturnValue
  public Cancellable onCancel(Cancellable action) {
    synchronized (this) {
      if (!cancelled) {
        held.add(action);
        return () -> drop(action);
      }
    }
    action.cancel();
    return NOTHING;
  }

  /** Whether closing has begun. */
  public boolean isCancelled() {
    return cancelled;
  }

  /** Begins closing, without waiting. */
  @Override
  public void cancel() {
    List<Cancellable> all = new ArrayList<>();
    mark(all);
    for (Cancellable each : all) {
      guarded(each::cancel);
    }
    leaveParentIfEnded();
  }

  /** Cancels, and waits for every task but the caller's own. */
  @Override
  public void close() {
    cancel();
    long deadline = System.nanoTime() + closeTimeout.toNanos();
    join(deadline);
    if (parent == null) {
      threads.close(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  private synchronized Cancellable start(String name, Runnable body, Consumer<Runnable> executor) {
    if (cancelled) {
      return NOTHING;
    }
    Task task = new Task("lull-" + name);
    executor.accept(
        () -> {
          try {
            task.run(body);
          } finally {
            forget(task);
          }
        });
    tasks.add(task);
    return task;
  }

  private void mark(List<Cancellable> toCancel) {
    List<Scope> below;
    synchronized (this) {
      if (!cancelled) {
        cancelled = true;
        toCancel.addAll(tasks);
        toCancel.addAll(held);
        held.clear();
      }
      below = List.copyOf(children);
    }
    for (Scope child : below) {
      child.mark(toCancel);
      child.leaveParentIfEnded();
    }
  }

  private void join(long deadline) {
    List<Task> running;
    List<Scope> below;
    synchronized (this) {
      running = List.copyOf(tasks);
      below = List.copyOf(children);
    }
    running.forEach(task -> task.join(deadline));
    below.forEach(child -> child.join(deadline));
  }

  private void forget(Task task) {
    synchronized (this) {
      tasks.remove(task);
    }
    leaveParentIfEnded();
  }

  private void leaveParentIfEnded() {
    synchronized (this) {
      if (!cancelled || !tasks.isEmpty() || !children.isEmpty()) {
        return;
      }
    }
    if (parent != null) {
      synchronized (parent) {
        parent.children.remove(this);
      }
      parent.leaveParentIfEnded();
    }
  }

  private synchronized boolean drop(Cancellable action) {
    return held.remove(action);
  }

  private static void guarded(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      log.error("A timer or closing action failed", e);
    }
  }

  private final class Timer implements Cancellable {
    private final Runnable action;
    private volatile @Nullable Future<?> future;

    Timer(Runnable action) {
      this.action = action;
    }

    void fire() {
      if (drop(this)) {
        guarded(action);
      }
    }

    @Override
    public void cancel() {
      drop(this);
      requireNonNull(future).cancel(false);
    }
  }
}
