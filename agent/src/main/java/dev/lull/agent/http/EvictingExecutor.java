package dev.lull.agent.http;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Runs each exchange on its own thread, since the JDK's server blocks while it reads and writes. At
 * capacity it cancels the oldest exchange. With a queue, slow peers could keep a probe waiting.
 */
final class EvictingExecutor implements Executor, AutoCloseable {
  private final int capacity;
  private final Deque<Future<?>> running = new ArrayDeque<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("lull-http-%d").setDaemon(true).build());

  EvictingExecutor(int capacity) {
    this.capacity = capacity;
  }

  @Override
  public synchronized void execute(Runnable exchange) {
    running.removeIf(Future::isDone);
    if (running.size() == capacity) {
      running.removeFirst().cancel(true); // An interrupt closes the channel that it waits on.
    }
    running.addLast(threads.submit(exchange));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    Uninterruptibles.awaitTerminationUninterruptibly(threads);
  }
}
