package dev.lull;

import dev.lull.model.Change;

/** Hears of changes to a watch that was added at run time. Calls come one at a time, in order. */
@FunctionalInterface
public interface Listener {
  /** Ignores everything, for a cache that is only read. */
  Listener NONE = change -> {};

  /** One object changed. The objects that were already there come first, newest first. */
  void changed(Change change);

  /**
   * Says to look at the whole cache again: its {@link Cache#freshness} changed, or this listener
   * fell so far behind that changes to one object were merged. Also follows the first objects.
   */
  default void recheck() {}
}
