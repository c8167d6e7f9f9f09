package dev.lull.controllers.fleet.sync;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.model.Change;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the passes of a member with every write held back, to tell what they would do. */
public final class DryRun {
  private static final Set<String> NO_REFUSALS =
      Set.of(Reasons.SUSPENDED, Reasons.NOT_AVAILABLE_YET, Reasons.HANDING_OVER, "Failed");

  private final Signal signal = new Signal();
  private final FleetSettings settings;
  private final MemberCaches caches;

  /** Starts watching a member, until its cluster closes. */
  public DryRun(Cluster member, MemberScope scope, String hubId, FleetSettings settings) {
    this.settings = settings;
    member.refreshApis();
    caches =
        new MemberCaches(
            member,
            scope,
            hubId,
            new MemberCaches.Observer() {
              @Override
              public void markedChanged(Change change) {}

              @Override
              public void changed(Key placement, Change change) {}

              @Override
              public void recheck(Key placement) {
                signal.raise();
              }

              @Override
              public void occupantsChanged(Key placement) {
                signal.raise();
              }

              @Override
              public void namespaceChanged(String namespace) {
                signal.raise();
              }

              @Override
              public void recheckNamespaces() {
                signal.raise();
              }
            });
  }

  /**
   * What a pass would do.
   *
   * @param changes the writes in their order, and then the first of the refusals
   * @param obstacle why the work as a whole cannot be done
   */
  public record Forecast(List<PlannedChange> changes, Optional<MemberReport.Obstacle> obstacle) {}

  /** Foresees an order whose work for this member is suspended. */
  public Forecast run(Key placement, WorkOrder order) throws InterruptedException {
    Cluster member = caches.cluster();
    Work work = requireNonNull(order.members().get(member.name()));
    checkArgument(work.suspended());
    while (true) {
      List<PlannedChange> changes = new ArrayList<>();
      SyncPass pass =
          new SyncPass(
              caches,
              settings,
              new Owner(caches.hubId(), placement),
              order,
              new SyncCache(settings.intervals().retry()),
              new MemberWriter(
                  member,
                  work,
                  () -> false,
                  () -> false,
                  () -> {},
                  write -> changes.add(write.get())),
              (mark, id) -> false);
      if (pass.run() instanceof SyncPass.Result.Done done) {
        return forecast(changes, done.report());
      }
      Instant now = member.clock().instant();
      signal.await(Duration.between(now, pass.wake().time().orElse(now)));
    }
  }

  private static Forecast forecast(List<PlannedChange> changes, MemberReport report) {
    for (Failed failed : report.failed().first()) {
      List<Difference> differences =
          Stream.concat(report.diffed().first().stream(), report.drifted().first().stream())
              .filter(differing -> differing.object().equals(failed.object()))
              .flatMap(differing -> differing.differences().stream())
              .toList();
      if (!NO_REFUSALS.contains(failed.reason())) {
        changes.add(
            new PlannedChange(
                PlannedChange.Action.Refuse, failed.object(), failed.message(), differences));
      }
    }
    return new Forecast(changes, report.obstacle());
  }
}
