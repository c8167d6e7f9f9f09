package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
    AssignedWork assigned = new AssignedWork(spec, goal, record, contents);
    List<MemberState> states = new ArrayList<>();
    record
        .members()
        .forEach(
            (name, assignment) -> {
              Member member = members.get(name);
              if (member != null) {
                Work work = assigned.of(name, assignment);
                states.add(new MemberState(member, assignment, work, reports.on(name, work)));
              }
            });
    return states;
  }

  /**
   * The work of those same members, for a process that serves only some of them. Each is derived
   * whenever it is asked for, on any thread, so a member that is taken over needs no new read.
   */
  public static Map<String, Work> workOf(
      PlacementSpec spec,
      Work.Goal goal,
      PlacementRecord record,
      Contents contents,
      Set<String> members) {
    Map<String, Assignment> assignments = record.members();
    AssignedWork assigned = new AssignedWork(spec, goal, record, contents);
    return Maps.asMap(
        Sets.intersection(assignments.keySet(), members),
        name -> assigned.of(name, requireNonNull(assignments.get(name))));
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
        Assignment.of(
            Desired.unknown(0), Instant.EPOCH, Assignment.Phase.LEAVING, true, History.ALL);
    Work work =
        new Work(
            goal,
            Optional.empty(),
            spec.strategy().applyStrategy(),
            unknown.since(),
            unknown.history(),
            Optional.empty(),
            false,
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
