package dev.lull.controllers.fleet.delivery;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.hub.Snapshot;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.controllers.fleet.store.Rendering;
import dev.lull.controllers.fleet.watch.Alarm;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/**
 * Brings one placement in line on one member, once.
 *
 * @param hub what the hub has, if that is known
 * @param rendering the objects that the member should have
 * @param alarm is set when time alone will let another pass do more
 */
record Pass(
    Site site,
    Site.View view,
    Owner owner,
    Work work,
    Optional<Snapshot> hub,
    Predicate<ObjectNode> othersNeed,
    Rendering rendering,
    FleetSettings settings,
    Exclusions exclusions,
    Memory memory,
    Hands hands,
    Alarm alarm) {

  static Pass of(
      Site site,
      Owner owner,
      String member,
      Order order,
      FleetSettings settings,
      Memory memory,
      Hands hands) {
    Work work = requireNonNull(order.members().get(member));
    return new Pass(
        site,
        site.view(owner),
        owner,
        work,
        order.hub(),
        object -> order.neededByOthers().test(member, object),
        memory.prepare(work, member),
        settings,
        settings.exclusions(),
        memory,
        hands,
        new Alarm());
  }

  /**
   * What came of a pass.
   *
   * @param report empty if a cache is still syncing, or a write lost a race
   * @param awaitsHub whether the next snapshot of the hub may let it delete more
   */
  record Result(Optional<Report> report, boolean raced, boolean awaitsHub) {
    static final Result WAITING = new Result(Optional.empty(), false, false);
    static final Result RACED = new Result(Optional.empty(), true, false);
  }

  Result run() {
    Tally tally = new Tally();
    boolean placing = work.goal() == Work.Goal.PLACE;
    if (!placing && (!work.admitted() || work.onlyReportsDiff())) {
      return finish(tally, false);
    }
    if (placing && !owner.confinedTo().isEmpty()) {
      if (isAwaited(site.namespaces())) {
        return Result.WAITING;
      }
      if (!site.hasPlaced(owner.confinedTo())) {
        tally.barred(
            Messages.NAMESPACE_NOT_PLACED,
            "No ClusterResourcePlacement has placed the namespace " + owner.confinedTo());
        return finish(tally, false);
      }
      if (!work.admitted()) {
        tally.barred("Pending", "");
        return finish(tally, false);
      }
    }
    ApiCatalog apis = site.cluster().apis();
    if (apis.groupVersions().isEmpty()) {
      tally.barred(Messages.DISCOVERY_FAILED, apis.failure().orElse("The member serves nothing"));
      return finish(tally, false);
    }
    Serving serving = new Serving(apis, rendering, work.kinds());
    ObjectSync sync = new ObjectSync(this);
    rendering.objects().stream()
        .filter(item -> obstacle(serving, item).isEmpty())
        .forEach(sync::watch);
    Set<Kind> kinds = serving.watchable(owner, tally);
    kinds.forEach(view::marked);
    return view.asked().filter(this::isAwaited).count() > 0
        ? Result.WAITING
        : write(serving, sync, kinds, tally);
  }

  private Result write(Serving serving, ObjectSync sync, Set<Kind> kinds, Tally tally) {
    boolean raced = false;
    for (Item item : rendering.objects()) {
      if (serving.awaitsDefinition(item.id())) {
        hands.foresee(() -> new Intended(Intended.Action.Create, item.id(), "", List.of()));
      }
      Optional<Finding> finding = obstacle(serving, item).or(() -> sync.sync(item));
      finding.ifPresent(found -> tally.wanted(item.id(), found));
      raced |= finding.isEmpty();
    }
    List<RawObject> labelled = new ArrayList<>();
    for (Kind kind : kinds) {
      if (view.marked(kind).isCurrent()) {
        labelled.addAll(view.labelled(kind));
      } else {
        tally.blind(kind, view.marked(kind).trouble());
      }
    }
    Sweep sweep = new Sweep(this);
    if (work.goal() == Work.Goal.PLACE && work.content().isEmpty()) {
      judgeWithoutRevision(labelled, tally);
    } else if (work.onlyReportsDiff()) {
      tally.lingers();
    } else {
      sweep.run(labelled, tally.seesAll(), tally);
    }
    return raced || sweep.raced() ? Result.RACED : finish(tally, sweep.awaitsHub());
  }

  /** Nothing is written, but what is there still counts, so a rollout keeps to its budget. */
  private void judgeWithoutRevision(List<RawObject> labelled, Tally tally) {
    tally.obstructed("RevisionUnreadable", "Its stored revision is missing or damaged");
    for (RawObject object : labelled) {
      ObjectNode live = object.tree();
      if (Marks.on(live).isPresent()) {
        tally.wanted(ObjectId.of(live), Verdict.working(live));
      }
    }
  }

  private Result finish(Tally tally, boolean awaitsHub) {
    view.releaseTheRest();
    return new Result(Optional.of(tally.report(work)), false, awaitsHub);
  }

  private boolean isAwaited(Watch watch) {
    Optional<Instant> until = watch.awaitedUntil(settings.intervals().connectDeadline());
    until.ifPresent(alarm::at);
    return until.isPresent();
  }

  /** Why an item cannot even be tried. */
  private Optional<Finding> obstacle(Serving serving, Item item) {
    return serving
        .obstacle(item.id())
        .or(
            () ->
                Optional.ofNullable(rendering.failures().get(item.id()))
                    .map(cause -> Finding.failed("OverrideFailed", cause)));
  }
}
