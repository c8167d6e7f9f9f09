package dev.lull.controllers.fleet.schedule;

import java.time.Instant;

/**
 * A member that holds a placement, or is still being cleared of it.
 *
 * @param revision the one that it is assigned
 * @param since when it was assigned that revision
 * @param state of that revision: a member that has yet to apply it is {@code NOT_READY}
 */
public record Holder(String member, long revision, Instant since, State state) {
  /** How a member stands with its revision. */
  public enum State {
    /** Everything is applied and available. */
    READY,
    /** Likewise, but some object shows no availability, so the rollout waits a while. */
    PRESUMED_READY,
    /** Something is not applied, or not available. */
    NOT_READY,
    /** It answers, but cannot show some of the objects, which its revision may have caused. */
    UNREADABLE,
    /** It is unreachable, or has not synced since the agent started. */
    UNKNOWN,
    /** Its removal has begun and is not finished. */
    LEAVING
  }
}
