package dev.lull.agent.command;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.release.LivePlacement;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "history",
    description = "Lists a placement's latest revisions, and the members that have each.")
final class HistoryCommand extends Subcommand {
  record History(String placement, RolloutStatus rollout, List<Row> revisions) {}

  record Row(
      long revision,
      @Nullable Instant created,
      long copyOf,
      boolean released,
      List<String> members) {}

  @Mixin final PlacementArgument placement = new PlacementArgument();
  @Mixin final Output output = new Output();

  HistoryCommand() {
    super(hubAnd());
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    Key key = placement.key();
    try (Hub hub = Hub.ofFleet(configuration)) {
      PlacementStatus status = new LivePlacement(hub.cluster(), key).get().status();
      List<Row> rows =
          status.history().stream()
              .map(
                  it ->
                      new Row(
                          it.revision(),
                          it.created(),
                          it.copyOf(),
                          it.released(),
                          holders(status, it.revision())))
              .toList();
      output.print(
          console,
          new History(key.toString(), status.rollout(), rows),
          () -> print(rows, status.rollout(), console));
    }
  }

  private static List<String> holders(PlacementStatus status, long revision) {
    return status.placementStatuses().stream()
        .filter(it -> it.revision() == revision)
        .map(MemberPlacementStatus::clusterName)
        .toList();
  }

  private static void print(List<Row> rows, RolloutStatus rollout, Console console) {
    if (rows.isEmpty()) {
      console.say("There is no revision yet.");
      return;
    }
    RolloutStatus.Undone undone = rollout.undone();
    Table table = new Table("REVISION", "CREATED", "MEMBERS", "STATE", "SOURCE");
    for (Row row : rows) {
      String state = row.released() ? "Released" : "Not released";
      if (row.revision() == rollout.revision()) {
        state = rollout.phase().name();
      } else if (undone != null && undone.revision() == row.revision()) {
        state = "Undone";
      }
      table.row(
          String.valueOf(row.revision()),
          Objects.toString(row.created(), "-"),
          String.valueOf(row.members().size()),
          state,
          row.copyOf() == 0 ? "an edit or apply" : "a copy of revision " + row.copyOf());
    }
    table.print(console);
    if (!rollout.command().isEmpty()) {
      console.blankLine();
      console.say("Next: %s", rollout.command());
    }
  }
}
