package dev.lull.controllers.fleet.overridestatus;

import static java.util.Objects.requireNonNull;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.ResourceOverride;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Writes the status of one of the two kinds of override. */
public final class OverrideController implements Controller<RawObject> {
  private final Class<? extends OverridePolicy> type;
  private final boolean namespaced;
  private final FleetSettings.Intervals intervals;
  private final PlacedContents contents;
  private final List<Cache<RawObject>> placements = new ArrayList<>();
  private final AtomicReference<@Nullable Instant> firstReconcile = new AtomicReference<>();

  private OverrideController(
      Class<? extends OverridePolicy> type, FleetSettings settings, PlacedContents contents) {
    this.type = type;
    this.namespaced = type == ResourceOverride.class;
    this.intervals = settings.intervals();
    this.contents = contents;
  }

  /** The controllers of both kinds. */
  public static List<Controller<?>> both(FleetSettings settings, PlacedContents contents) {
    return List.of(
        new OverrideController(ClusterResourceOverride.class, settings, contents),
        new OverrideController(ResourceOverride.class, settings, contents));
  }

  @Override
  public void declare(Declaration<RawObject> declaration) {
    declaration.name(namespaced ? "fleet-overrides" : "fleet-cluster-overrides");
    declaration.reconciles(Source.of(Source.of(type).kind()));
    declaration.workers(1);
    placements.add(declaration.reads(Source.of(Source.of(ClusterResourcePlacement.class).kind())));
    placements.add(declaration.reads(Source.of(Source.of(ResourcePlacement.class).kind())));
  }

  @Override
  public void start(Cluster hub, Loop loop) {
    contents.listen(
        override -> {
          if (override.namespace().isEmpty() != namespaced) {
            loop.triggerInBackground(override, "a placement changed");
          }
        });
  }

  @Override
  public Outcome reconcile(RawObject override, Context<RawObject> context) {
    if (awaitsPlacements(context.cluster().clock().instant())) {
      return Outcome.requeueAfter(intervals.status());
    }
    context.status(OverrideMatches.status(override.as(type), contents.all()));
    return Outcome.done();
  }

  /**
   * After a start, a placement that has not been read yet must not pass for one without a match.
   */
  private boolean awaitsPlacements(Instant now) {
    firstReconcile.compareAndSet(null, now);
    return now.isBefore(
            requireNonNull(firstReconcile.get()).plus(intervals.connectDeadline().multipliedBy(2)))
        && placements.stream()
            .flatMap(cache -> cache.all().stream())
            .anyMatch(placement -> !placement.terminating() && !contents.has(placement.key()));
  }
}
