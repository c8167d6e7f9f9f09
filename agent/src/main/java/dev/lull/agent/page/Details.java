package dev.lull.agent.page;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.agent.view.FleetView;
import dev.lull.agent.view.FleetView.Cell;
import dev.lull.agent.view.FleetView.Row;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.model.Condition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the page shows of its selection. Annotations, which can hold anything, are in none. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
sealed interface Details {
  /** A row of the grid. */
  record OfPlacement(
      Row row,
      List<RolloutStatus.Entry> history,
      List<Condition> conditions,
      List<SelectorProblem> selectorProblems,
      List<ObjectId> selectedResources)
      implements Details {}

  /** A column. Each row has this member's cell alone. */
  record OfMember(
      FleetView.Member member,
      MemberStatus status,
      Map<String, String> labels,
      List<String> taints,
      Map<String, String> properties,
      List<Row> rows)
      implements Details {}

  /** Where they cross. The cell has the workloads. */
  record OfCell(
      Cell cell,
      long newestRevision,
      long targetRevision,
      @Nullable Decision decision,
      @Nullable MemberPlacementStatus status)
      implements Details {}

  /** The selection is not on the hub. */
  record Absent() implements Details {}

  /** The details of a placement's title, of a member's name, or of both. The other is empty. */
  static Details of(FleetSnapshot.Seen seen, String title, String name) {
    FleetSnapshot.Decoded found = seen.decode(each -> title.isEmpty() || each.equals(title));
    List<MemberCluster> members =
        found.members().stream()
            .filter(each -> name.isEmpty() || each.metadata().name().equals(name))
            .toList();
    if ((!title.isEmpty() && found.placements().isEmpty())
        || (!name.isEmpty() && members.isEmpty())
        || (title.isEmpty() && name.isEmpty())) {
      return new Absent();
    }
    FleetView view = FleetView.of(members, found.placements());
    if (title.isEmpty()) {
      return ofMember(members.get(0), view);
    }
    Row row = view.placements().get(0);
    PlacementStatus status = found.placements().get(0).status();
    return name.isEmpty()
        ? new OfPlacement(
            row,
            status.history(),
            status.conditions(),
            status.selectorProblems(),
            status.selectedResources())
        : ofCell(row.cells().get(0), status);
  }

  private static Details ofMember(MemberCluster member, FleetView view) {
    return new OfMember(
        view.members().get(0),
        member.status(),
        new TreeMap<>(member.metadata().labels()),
        member.spec().taints().stream().map(Object::toString).toList(),
        new TreeMap<>(member.selectorProperties()),
        view.placements());
  }

  private static Details ofCell(Cell cell, PlacementStatus status) {
    return new OfCell(
        cell,
        status.revision(),
        FleetView.target(status),
        status.decisions().stream()
            .filter(each -> each.clusterName().equals(cell.member()))
            .findFirst()
            .orElse(null),
        status.placementStatuses().stream()
            .filter(each -> each.clusterName().equals(cell.member()))
            .findFirst()
            .map(each -> each.listing(List.of(), List.of()))
            .orElse(null));
  }
}
