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
 * Runs each exchange on a thread, since the JDK's server reads and writes by blocking. When all
 * places are taken the oldest exchange is cut off. So slow peers can neither pile up nor keep a
 * probe waiting, as they could with a queue.
 */
final class ExchangeThreads implements Executor, AutoCloseable {
  private final int places;
  private final Deque<Future<?>> running = new ArrayDeque<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("lull-http-%d").setDaemon(true).build());

  ExchangeThreads(int places) {
    this.places = places;
  }

  @Override
  public synchronized void execute(Runnable exchange) {
    running.removeIf(Future::isDone);
    if (running.size() == places) {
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
