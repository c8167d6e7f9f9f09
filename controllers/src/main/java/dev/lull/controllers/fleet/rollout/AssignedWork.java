package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the assignments of one record into work. Members that follow each other with equal work
 * share one instance.
 */
final class AssignedWork {
  private final PlacementSpec spec;
  private final Work.Goal goal;
  private final Optional<Set<Kind>> kinds;
  private final Set<ObjectId> released;
  private final Map<Long, Assigned> revisions = new HashMap<>(2);
  private @Nullable Assignment lastAssignment;
  private @Nullable Work lastWork;

  private record Assigned(Optional<Revision> revision, Optional<Content> content) {
    static final Assigned NOTHING = new Assigned(Optional.empty(), Optional.empty());
  }

  /**
   * Reads the contents that members are to hold.
   *
   * @param goal of the members that are not leaving
   */
  AssignedWork(PlacementSpec spec, Work.Goal goal, PlacementRecord record, Contents contents) {
    this.spec = spec;
    this.goal = goal;
    this.kinds = Optional.of(record.footprint().kinds());
    this.released = record.released();
    for (Assignment assignment : record.members().values()) {
      if (goalOf(assignment) == Work.Goal.PLACE) {
        revisions.computeIfAbsent(
            assignment.revision(),
            number -> {
              Optional<Revision> revision = record.revision(number);
              return new Assigned(revision, revision.flatMap(contents::of));
            });
      }
    }
  }

  private Work.Goal goalOf(Assignment assignment) {
    return goal == Work.Goal.PLACE && assignment.isLeaving() ? Work.Goal.REMOVE : goal;
  }

  synchronized Work of(String member, Assignment assignment) {
    Work.Goal own = goalOf(assignment);
    Assigned assigned =
        own == Work.Goal.PLACE
            ? revisions.getOrDefault(assignment.revision(), Assigned.NOTHING)
            : Assigned.NOTHING;
    Optional<Rendering> rendering =
        assigned
            .content()
            .map(content -> assignment.desired().render(content, member))
            .filter(rendered -> rendered.digest().equals(assignment.desired().digest()));
    if (lastWork == null
        || !assignment.equals(lastAssignment)
        || !rendering.equals(lastWork.rendering())) {
      lastAssignment = assignment;
      lastWork =
          new Work(
              own,
              rendering,
              applyStrategy(assigned.revision()),
              assignment.since(),
              goal == Work.Goal.PLACE ? assignment.history() : History.ALL,
              kinds,
              isSearched(assignment, own),
              released,
              spec.strategy().deleteStrategy(),
              spec.resourceSelectors().isEmpty(),
              Duration.ofSeconds(spec.strategy().rollingUpdate().unavailablePeriodSeconds()),
              spec.suspend(),
              assignment.admitted(),
              assigned.revision().filter(Revision::inherited).isPresent(),
              spec.strategy().reportBackStrategy().mirrorsTo());
    }
    return lastWork;
  }

  /** A search watches every kind, so it waits for the assignment that may delete what it finds. */
  private static boolean isSearched(Assignment assignment, Work.Goal goal) {
    Instant unknown = assignment.unknownWrite();
    return unknown != null
        && switch (goal) {
          case PLACE -> assignment.desired().isKnown() && assignment.since().isAfter(unknown);
          case REMOVE, ABANDON -> true;
          case OBSERVE -> false;
        };
  }

  /** A switch to ReportDiff only stops writes, so it needs no wave. */
  private ApplyStrategy applyStrategy(Optional<Revision> revision) {
    ApplyStrategy current = spec.strategy().applyStrategy();
    return current.onlyReportsDiff()
        ? current
        : revision.map(Revision::applyStrategy).orElse(current);
  }
}
