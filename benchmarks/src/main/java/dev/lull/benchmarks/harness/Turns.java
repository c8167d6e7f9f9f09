package dev.lull.benchmarks.harness;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;

/**
 * Lets only one of several JVMs run at a time, until it is closed. JVMs that share cores evict each
 * other from the processor's caches, and so need more CPU time than on machines of their own.
 */
public final class Turns implements AutoCloseable {
  /** Short beside a Lease, and long beside the 6 ms of CPU that it costs to stop 300 threads. */
  private static final Duration TURN = Duration.ofSeconds(1);

  private final List<Jvm> jvms;
  private final FutureTask<Boolean> rotation = new FutureTask<>(this::rotate);
  private volatile boolean closed;

  private Turns(List<Jvm> jvms) {
    this.jvms = List.copyOf(jvms);
  }

  /** Begins the turns. */
  public static Turns among(List<Jvm> jvms) {
    Turns turns = new Turns(jvms);
    new Thread(turns.rotation, "turns").start();
    return turns;
  }

  private boolean rotate() throws IOException, InterruptedException {
    try {
      signalAll("STOP");
      for (Jvm jvm : Iterables.cycle(jvms)) {
        if (closed) {
          break;
        }
        jvm.signal("CONT");
        Thread.sleep(TURN.toMillis());
        jvm.signal("STOP");
      }
      return true;
    } finally {
      signalAll("CONT");
    }
  }

  private void signalAll(String name) throws IOException {
    for (Jvm jvm : jvms) {
      jvm.signal(name);
    }
  }

  @Override
  public void close() {
    closed = true;
    Futures.getUnchecked(rotation);
  }
}
