package dev.lull.controllers.fleet.sync;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Differing;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up what one pass found to a report. */
final class ReportBuilder {
  /** Members that have the same work mostly have the same to say of it. */
  private static final Interner<MemberReport> REPORTS = Interners.newWeakInterner();

  private final Work work;
  private final List<Failed> failed = new ArrayList<>();
  private final List<Failed> unavailable = new ArrayList<>();
  private final List<Failed> skipped = new ArrayList<>();
  private final List<Differing> drifted = new ArrayList<>();
  private final List<Differing> diffed = new ArrayList<>();
  private final List<WorkloadStatus> workloads = new ArrayList<>();
  private final List<MemberReport.ObjectStatus> statuses = new ArrayList<>();
  private final Set<Problem> problems = new HashSet<>();
  private MemberReport.@Nullable Obstacle obstacle;
  private boolean complete = true;
  private boolean seesAll = true;
  private boolean swept = true;

  ReportBuilder(Work work) {
    this.work = work;
  }

  /** An object that the member should have, with content of this digest. */
  void wanted(ObjectId id, String digest, ObjectState state) {
    Availability availability = state.availability();
    if (!state.isApplied()) {
      complete = false;
      failed.add(new Failed(id, state.reason(), StatusText.abbreviate(state.message())));
      Problem.Type type = work.onlyReportsDiff() ? Problem.Type.DIFFERS : Problem.Type.NOT_APPLIED;
      problems.add(Problem.of(id, digest, type));
    } else if (!availability.available()) {
      String reason =
          availability.state() == Availability.State.FAILED ? "Failed" : Reasons.NOT_AVAILABLE_YET;
      unavailable.add(new Failed(id, reason, StatusText.abbreviate(availability.message())));
    }
    if (state.isApplied() && state.unsettledUntil().isPresent()) {
      problems.add(Problem.of(id, digest, Problem.Type.UNSETTLED));
    } else if (state.isApplied() && !availability.available()) {
      problems.add(Problem.of(id, digest, Problem.Type.UNAVAILABLE));
    }
    list(drifted, id, state.drift());
    list(diffed, id, state.diff());
  }

  private static void list(List<Differing> into, ObjectId id, Differences differences) {
    if (!differences.none()) {
      into.add(new Differing(id, differences.first(), differences.total()));
    }
  }

  /** What an object's status on the member says. */
  void observed(Observations.Observation observation) {
    observation.workload().ifPresent(workloads::add);
    observation.status().ifPresent(statuses::add);
  }

  /** An object that the member should not have, and that could not be removed. */
  void stuck(ObjectId id, ObjectState state) {
    swept = false;
    failed.add(new Failed(id, state.reason(), StatusText.abbreviate(state.message())));
    problems.add(Problem.of(id, "", Problem.Type.NOT_REMOVED));
  }

  /** An object that is left alone on purpose, which is no failure. */
  void skipped(ObjectId id, ObjectState why) {
    skipped.add(new Failed(id, why.reason(), why.message()));
  }

  /** Something that the member should not have is there, or may be, and that is no failure. */
  void lingers() {
    swept = false;
  }

  /** The work as a whole cannot be done. */
  void obstructed(MemberReport.Obstacle cause) {
    obstacle = cause;
    swept = false;
    complete &= !(cause instanceof MemberReport.NoAccess);
  }

  /** The member's objects of a kind cannot be seen. */
  void unreadable(Kind kind, String cause) {
    obstructed(new MemberReport.KindUnreadable(kind, StatusText.abbreviate(cause)));
    problems.add(Problem.of(ObjectId.of(kind, "", ""), "", Problem.Type.UNREADABLE));
    seesAll = false;
  }

  boolean seesAll() {
    return seesAll;
  }

  MemberReport build() {
    return REPORTS.intern(
        new MemberReport(
            work,
            Optional.ofNullable(obstacle),
            Set.copyOf(problems),
            mostTelling(failed),
            mostTelling(unavailable),
            complete,
            MemberReport.Listed.of(
                Stream.concat(failed.stream(), unavailable.stream())
                    .sorted(Comparator.comparing(each -> !Failed.isFault(each.reason())))
                    .toList()),
            MemberReport.Listed.of(drifted),
            MemberReport.Listed.of(diffed),
            MemberReport.Listed.of(skipped),
            MemberReport.Listed.of(
                workloads.stream()
                    .sorted(Comparator.comparing(each -> each.message().isEmpty()))
                    .toList()),
            List.copyOf(statuses),
            swept));
  }

  /** The first failure that more time will not mend, or else the first. */
  private static Optional<Failed> mostTelling(List<Failed> failures) {
    return failures.stream()
        .min(Comparator.comparing(each -> each.reason().equals(Reasons.NOT_AVAILABLE_YET)));
  }
}
