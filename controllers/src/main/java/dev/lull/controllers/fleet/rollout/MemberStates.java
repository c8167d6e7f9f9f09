package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Works out, from a record alone, what each member is to do, and looks up how it stands. */
public final class MemberStates {
  private MemberStates() {}

  /**
   * One state for each assignment, by name. A member whose MemberCluster is gone has none: its
   * objects stay where they are.
   *
   * @param goal of the members that are not leaving
   */
  public static List<MemberState> of(
      PlacementSpec spec,
      Work.Goal goal,
      PlacementRecord record,
      Contents contents,
      Map<String, Member> members,
      Reports reports) {
    Map<Long, Optional<Content>> loaded = new HashMap<>();
    Duration period =
        Duration.ofSeconds(spec.strategy().rollingUpdate().unavailablePeriodSeconds());
    Optional<Set<Kind>> kinds = Optional.of(record.footprint().kinds());
    List<MemberState> states = new ArrayList<>();
    for (Map.Entry<String, Assignment> entry : record.members().entrySet()) {
      String name = entry.getKey();
      Assignment assignment = entry.getValue();
      Member member = members.get(name);
      if (member == null) {
        continue;
      }
      Work.Goal own = goal == Work.Goal.PLACE && assignment.isLeaving() ? Work.Goal.REMOVE : goal;
      Optional<Revision> revision =
          record.revision(assignment.revision()).filter(any -> own == Work.Goal.PLACE);
      Optional<Rendering> rendering =
          revision
              .flatMap(found -> loaded.computeIfAbsent(found.number(), any -> contents.of(found)))
              .map(content -> assignment.desired().render(content, name))
              .filter(rendered -> rendered.digest().equals(assignment.desired().digest()));
      Work work =
          new Work(
              own,
              rendering,
              applyStrategy(spec, revision),
              assignment.since(),
              goal == Work.Goal.PLACE ? assignment.history() : History.ALL,
              kinds,
              record.released(),
              spec.strategy().deleteStrategy(),
              spec.resourceSelectors().isEmpty(),
              period,
              spec.suspend(),
              assignment.admitted(),
              revision.filter(Revision::inherited).isPresent(),
              spec.strategy().reportBackStrategy().mirrorsTo());
      states.add(new MemberState(member, assignment, work, reports.on(name, work)));
    }
    return states;
  }

  /** A switch to ReportDiff only stops writes, so it needs no wave. */
  private static ApplyStrategy applyStrategy(PlacementSpec spec, Optional<Revision> revision) {
    ApplyStrategy current = spec.strategy().applyStrategy();
    return current.onlyReportsDiff()
        ? current
        : revision.map(Revision::applyStrategy).orElse(current);
  }

  /**
   * For a placement that is deleted without a record: every member that may hold it is searched for
   * its marks, in every kind.
   */
  public static List<MemberState> searching(
      Placement placement, Work.Goal goal, Map<String, Member> members, Reports reports) {
    Set<String> listed =
        placement.status().placementStatuses().stream()
            .map(MemberPlacementStatus::clusterName)
            .collect(Collectors.toSet());
    PlacementSpec spec = placement.spec();
    Assignment unknown =
        new Assignment(
            Desired.unknown(0), Instant.EPOCH, Assignment.Phase.LEAVING, true, History.ALL, null);
    Work work =
        new Work(
            goal,
            Optional.empty(),
            spec.strategy().applyStrategy(),
            unknown.since(),
            unknown.history(),
            Optional.empty(),
            Set.of(),
            spec.strategy().deleteStrategy(),
            spec.resourceSelectors().isEmpty(),
            Duration.ZERO,
            spec.suspend(),
            true,
            false,
            Optional.empty());
    return new TreeMap<>(members)
        .values().stream()
            .filter(each -> each.candidate().ready() || listed.contains(each.candidate().name()))
            .map(
                each ->
                    new MemberState(each, unknown, work, reports.on(each.candidate().name(), work)))
            .toList();
  }
}
