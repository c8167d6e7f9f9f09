package dev.lull.agent.page;

import dev.lull.Health;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.agent.view.FleetView;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that the page shows before anything is selected. */
record Overview(Replica replica, Figures figures, Fleet fleet) {
  private static final int MOST_PROBLEMS = 20;

  /**
   * The process that answers, with the first of its {@link Health#problems}.
   *
   * @param share of the work, from 0 to 1; absent unless it is a shard
   */
  record Replica(
      String name,
      String version,
      String backend,
      boolean leading,
      @Nullable Double share,
      List<String> problems,
      int problemTotal) {}

  /**
   * A {@link FleetSnapshot}.
   *
   * @param state {@code off}, {@code waiting} or {@code seen}
   * @param grid absent unless it is seen, and the page has another version
   */
  record Fleet(String state, String doubt, String version, @Nullable Grid grid) {}

  /** A {@link FleetView} without its cells' causes, which are most of its size. */
  record Grid(List<FleetView.Member> members, List<Row> placements, List<String> unreadable) {}

  /** A placement, with one state for each member. */
  record Row(
      String title,
      boolean ready,
      String cause,
      PlacementStatus.Totals totals,
      String phase,
      RolloutStatus rollout,
      String command,
      List<FleetView.State> states) {}

  static Overview of(
      String name,
      Health health,
      MeterRegistry meters,
      Figures figures,
      FleetSnapshot snapshot,
      String versionInHand) {
    Meter.Id agent = meters.get("lull_agent").meter().getId();
    Gauge share = meters.find("lull_shard_share").gauge();
    return new Overview(
        new Replica(
            name,
            Figures.tag(agent, "version"),
            Figures.tag(agent, "backend"),
            health.leading(),
            share == null ? null : share.value(),
            health.problems().stream().limit(MOST_PROBLEMS).toList(),
            health.problems().size()),
        figures,
        fleet(snapshot, versionInHand));
  }

  private static Fleet fleet(FleetSnapshot snapshot, String versionInHand) {
    if (snapshot instanceof FleetSnapshot.Seen seen) {
      String version = seen.version();
      return new Fleet(
          "seen", seen.doubt(), version, version.equals(versionInHand) ? null : grid(seen));
    }
    return snapshot instanceof FleetSnapshot.Waiting waiting
        ? new Fleet("waiting", waiting.reason(), "", null)
        : new Fleet("off", "", "", null);
  }

  private static Grid grid(FleetSnapshot.Seen seen) {
    FleetSnapshot.Decoded all = seen.decode(title -> true);
    FleetView view = FleetView.of(all.members(), all.placements());
    return new Grid(
        view.members(), view.placements().stream().map(Overview::row).toList(), all.unreadable());
  }

  private static Row row(FleetView.Row row) {
    return new Row(
        row.title(),
        row.ready(),
        row.cause(),
        row.totals(),
        row.phase(),
        row.rollout(),
        row.command(),
        row.cells().stream().map(FleetView.Cell::state).toList());
  }
}
