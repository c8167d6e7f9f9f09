package dev.lull.controllers.fleet.delivery;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Differences;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one wanted object needs on a member.
 *
 * @param finding how the object stands if the action is not taken
 */
record Verdict(Action action, Finding finding) {
  private static final Differences ABSENT =
      new Differences(List.of(new Difference("/", "(the object)", null)), 1);

  enum Action {
    NONE,
    CREATE,
    ADOPT,
    UPDATE,
    /** An update that undoes someone's change on the member. */
    REPAIR
  }

  /** For an object that is certainly not on the member. */
  static Verdict ofAbsent(ApplyStrategy strategy) {
    Finding absent = Finding.failed("Absent", "It is not on the member");
    return strategy.type() == ApplyStrategy.Type.ReportDiff
        ? new Verdict(Action.NONE, absent.withDiff(ABSENT))
        : new Verdict(Action.CREATE, absent.withDiff(Finding.SAME));
  }

  /**
   * For an object that is on the member.
   *
   * @param isApplied whether applying this intent would change nothing
   */
  static Verdict of(
      Wanted wanted, ObjectNode live, ApplyStrategy strategy, Predicate<ObjectNode> isApplied) {
    if (strategy.type() == ApplyStrategy.Type.ReportDiff) {
      Differences diff = wanted.differences(live, strategy.comparisonOption());
      Finding finding = diff.none() ? working(live) : Finding.failed("Differs", where(diff));
      return new Verdict(Action.NONE, finding.withDiff(diff));
    }
    if (live.path("metadata").hasNonNull("deletionTimestamp")) {
      return refuse("Terminating", "It is being deleted on the member", Finding.SAME);
    }
    Optional<Marks> marks = Marks.on(live);
    if (marks.isEmpty()) {
      return takeOver(wanted, live, strategy);
    }
    if (!wanted.owner().owns(marks.get())) {
      String hub = marks.get().hub();
      return refuse(
          "OwnedByAnother",
          "It belongs to "
              + marks.get().owner()
              + (hub.equals(wanted.owner().hub()) ? "" : " of the hub " + hub),
          Finding.SAME);
    }
    if (!wanted.isContentOf(marks.get())) {
      return new Verdict(Action.UPDATE, Finding.failed("Outdated", "The hub has changed it"));
    }
    return drift(wanted, live, marks.get(), strategy, isApplied.test(wanted.update(live)));
  }

  private static Verdict takeOver(Wanted wanted, ObjectNode live, ApplyStrategy strategy) {
    Differences diff = wanted.differences(live, strategy.comparisonOption());
    if (strategy.whenToTakeOver() == ApplyStrategy.TakeOver.Never) {
      return refuse("NotTakenOver", "It is on the member, and whenToTakeOver is Never", diff);
    }
    if (!strategy.allowCoOwnership() && !live.at("/metadata/ownerReferences").isEmpty()) {
      return refuse("NotTakenOver", "It has owners, and allowCoOwnership is false", diff);
    }
    if (strategy.whenToTakeOver() == ApplyStrategy.TakeOver.IfNoDiff && !diff.none()) {
      return refuse("NotTakenOver", where(diff) + ", and whenToTakeOver is IfNoDiff", diff);
    }
    return new Verdict(
        Action.ADOPT, Finding.failed("Unmarked", "It is not taken over yet").withDiff(diff));
  }

  /** Values are compared only once the server's record of who wrote what has changed. */
  private static Verdict drift(
      Wanted wanted, ObjectNode live, Marks marks, ApplyStrategy strategy, boolean intact) {
    Differences reverted =
        intact
            ? Finding.SAME
            : wanted.differences(live, ApplyStrategy.Comparison.PartialComparison);
    Differences drift =
        strategy.comparisonOption() == ApplyStrategy.Comparison.FullComparison
            ? wanted.differences(live, ApplyStrategy.Comparison.FullComparison)
            : reverted;
    boolean leaves = strategy.whenToApply() == ApplyStrategy.WhenToApply.IfNotDrifted;
    if (leaves ? !drift.none() : !reverted.none()) {
      return new Verdict(
          leaves ? Action.NONE : Action.REPAIR,
          Finding.failed("Drifted", where(drift)).withDrift(drift));
    }
    return new Verdict(
        marks.leftFields().equals(wanted.leftFields()) ? Action.NONE : Action.UPDATE,
        working(live).withDrift(drift));
  }

  static Finding working(ObjectNode live) {
    return Finding.applied(Availability.of(live));
  }

  private static Verdict refuse(String reason, String message, Differences diff) {
    return new Verdict(Action.NONE, Finding.failed(reason, message).withDiff(diff));
  }

  private static String where(Differences differences) {
    int more = differences.total() - 1;
    return "It differs at "
        + differences.first().get(0).path()
        + (more == 0 ? "" : " and " + more + " more");
  }
}
