package dev.lull.controllers.fleet.model;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * How one member stands with what it is assigned.
 *
 * @param report empty if it has not reported on this very work
 */
public record MemberState(
    Member member, Assignment assignment, Work work, Optional<MemberReport> report) {

  /** The MemberCluster's name. */
  public String name() {
    return member.candidate().name();
  }

  /** Whether it was to be cleared, and is. */
  public boolean isCleared() {
    return work.goal() != Work.Goal.PLACE
        && (!assignment.admitted() || report.filter(MemberReport::swept).isPresent());
  }

  /** What does not work there; empty if that is not known. */
  public Optional<Set<Problem>> problems() {
    return report
        .filter(known -> known.obstacle(MemberReport.NoAccess.class).isEmpty())
        .map(MemberReport::problems);
  }

  /** Whether it is known to have content, all of it applied and available. */
  public boolean works() {
    return work.rendering().isPresent() && problems().isPresent() && !hasFailure();
  }

  /** Whether something is known to be refused or unavailable there. */
  public boolean hasFailure() {
    return problems().orElse(Set.of()).stream()
        .map(Problem::type)
        .anyMatch(type -> type != Problem.Type.UNSETTLED && type != Problem.Type.DIFFERS);
  }

  /** Whether it is known to run nothing of the placement, or something that is unavailable. */
  public boolean isDown() {
    return !assignment.admitted()
        || problems().orElse(Set.of()).stream()
            .anyMatch(it -> it.type() == Problem.Type.UNAVAILABLE);
  }

  /** Since when it cannot be reached; empty if it answers, or has only not reported yet. */
  public Optional<Instant> silentSince() {
    return report.isEmpty()
        ? member.unreachableSince()
        : report.get().obstacle(MemberReport.NoAccess.class).map(MemberReport.NoAccess::since);
  }

  /** The time of the unknown assignment whose objects it holds, if it holds any. */
  public Optional<Instant> unknownStamp() {
    return report
        .flatMap(known -> known.obstacle(MemberReport.UnknownContent.class))
        .map(MemberReport.UnknownContent::stamp);
  }

  /** With an assignment that makes the same work. */
  public MemberState with(Assignment same) {
    return new MemberState(member, same, work, report);
  }
}
