package dev.lull.testkit;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Finds the threads and sockets that code leaves behind. The testkit's own and the JVM's are left
 * out; those of tests that run in parallel are not.
 *
 * <pre>{@code
 * Leaks leaks = Leaks.snapshot();
 * startTheOperator().close();
 * leaks.assertNoNewThreads();
 * }</pre>
 */
public final class Leaks {
  private final Set<String> threads;
  private final Set<String> sockets;
  private final Duration limit;

  private Leaks(Set<String> threads, Set<String> sockets, Duration limit) {
    this.threads = threads;
    this.sockets = sockets;
    this.limit = limit;
  }

  /** Notes what is alive now. */
  public static Leaks snapshot() {
    return new Leaks(
        LiveThreads.byId().keySet(), OpenSockets.byId().keySet(), Duration.ofSeconds(30));
  }

  /** Waits this long, in place of 30 s, for newcomers to end. Zero checks once. */
  public Leaks within(Duration otherLimit) {
    return new Leaks(threads, sockets, otherLimit);
  }

  /** The threads begun since the snapshot that are alive, each with the top of its stack. */
  public List<String> newThreads() {
    return newcomers(LiveThreads.byId(), threads);
  }

  /** The TCP sockets opened since the snapshot that are open. Only Linux tells; elsewhere none. */
  public List<String> newSockets() {
    return newcomers(OpenSockets.byId(), sockets);
  }

  /** Waits until there are no {@link #newThreads}, or fails and names them. */
  public void assertNoNewThreads() {
    awaitNone("Threads", this::newThreads);
  }

  /** Waits until there are no {@link #newSockets}, or fails and names them. */
  public void assertNoNewSockets() {
    awaitNone("Sockets", this::newSockets);
  }

  private static List<String> newcomers(Map<String, String> now, Set<String> before) {
    return Maps.filterKeys(now, id -> !before.contains(id)).values().stream().sorted().toList();
  }

  private void awaitNone(String what, Supplier<List<String>> find) {
    List<String> left = new ArrayList<>();
    BooleanSupplier none =
        () -> {
          left.clear();
          return !left.addAll(find.get());
        };
    if (!TestkitResources.eventually(limit, none)) {
      throw new AssertionError(what + " left behind:\n  " + String.join("\n  ", left));
    }
  }
}
