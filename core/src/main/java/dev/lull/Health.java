package dev.lull;

import java.util.List;

/**
 * A manager's state at one moment.
 *
 * @param ready whether every controller on the manager's own cluster has started and its declared
 *     caches are in step, and the Lease, if any, has proved usable; a standby is ready too
 * @param leading whether this replica may write; with sharding, true for one, which alone may write
 *     outside a reconcile
 * @param problems one line for each informer that is not in step, in any cluster, for a Lease that
 *     cannot be reached, and for the first few objects that a read found not to fit their class
 */
public record Health(boolean ready, boolean leading, List<String> problems) {
  /** Copies the list. */
  public Health {
    problems = List.copyOf(problems);
  }
}
