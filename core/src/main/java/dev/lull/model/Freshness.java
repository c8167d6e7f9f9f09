package dev.lull.model;

/**
 * How far a cache can be trusted. An object's absence is certain only while {@link #isCurrent}.
 *
 * @param reason why the cache is not current; empty if it is
 */
public record Freshness(State state, String reason) {
  /** The states of a cache. */
  public enum State {
    /** The first list is under way. Reads fail. */
    SYNCING,
    /** Listed and watching. */
    CURRENT,
    /** Was current a moment ago and is listing again, as a new leader does. */
    CATCHING_UP,
    /** The last list or watch failed. Reads give what was last known, if anything was. */
    STALE,
    /** The cluster does not serve the kind. Reads give what was last known, if anything was. */
    NOT_SERVED
  }

  /** Whether the cache is listed and watching. */
  public boolean isCurrent() {
    return state == State.CURRENT;
  }
}
