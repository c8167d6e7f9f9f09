package dev.lull.spi;

import dev.lull.model.RawObject;
import org.jspecify.annotations.Nullable;

/**
 * What came of a write.
 *
 * @param sent false if it was skipped
 * @param before the object as it was known; null if absent or unknown
 * @param after the object now; null if it is gone
 */
public record Written(boolean sent, @Nullable RawObject before, @Nullable RawObject after) {
  /** A write that would have changed nothing. */
  public static Written skipped(@Nullable RawObject live) {
    return new Written(false, live, live);
  }

  /** Whether the server stored something new. */
  public boolean changed() {
    return sent
        && (before == null
            || after == null
            || !before.resourceVersion().equals(after.resourceVersion()));
  }
}
