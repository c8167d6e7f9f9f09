package dev.lull.internal.wire;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A client's scheduler, shared by all its open wires so that a hundred clusters need one timer
 * thread and not a hundred. The last wire to close stops it and joins its threads.
 *
 * @param <T> the client's type of scheduler
 */
public final class SharedThreads<T> {
  private static final Duration JOIN_LIMIT = Duration.ofSeconds(5);

  private final Function<ThreadFactory, T> create;
  private final Function<T, ThreadPoolExecutor> executorOf;
  private Set<Thread> threads = Set.of();
  private @Nullable T scheduler;
  private int users;

  /** Takes how to make a scheduler, and how to reach the executor inside it. */
  public SharedThreads(
      Function<ThreadFactory, T> create, Function<T, ThreadPoolExecutor> executorOf) {
    this.create = create;
    this.executorOf = executorOf;
  }

  /** The scheduler, made if need be. Each call needs one {@link #release}. */
  public synchronized T acquire() {
    if (scheduler == null) {
      Set<Thread> made = ConcurrentHashMap.newKeySet();
      threads = made;
      scheduler = create.apply(task -> newThread(task, made));
      ThreadPoolExecutor executor = executorOf.apply(scheduler);
      executor.setKeepAliveTime(1, TimeUnit.SECONDS);
      // A call that is cancelled after the last close still tries to tell the server.
      executor.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }
    users++;
    return scheduler;
  }

  /** Gives the scheduler back, once the caller's sockets are closed. */
  public void release() {
    Set<Thread> ending;
    synchronized (this) {
      if (--users > 0) {
        return;
      }
      executorOf.apply(requireNonNull(scheduler)).shutdownNow();
      scheduler = null;
      ending = threads;
    }
    ending.forEach(thread -> Uninterruptibles.joinUninterruptibly(thread, JOIN_LIMIT));
  }

  private static Thread newThread(Runnable task, Set<Thread> made) {
    made.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(task, "lull-connections");
    thread.setDaemon(true);
    made.add(thread);
    return thread;
  }
}
