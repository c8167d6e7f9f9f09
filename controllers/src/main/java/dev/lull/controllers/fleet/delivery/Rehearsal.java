package dev.lull.controllers.fleet.delivery;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.model.Change;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the passes of a member with every write held back, to tell what they would do. */
public final class Rehearsal {
  private final Signal signal = new Signal();
  private final FleetSettings settings;
  private final Site site;

  /** Starts watching a member, until its cluster closes. */
  public Rehearsal(Cluster member, String hubId, FleetSettings settings) {
    this.settings = settings;
    member.refreshApis();
    site =
        new Site(
            member,
            hubId,
            new Site.Observer() {
              @Override
              public void markedChanged(Change change) {}

              @Override
              public void changed(Key placement, Change change) {}

              @Override
              public void recheck(Key placement) {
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
   * @param obstacle why the work as a whole cannot be done; otherwise empty
   */
  public record Forecast(List<Intended> changes, String obstacle) {}

  /** Rehearses an order whose work for this member is suspended. */
  public Forecast run(Key placement, String member, Order order) throws InterruptedException {
    Work work = requireNonNull(order.members().get(member));
    checkArgument(work.suspended());
    while (true) {
      List<Intended> changes = new ArrayList<>();
      Pass pass =
          Pass.of(
              site,
              new Owner(site.hubId(), placement),
              member,
              order,
              settings,
              new Memory(settings.intervals().retry()),
              new Hands(site.cluster(), work, () -> false, changes::add));
      Optional<Report> report = pass.run().report();
      if (report.isPresent()) {
        return forecast(changes, report.get());
      }
      signal.await(pass.alarm().time().orElseGet(Instant::now));
    }
  }

  private static Forecast forecast(List<Intended> changes, Report report) {
    for (Failed failed : report.failed().first()) {
      List<Difference> differences =
          Stream.concat(report.diffed().first().stream(), report.drifted().first().stream())
              .filter(differing -> differing.object().equals(failed.object()))
              .flatMap(differing -> differing.differences().stream())
              .toList();
      if (!Set.of(Messages.SUSPENDED, Messages.NOT_AVAILABLE_YET, "Failed")
          .contains(failed.reason())) {
        changes.add(
            new Intended(Intended.Action.Refuse, failed.object(), failed.message(), differences));
      }
    }
    boolean obstructed = !report.applied().holds() && report.failed().total() == 0;
    return new Forecast(changes, obstructed ? report.applied().message() : "");
  }
}
