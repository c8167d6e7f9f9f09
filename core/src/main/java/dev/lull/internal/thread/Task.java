package dev.lull.internal.thread;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One piece of work on a thread, which can be interrupted even where it blocks on a socket. */
public final class Task implements Cancellable {
  private static final Logger log = LoggerFactory.getLogger(Task.class);
  private static final ThreadLocal<@Nullable Task> CURRENT = new ThreadLocal<>();

  private final String name;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Set<Cancellable> blockers = new HashSet<>();
  private @Nullable Thread thread;
  private boolean cancelled;

  Task(String name) {
    this.name = name;
  }

  /**
   * Has the calling task's cancellation also cancel something that ignores interrupts.
   *
   * @return undoes this
   */
  public static Cancellable whileBlockedOn(Cancellable blocker) {
    Task task = CURRENT.get();
    return task == null ? NOTHING : task.addBlocker(blocker);
  }

  /** The calling task, if the caller is one. */
  public static Optional<Task> current() {
    return Optional.ofNullable(CURRENT.get());
  }

  /** Whether the caller is to stop. A cancelled call may fail before the interrupt arrives. */
  public static boolean isStopping() {
    return Thread.currentThread().isInterrupted()
        || current().filter(Task::isCancelled).isPresent();
  }

  private synchronized boolean isCancelled() {
    return cancelled;
  }

  /** Interrupts the task, or keeps it from starting. */
  @Override
  public void cancel() {
    List<Cancellable> toCancel;
    synchronized (this) {
      cancelled = true;
      toCancel = List.copyOf(blockers);
    }
    // Before the interrupt: an interrupted thread cannot tell the server that it has hung up.
    toCancel.forEach(Cancellable::cancel);
    synchronized (this) {
      if (thread != null && thread != Thread.currentThread()) {
        thread.interrupt();
      }
    }
  }

  void run(Runnable body) {
    Thread self = Thread.currentThread();
    String idleName = self.getName();
    try {
      synchronized (this) {
        if (cancelled) {
          return;
        }
        thread = self;
      }
      self.setName(name);
      CURRENT.set(this);
      body.run();
    } catch (RuntimeException | Error e) {
      log.error("{} failed", name, e);
    } finally {
      synchronized (this) {
        thread = null;
      }
      CURRENT.remove();
      self.setName(idleName);
      ended.countDown();
    }
  }

  void join(long deadlineNanos) {
    if (CURRENT.get() != this
        && !Uninterruptibles.awaitUninterruptibly(
            ended, Duration.ofNanos(deadlineNanos - System.nanoTime()))) {
      log.error("{} ignores its interrupt and is left running; it can send no request", name);
    }
  }

  private Cancellable addBlocker(Cancellable blocker) {
    synchronized (this) {
      if (!cancelled) {
        blockers.add(blocker);
        return () -> removeBlocker(blocker);
      }
    }
    blocker.cancel();
    return NOTHING;
  }

  private synchronized void removeBlocker(Cancellable blocker) {
    blockers.remove(blocker);
  }
}
