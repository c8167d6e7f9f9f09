package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a member must show before later waves go ahead: no problem but those that it had before.
 *
 * @param revision the one that it was last given; a later one that changes nothing on this member
 *     leaves the trial as it is
 * @param previous what it held before; null if that is not known
 * @param began when it was first given something else
 * @param excused its earlier problems; null if they are not known, and then those that a waiting
 *     member has too are excused
 * @param excusedFrom until then, no problem is excused
 * @param last whether no member was left waiting for this revision
 * @param passed whether it has been seen to pass, which stands while the member does not answer
 */
public record Trial(
    long revision,
    @Nullable Desired previous,
    Instant began,
    @Nullable Set<Problem> excused,
    Instant excusedFrom,
    boolean last,
    boolean passed) {

  /** Refuses missing parts. */
  public Trial {
    requireNonNull(began);
    requireNonNull(excusedFrom);
    excused = excused == null ? null : ImmutableSet.copyOf(excused);
  }

  /** For a member that is ahead of others, and whose earlier state has not been recorded. */
  public static Trial unrecorded(Assignment held) {
    return new Trial(held.revision(), null, held.since(), null, Instant.EPOCH, false, false);
  }

  /** The same demands, of another revision. */
  public Trial again(long nextRevision) {
    return new Trial(nextRevision, previous, began, excused, excusedFrom, false, false);
  }

  /** With or without members that wait behind it. */
  public Trial asLast(boolean isLast) {
    return new Trial(revision, previous, began, excused, excusedFrom, isLast, passed);
  }

  /** As it was last seen. */
  public Trial asPassed(boolean hasPassed) {
    return new Trial(revision, previous, began, excused, excusedFrom, last, hasPassed);
  }
}
