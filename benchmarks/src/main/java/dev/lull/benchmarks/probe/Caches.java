package dev.lull.benchmarks.probe;

import java.util.List;
import java.util.concurrent.Callable;

/**
 * A program that caches every object of some kinds, with a handler that reads each key. Its
 * arguments are a kubeconfig and the kinds' plural names, joined by commas.
 */
public abstract class Caches {
  /** The page size, which is Lull's. */
  public static final long PAGE = 500;

  private final Tally added = new Tally();
  private final Tally updated = new Tally();

  /** Begins to cache these kinds. */
  protected abstract void start(String kubeconfig, List<String> kinds) throws Exception;

  /** For the handler: it has heard of a new object. */
  protected final void added(String namespace, String name) {
    count(added, namespace, name);
  }

  /** For the handler: it has heard of a change. */
  protected final void updated(String namespace, String name) {
    count(updated, namespace, name);
  }

  /**
   * Starts, and answers {@code synced N} with the seconds until the handler had heard of N objects,
   * and {@code updated N} once it has heard of N changes.
   */
  public final void serve(String[] arguments) throws Exception {
    long began = System.nanoTime();
    start(arguments[0], List.of(arguments[1].split(",", -1)));
    new Probe()
        .on("synced", objects -> secondsUntil(began, () -> added.await(objects)))
        .on("updated", updated::await)
        .serve();
  }

  private static double secondsUntil(long began, Callable<?> wait) throws Exception {
    wait.call();
    return (System.nanoTime() - began) / 1e9;
  }

  private static void count(Tally tally, String namespace, String name) {
    if (!namespace.isEmpty() && !name.isEmpty()) {
      tally.add();
    }
  }
}
