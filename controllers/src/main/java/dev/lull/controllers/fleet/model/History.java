package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Which earlier assignments the record knows a member to have had. Each object bears the time of
 * the assignment that last changed it. One that bears another time was written under a record that
 * has since been lost, or replaced by a backup.
 *
 * @param knownBefore every earlier time is known
 * @param unchecked the later assignments, which were replaced before the member had reported
 * @param rejoined whether unknown objects are expected: the member was added to a running
 *     placement, and may have held it before
 */
public record History(Instant knownBefore, List<Span> unchecked, boolean rejoined) {
  /** The time of an object that format 1 marked, which bears none. */
  public static final Instant UNSTAMPED = Instant.EPOCH;

  /** Knows every time. */
  public static final History ALL = before(Instant.MAX);

  private static final int MOST_SPANS = 8;

  /** Refuses missing parts. */
  public History {
    requireNonNull(knownBefore);
    unchecked = List.copyOf(unchecked);
  }

  /** The times from one to another, both included. */
  public record Span(Instant first, Instant last) {
    /** Refuses missing parts. */
    public Span {
      requireNonNull(first);
      requireNonNull(last);
    }
  }

  /** Knows everything before this time. */
  public static History before(Instant time) {
    return new History(time, List.of(), false);
  }

  /** Knows nothing. */
  public static History none(boolean rejoined) {
    return new History(UNSTAMPED, List.of(), rejoined);
  }

  /** With one more assignment. To stay small, it joins the oldest into one span. */
  History and(Instant assigned) {
    List<Span> spans = new ArrayList<>(unchecked);
    spans.add(new Span(assigned, assigned));
    if (spans.size() > MOST_SPANS) {
      Instant first = spans.remove(0).first();
      spans.set(0, new Span(first, spans.get(0).last()));
    }
    return new History(knownBefore, spans, rejoined);
  }

  /**
   * Whether an object with this stamp is one that a member brought along when it rejoined. A later
   * one was written under a record that has been lost since.
   */
  public boolean precedesJoining(Instant stamp, Instant assigned) {
    return rejoined && stamp.isBefore(unchecked.isEmpty() ? assigned : unchecked.get(0).first());
  }

  /** Whether an object with this stamp is accounted for, under the assignment of that time. */
  public boolean knows(Instant stamp, Instant assigned) {
    return stamp.equals(assigned)
        || stamp.isBefore(knownBefore)
        || unchecked.stream()
            .anyMatch(it -> !stamp.isBefore(it.first()) && !stamp.isAfter(it.last()));
  }
}
