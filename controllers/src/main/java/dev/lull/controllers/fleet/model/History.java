package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/**
 * Which assignments the record knows a member to have had. Each object bears the time of the
 * assignment that last changed it. One that bears another time was written under a record that has
 * since been lost, or replaced by a backup.
 *
 * @param knownBefore every earlier time is known
 * @param knownFrom so is every time from this one to that of the present assignment
 * @param rejoined whether unknown objects are expected: the member was added to a running
 *     placement, and may have held it before
 */
public record History(Instant knownBefore, Instant knownFrom, boolean rejoined) {
  /** The time of an object that format 1 marked, which bears none. */
  public static final Instant UNSTAMPED = Instant.EPOCH;

  /** Knows every time. */
  public static final History ALL = before(Instant.MAX);

  /** Refuses missing parts. */
  public History {
    requireNonNull(knownBefore);
    requireNonNull(knownFrom);
  }

  /** Knows everything up to an assignment that is made at this time. */
  public static History before(Instant assigned) {
    return new History(assigned, assigned, false);
  }

  /** Knows nothing before an assignment that is made at this time. */
  public static History from(Instant assigned, boolean rejoined) {
    return new History(UNSTAMPED, assigned, rejoined);
  }

  /** Whether an object with this stamp is accounted for, under the assignment of that time. */
  public boolean knows(Instant stamp, Instant assigned) {
    return stamp.isBefore(knownBefore) || (!stamp.isBefore(knownFrom) && !stamp.isAfter(assigned));
  }
}
