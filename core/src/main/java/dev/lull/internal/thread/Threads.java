package dev.lull.internal.thread;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads beneath one tree of scopes: one timer, and others that exist only while needed. */
final class Threads {
  private static final Logger log = LoggerFactory.getLogger(Threads.class);
  private static final long IDLE_SECONDS = 3;

  private final Set<Thread> made = ConcurrentHashMap.newKeySet();
  private final ScheduledThreadPoolExecutor timer;
  private final ThreadPoolExecutor pool;
  private final ThreadFactory forParking;

  /** That of the manager's creator. A thread would inherit that of whoever happened to start it. */
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

  Threads() {
    timer = new ScheduledThreadPoolExecutor(1, body -> platform(body, "lull-timer"));
    timer.setRemoveOnCancelPolicy(true);
    timer.prestartCoreThread(); // Keeps the JVM alive until the root scope closes.
    pool =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            body -> platform(body, "lull-idle"));
    forParking = virtualThreads().orElse(body -> platform(body, "lull-idle"));
  }

  void run(Runnable body) {
    pool.execute(body);
  }

  void runParked(Runnable body) {
    Thread thread = forParking.newThread(body);
    thread.setContextClassLoader(loader);
    thread.start();
  }

  Future<?> after(Duration delay, Runnable action) {
    return timer.schedule(action, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  void close(Duration closeTimeout) {
    timer.shutdownNow();
    pool.shutdown();
    long deadline = System.nanoTime() + closeTimeout.toNanos();
    for (Thread thread : made) {
      if (thread != Thread.currentThread()) {
        Uninterruptibles.joinUninterruptibly(
            thread, Duration.ofNanos(deadline - System.nanoTime()));
      }
    }
  }

  private Thread platform(Runnable body, String name) {
    made.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(body, name);
    thread.setDaemon(false);
    thread.setContextClassLoader(loader);
    made.add(thread);
    return thread;
  }

  /** Before Java 24 a virtual thread that waits in a monitor, as HTTP clients do, is pinned. */
  private static Optional<ThreadFactory> virtualThreads() {
    if (Runtime.version().feature() < 24) {
      return Optional.empty();
    }
    try {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      return Optional.of(
          (ThreadFactory)
              Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder));
    } catch (ReflectiveOperationException e) {
      log.debug("Virtual threads are not available", e);
      return Optional.empty();
    }
  }
}
