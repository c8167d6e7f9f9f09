package dev.lull.agent.command;

import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.view.FleetView;
import dev.lull.agent.view.FleetView.Cell;
import dev.lull.agent.view.FleetView.Member;
import dev.lull.agent.view.FleetView.Row;
import dev.lull.agent.view.FleetView.State;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import java.util.List;
import java.util.stream.Collectors;

/** A {@link FleetView} as tables. */
record StatusText(FleetView view, Console console) {
  /** Above this many members, none has its own column and only the unready ones are listed. */
  private static final int FEW_MEMBERS = 8;

  void printAll() {
    printMembers();
    console.blankLine();
    if (view.placements().isEmpty()) {
      console.say("There are no placements.");
      return;
    }
    boolean columns = view.members().size() <= FEW_MEMBERS;
    Table table = new Table("PLACEMENT", "REVISION", "UPDATED", "READY");
    if (columns) {
      view.members().forEach(member -> table.add(member.name()));
    }
    for (Row row : view.placements()) {
      int picked = row.totals().picked();
      table
          .row(row.title(), revision(row.revision()), row.totals().updated() + "/" + picked)
          .add(row.ready() ? Colour.GREEN : Colour.YELLOW, row.totals().ready() + "/" + picked);
      if (columns) {
        row.cells().forEach(cell -> table.add(colour(cell.state()), word(cell.state())));
      }
    }
    table.print(console);
    List<Row> unready = view.placements().stream().filter(row -> !row.ready()).toList();
    if (!unready.isEmpty()) {
      console.blankLine();
      unready.forEach(row -> console.say("%s is not ready: %s", row.title(), row.cause()));
    }
  }

  void printEachMember() {
    if (view.placements().isEmpty()) {
      console.say("There is no such placement.");
    }
    for (Row row : view.placements()) {
      console.say(
          row.ready() ? Colour.GREEN : Colour.YELLOW,
          row.kind()
              + " "
              + row.title()
              + (row.ready() ? " is ready" : " is not ready: " + row.cause()));
      console.say(
          "Revision %s, objects: %s. Members: %s picked, %s updated, %s ready.",
          revision(row.revision()),
          row.totals().selectedResources(),
          row.totals().picked(),
          row.totals().updated(),
          row.totals().ready());
      printRollout(row);
      console.blankLine();
      Table table = new Table("MEMBER", "STATE", "REVISION", "CAUSE");
      for (Cell cell : row.cells()) {
        table
            .row(cell.member())
            .add(colour(cell.state()), cell.state().name())
            .add(revision(cell.revision()), cell.cause());
      }
      table.print(console);
      printWorkloads(row);
    }
  }

  private void printRollout(Row row) {
    RolloutStatus rollout = row.rollout();
    if (!rollout.stages().isEmpty()) {
      console.say(
          "Stages of revision %s: %s.",
          rollout.revision(),
          rollout.stages().stream()
              .map(it -> "%s %s/%s %s".formatted(it.name(), it.updated(), it.total(), it.phase()))
              .collect(Collectors.joining(", ")));
    }
    if (!row.command().isEmpty()) {
      console.say("To go on: %s", row.command());
    }
  }

  /** In a large fleet, only the workloads that are not available. */
  private void printWorkloads(Row row) {
    boolean all =
        row.cells().stream().filter(cell -> cell.workloadTotal() > 0).count() <= FEW_MEMBERS;
    Table table = new Table("MEMBER", "WORKLOAD", "READY", "UP-TO-DATE", "CAUSE");
    int listed = 0;
    for (Cell cell : row.cells()) {
      for (WorkloadStatus workload : cell.workloads()) {
        boolean available = workload.message().isEmpty();
        if (all || !available) {
          listed++;
          table
              .row(cell.member(), workload.object().toString())
              .add(
                  available ? Colour.GREEN : Colour.YELLOW,
                  workload.ready() + "/" + workload.wanted())
              .add(Integer.toString(workload.updated()), workload.message());
        }
      }
    }
    int total = row.cells().stream().mapToInt(Cell::workloadTotal).sum();
    if (total > 0) {
      console.blankLine();
    }
    if (listed > 0) {
      table.print(console);
    }
    if (listed < total) {
      console.say("%s of %s workloads are listed, the unavailable ones first.", listed, total);
    }
  }

  private void printMembers() {
    List<Member> all = view.members();
    List<Member> listed =
        all.stream().filter(member -> all.size() <= FEW_MEMBERS || !member.ready()).toList();
    if (all.isEmpty()) {
      console.say("There are no members; 'join' adds one.");
    } else if (all.size() > FEW_MEMBERS) {
      console.say("%s of %s members are ready.", all.size() - listed.size(), all.size());
    }
    if (!listed.isEmpty()) {
      Table table = new Table("MEMBER", "READY", "VERSION", "CAUSE");
      for (Member member : listed) {
        table
            .row(member.name())
            .add(member.ready() ? Colour.GREEN : Colour.RED, member.ready() ? "True" : "False")
            .add(member.kubernetesVersion(), member.cause());
      }
      table.print(console);
    }
    all.stream()
        .filter(member -> !member.warning().isEmpty())
        .forEach(member -> console.say(Colour.YELLOW, member.name() + ": " + member.warning()));
  }

  private static String revision(long number) {
    return number == 0 ? "-" : Long.toString(number);
  }

  private static String word(State state) {
    return state == State.NotPicked ? "-" : state.name();
  }

  private static Colour colour(State state) {
    return switch (state) {
      case Ready -> Colour.GREEN;
      case Behind, Pending, Differs -> Colour.YELLOW;
      case Failed, Unreachable -> Colour.RED;
      case NotPicked, Unlisted -> Colour.NONE;
    };
  }
}
