package dev.lull.internal.thread;

import java.util.concurrent.CountDownLatch;

/** Ties something that runs to the end of the JVM. */
public final class ShutdownHook {
  private ShutdownHook() {}

  /** Waits for {@code closed}. If the JVM begins to shut down meanwhile, it runs {@code close}. */
  public static void await(CountDownLatch closed, Runnable close) throws InterruptedException {
    Thread hook = new Thread(close, "lull-shutdown");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      closed.await();
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException shuttingDown) {
        // The hook is what ran close.
      }
    }
  }
}
