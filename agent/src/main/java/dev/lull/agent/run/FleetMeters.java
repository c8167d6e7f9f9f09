package dev.lull.agent.run;

import dev.lull.agent.view.FleetSnapshot;
import dev.lull.agent.view.FleetView;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.model.Condition;
import dev.lull.model.Metadata;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gauges of placements and members, read from their status. A series goes with its object. */
final class FleetMeters {
  private final MultiGauge memberReady;
  private final MultiGauge placementReady;
  private final MultiGauge phase;
  private final MultiGauge stalled;
  private final MultiGauge members;

  /** The hub's objects as last seen, so that a fleet at rest is not decoded for each scrape. */
  private String version = "";

  private Map<String, Optional<Instant>> stalledSince = Map.of();

  FleetMeters(MeterRegistry meters) {
    memberReady = MultiGauge.builder("lull_member_ready").register(meters);
    placementReady = MultiGauge.builder("lull_placement_ready").register(meters);
    phase = MultiGauge.builder("lull_placement_rollout_phase").register(meters);
    stalled = MultiGauge.builder("lull_placement_stalled_seconds").register(meters);
    members = MultiGauge.builder("lull_placement_members").register(meters);
  }

  /** Not for several threads. */
  void refresh(FleetSnapshot snapshot, Instant now) {
    if (!(snapshot instanceof FleetSnapshot.Seen seen)) {
      return;
    }
    if (!seen.version().equals(version)) {
      read(seen.decode(title -> true));
      version = seen.version();
    }
    set(
        stalled,
        stalledSince.entrySet().stream()
            .map(
                each ->
                    row(
                        each.getValue()
                            .map(since -> Math.max(0, Duration.between(since, now).toSeconds()))
                            .orElse(0L),
                        "placement",
                        each.getKey())));
  }

  private void read(FleetSnapshot.Decoded fleet) {
    List<Placement> placements = fleet.placements();
    set(
        memberReady,
        fleet.members().stream()
            .map(it -> row(it.status().ready() ? 1 : 0, "member", it.metadata().name())));
    set(
        placementReady,
        FleetView.of(List.of(), placements).placements().stream()
            .map(it -> row(it.ready() ? 1 : 0, "placement", it.title())));
    set(
        phase,
        placements.stream()
            .map(it -> row(1, "placement", title(it), "phase", FleetView.phase(it))));
    set(members, placements.stream().flatMap(FleetMeters::memberCounts));
    stalledSince =
        placements.stream()
            .collect(Collectors.toMap(FleetMeters::title, FleetMeters::stalledSince));
  }

  private static Stream<MultiGauge.Row<Number>> memberCounts(Placement placement) {
    PlacementStatus.Totals totals = placement.status().totals();
    int drifted =
        (int)
            placement.status().placementStatuses().stream()
                .filter(it -> it.driftedTotal() > 0)
                .count();
    return Map.of(
            "picked",
            totals.picked(),
            "updated",
            totals.updated(),
            "ready",
            totals.ready(),
            "drifted",
            drifted)
        .entrySet()
        .stream()
        .map(each -> row(each.getValue(), "placement", title(placement), "state", each.getKey()));
  }

  /**
   * The last sign of progress, if the placement waits for members and not for a person or a timer.
   */
  private static Optional<Instant> stalledSince(Placement placement) {
    Metadata metadata = placement.metadata();
    PlacementStatus status = placement.status();
    if (metadata.deletionTimestamp() != null) {
      return Optional.of(metadata.deletionTimestamp());
    }
    return Stream.concat(
            status.placementStatuses().stream().map(MemberPlacementStatus::assignedAt),
            status.conditions().stream()
                .filter(it -> it.type().equals("Ready"))
                .map(Condition::lastTransitionTime))
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .filter(
            any ->
                status.rollout().phase() == RolloutStatus.Phase.Progressing
                    && !hasOnlyDrifted(status));
  }

  /** Drift that is left in place has an alert of its own, and no rollout waits behind it. */
  private static boolean hasOnlyDrifted(PlacementStatus status) {
    return status.totals().updated() == status.totals().picked()
        && status.conditions().stream().anyMatch(it -> it.reason().equals(Reasons.DRIFTED));
  }

  private static String title(Placement placement) {
    return placement.key().toString();
  }

  private static MultiGauge.Row<Number> row(long value, String... tags) {
    return MultiGauge.Row.of(Tags.of(tags), value);
  }

  private static void set(MultiGauge gauge, Stream<MultiGauge.Row<Number>> rows) {
    gauge.register(rows.toList(), /* overwrite= */ true);
  }
}
