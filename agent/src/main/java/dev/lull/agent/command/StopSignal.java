package dev.lull.agent.command;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;

/**
 * Turns SIGTERM and Ctrl-C into an interrupt of the thread that made it, and holds the JVM until
 * that thread has closed it. The exit code is then 0: being told to stop is no failure.
 */
final class StopSignal implements AutoCloseable {
  private final Thread owner = Thread.currentThread();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread hook = new Thread(this::stop, "lull-stop");
  private volatile boolean received;

  StopSignal() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Waits for the signal. */
  void await() {
    try {
      closed.await();
    } catch (InterruptedException signal) {
      // The interrupt is not restored, since it would abort the orderly shutdown that follows.
    }
  }

  boolean received() {
    return received;
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      received = true;
    }
  }

  private void stop() {
    owner.interrupt();
    Uninterruptibles.awaitUninterruptibly(closed);
    Runtime.getRuntime().halt(0);
  }
}
