package dev.lull.controllers.fleet.delivery;

import com.google.common.collect.Comparators;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Differing;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.model.Condition;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up the findings of one pass to a report. */
final class Tally {
  private static final Condition APPLIED = Condition.of("Applied", true, "Applied", "");
  private static final Condition AVAILABLE = Condition.of("Available", true, "Available", "");
  private static final Condition NOT_APPLIED = Condition.of("Available", false, "NotApplied", "");

  private final List<Failed> failed = new ArrayList<>();
  private final List<Failed> unavailable = new ArrayList<>();
  private final List<Differing> drifted = new ArrayList<>();
  private final List<Differing> diffed = new ArrayList<>();
  private Availability.State worst = Availability.State.AVAILABLE;
  private @Nullable Condition obstacle;
  private boolean missing;
  private boolean seesAll = true;
  private boolean swept = true;

  /** An object that the member should have. */
  void wanted(ObjectId id, Finding finding) {
    Availability availability = finding.availability();
    worst = Comparators.max(worst, availability.state());
    if (!finding.isApplied()) {
      missing = true;
      failed.add(new Failed(id, finding.reason(), Messages.shorten(finding.message())));
    } else if (!availability.available()) {
      boolean hopeless = availability.state() == Availability.State.FAILED;
      unavailable.add(
          new Failed(
              id,
              hopeless ? "Failed" : Messages.NOT_AVAILABLE_YET,
              Messages.shorten(availability.message())));
    }
    list(drifted, id, finding.drift());
    list(diffed, id, finding.diff());
  }

  private static void list(List<Differing> into, ObjectId id, Differences differences) {
    if (!differences.none()) {
      into.add(new Differing(id, differences.first(), differences.total()));
    }
  }

  /** An object that the member should not have, and that could not be removed. */
  void stuck(ObjectId id, Finding finding) {
    swept = false;
    failed.add(new Failed(id, finding.reason(), Messages.shorten(finding.message())));
  }

  /** Something that the member should not have is there, or may be, and that is no failure. */
  void lingers() {
    swept = false;
  }

  /** The work as a whole cannot be done. */
  void obstructed(String reason, String message) {
    obstacle = Condition.of("Applied", false, reason, Messages.shorten(message));
    swept = false;
  }

  /** The member's objects of a kind cannot be seen. */
  void blind(Kind kind, String cause) {
    obstructed(Messages.CANNOT_WATCH, kind + ": " + cause);
    seesAll = false;
  }

  boolean seesAll() {
    return seesAll;
  }

  /** As {@link #obstructed}, and nothing is known to work there. */
  void barred(String reason, String message) {
    obstructed(reason, message);
    missing = true;
  }

  Report report(Work work) {
    Condition applied = obstacle != null ? obstacle : summary("Applied", failed).orElse(APPLIED);
    Condition available =
        missing ? NOT_APPLIED : summary("Available", unavailable).orElse(AVAILABLE);
    return new Report(
        work,
        applied,
        available,
        missing ? Comparators.max(worst, Availability.State.PENDING) : worst,
        Report.Listed.of(Stream.concat(failed.stream(), unavailable.stream()).toList()),
        Report.Listed.of(drifted),
        Report.Listed.of(diffed),
        swept);
  }

  /** The first failure that more time will not mend, or else the first. */
  private static Optional<Condition> summary(String type, List<Failed> failures) {
    return failures.stream()
        .min(Comparator.comparing(each -> each.reason().equals(Messages.NOT_AVAILABLE_YET)))
        .map(
            each ->
                Condition.of(type, false, each.reason(), each.object() + ": " + each.message()));
  }
}
