package dev.lull.model;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What happened to one cached object. An object that was deleted and made again is two changes.
 *
 * @param before null if the object is new to the cache
 * @param after null if it was deleted or no longer matches the source's selectors
 * @param initial whether it was merely found by the first list, and may be long settled
 */
public record Change(@Nullable RawObject before, @Nullable RawObject after, boolean initial) {
  /** The object's last known state. */
  public RawObject object() {
    return requireNonNull(after != null ? after : before);
  }

  /**
   * A filter that passes all but changes to status and metadata. Kinds without generations pass.
   */
  public boolean generationChanged() {
    return before == null
        || after == null
        || after.generation() == 0
        || before.generation() != after.generation()
        || before.terminating() != after.terminating();
  }

  /** A filter that passes all but changes to metadata, within what the source keeps. */
  public boolean changedBeyondMetadata() {
    return before == null
        || after == null
        || !before.tree().without("metadata").equals(after.tree().without("metadata"));
  }

  /** A filter that passes additions, deletions and changes to labels. */
  public boolean labelsChanged() {
    return before == null || after == null || !before.labels().equals(after.labels());
  }
}
