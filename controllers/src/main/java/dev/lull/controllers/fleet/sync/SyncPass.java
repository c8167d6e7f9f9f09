package dev.lull.controllers.fleet.sync;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberReport.NoAccess;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Brings one placement in line on one member, once. */
final class SyncPass {
  private static final ObjectState PROVIDED =
      ObjectState.failed("Provided", "The member joined with this namespace, which stays as it is");

  private final MemberCaches member;
  private final FleetSettings settings;
  private final Owner owner;
  private final Work work;
  private final SyncCache cache;
  private final MemberWriter writer;
  private final MemberCaches.View view;
  private final SyncPlanner planner;
  private final ObjectApplier applier;
  private final CascadeCheck cascades;
  private final Pruner pruner;
  private final ReportBuilder report;
  private final Instant now;
  private final WakeTime wake = new WakeTime();

  /**
   * Prepares a pass for the work that the order has for this member.
   *
   * @param offered whether another placement gives up this object, with this mark, to this one
   */
  SyncPass(
      MemberCaches member,
      FleetSettings settings,
      Owner owner,
      WorkOrder order,
      SyncCache cache,
      MemberWriter writer,
      BiPredicate<String, ObjectId> offered) {
    String name = member.cluster().name();
    this.member = member;
    this.settings = settings;
    this.owner = owner.with(order.markKey());
    this.work = requireNonNull(order.members().get(name));
    this.cache = cache;
    this.writer = writer;
    now = member.cluster().clock().instant();
    view = member.view(owner);
    planner = new SyncPlanner(this.owner, work, settings.exclusions(), now);
    report = new ReportBuilder(work);
    applier =
        new ObjectApplier(member.cluster(), view, work, planner, cache, writer, offered, wake);
    cascades = new CascadeCheck(member.cluster(), view, work, cache, wake);
    pruner =
        new Pruner(member.cluster(), work, order.others(), planner, cache, writer, cascades, wake);
    cache.prepare(work);
  }

  /** What came of a pass. */
  sealed interface Result {
    /** A cache is still syncing. */
    record Syncing() implements Result {}

    /** A write lost a race, and should be made again. */
    record Raced() implements Result {}

    /**
     * It ran to its end.
     *
     * @param offers the unwanted objects that are kept for other placements to take over
     */
    record Done(MemberReport report, Map<ObjectId, Key> offers) implements Result {}
  }

  /** When time alone will let another pass do more. */
  WakeTime wake() {
    return wake;
  }

  Result run() {
    if (planner.hasNothingToDo()) {
      return finish();
    }
    if (work.goal() == Work.Goal.PLACE && !owner.confinedTo().isEmpty()) {
      if (member.namespaces().filter(this::isAwaited).isPresent()) {
        return new Result.Syncing();
      }
      if (!member.hasPlaced(owner.confinedTo())) {
        return noAccess(
            NoAccess.Cause.NAMESPACE_NOT_PLACED,
            member.scope().isLimited()
                ? StatusText.abbreviate(member.scope().describe())
                : "No ClusterResourcePlacement has placed the namespace " + owner.confinedTo());
      }
      if (!work.admitted()) {
        return noAccess(NoAccess.Cause.NOT_ADMITTED, "");
      }
    }
    ApiCatalog apis = member.cluster().apis();
    if (apis.groupVersions().isEmpty()) {
      return noAccess(
          NoAccess.Cause.DISCOVERY_FAILED, apis.failure().orElse("The member serves nothing"));
    }
    ServedKinds served =
        new ServedKinds(
            apis,
            work.wanted(),
            work.kinds().orElseGet(() -> ServedKinds.placeable(apis, settings)));
    work.wanted().objects().stream()
        .filter(item -> obstacle(served, item).isEmpty())
        .forEach(applier::watch);
    Set<Kind> kinds = served.watchable(owner, member.scope(), report);
    Set<Kind> searched =
        work.searches() ? served.others(owner, member.scope(), settings) : Set.of();
    Sets.union(kinds, searched).forEach(view::marked);
    return view.asked().filter(this::isAwaited).count() > 0
        ? new Result.Syncing()
        : sync(served, kinds, searched);
  }

  private Result sync(ServedKinds served, Set<Kind> kinds, Set<Kind> searched) {
    List<Kind> readable = new ArrayList<>();
    for (Kind kind : kinds) {
      view.marked(kind).stream()
          .filter(watch -> !watch.isCurrent())
          .findFirst()
          .ifPresentOrElse(
              behind -> report.unreadable(kind, behind.trouble()), () -> readable.add(kind));
    }
    // Hardly any of these was ever placed, so one that is broken must not stop a rollout or
    // removal.
    for (Kind kind : searched) {
      if (view.marked(kind).stream().allMatch(Watch::isCurrent)) {
        readable.add(kind);
      } else if (work.goal() == Work.Goal.PLACE) {
        report.lingers();
      }
    }
    Optional<MemberReport.Obstacle> obstacle =
        planner.obstacle(
            labelled(readable).stream()
                .filter(object -> !cache.isUnchanged(object))
                .map(RawObject::tree));
    if (obstacle.isPresent()) {
      report.obstructed(obstacle.get());
      return observe(readable);
    }
    boolean raced = false;
    // While a kind cannot be read, an upgrade may look like an install.
    if (!report.seesAll() && work.wanted().objects().stream().anyMatch(HookPlan::runs)) {
      ObjectState held =
          ObjectState.failed(Reasons.CANNOT_WATCH, "Its hooks wait until every kind can be read");
      work.wanted().objects().forEach(item -> note(item.id(), item.digest(), held));
      return finish();
    }
    HookPlan hooks =
        cache.hooks(
            () ->
                new HookPlan(
                    owner,
                    work,
                    Stream.concat(labelled(readable).stream(), toAdopt(served, readable))
                        .map(RawObject::tree)));
    HookPlan.Gate gate = hooks.newGate();
    Unwritten unwritten = new Unwritten();
    for (Item item : hooks.order()) {
      Optional<String> skipped = hooks.skipReason(item);
      if (skipped.isPresent()) {
        report.skipped(item.id(), ObjectState.failed("HookNotDue", skipped.get()));
        continue;
      }
      if (member.scope().provides(item.id())) {
        report.skipped(item.id(), PROVIDED);
        continue;
      }
      if (served.awaitsDefinition(item.id()) && !member.scope().isLimited()) {
        writer.foresee(() -> PlannedChange.of(PlannedChange.Action.Create, item.id()));
      }
      Optional<ObjectState> state =
          obstacle(served, item)
              .or(() -> applier.sync(item, hooks.runMark(item), gate.before(item)));
      gate.after(item, state);
      state.ifPresent(found -> note(item.id(), item.digest(), found));
      raced |= state.isEmpty();
      // Hooks have their gate, and a dry run takes the writes that it holds back to succeed.
      if (item.hook().isEmpty()
          && !(work.suspended() && state.filter(ObjectState::onlyWaits).isPresent())) {
        unwritten.note(item.id(), state, () -> mayHave(item.id(), kinds, readable));
      }
    }
    if (gate.holdsPruning()) {
      report.lingers();
    } else {
      raced |= !pruner.run(labelled(readable), unwritten, report);
    }
    cache.released().forEach(report::skipped);
    cache.observations().report(work, id -> own(id, readable), report);
    if (pruner.awaitsOthers()) {
      wake.at(
          now.plus(
              pruner.offers().isEmpty()
                  ? settings.intervals().burstGap()
                  : settings.intervals().retry()));
    }
    // A dry run has only the one report, so that must have the answer.
    if (work.suspended() && cascades.isUndecided()) {
      return new Result.Syncing();
    }
    return raced ? new Result.Raced() : finish();
  }

  /** The wanted objects that others have put there, if hooks depend on them. Each costs a read. */
  private Stream<RawObject> toAdopt(ServedKinds served, List<Kind> readable) {
    List<Item> wanted = work.wanted().objects();
    if (work.onlyReportsDiff() || wanted.stream().noneMatch(HookPlan::runs)) {
      return Stream.empty();
    }
    return wanted.stream()
        .filter(item -> item.hook().isEmpty() && obstacle(served, item).isEmpty())
        .map(Item::id)
        .filter(
            id ->
                !Footprint.isContainer(id)
                    && readable.contains(id.type())
                    && own(id, readable).isEmpty())
        .flatMap(
            id -> member.cluster().getLive(id.type(), Key.of(id.namespace(), id.name())).stream());
  }

  private Optional<RawObject> own(ObjectId id, List<Kind> readable) {
    return Optional.of(id.type())
        .filter(kind -> readable.contains(kind) && member.scope().covers(id.namespace()))
        .flatMap(kind -> view.marked(id).cache().get(Key.of(id.namespace(), id.name())))
        .filter(live -> MemberCaches.placementOf(live).equals(owner.id()));
  }

  private boolean mayHave(ObjectId id, Set<Kind> watched, List<Kind> readable) {
    return readable.contains(id.type())
        ? own(id, readable).isPresent()
        : watched.contains(id.type());
  }

  private List<RawObject> labelled(List<Kind> kinds) {
    return kinds.stream().flatMap(kind -> view.labelled(kind).stream()).toList();
  }

  /** Nothing is written, but what is there still counts, so a rollout keeps to its budget. */
  private Result observe(List<Kind> kinds) {
    for (RawObject object : labelled(kinds)) {
      ObjectNode live = object.tree();
      Marks.on(live)
          .ifPresent(marks -> note(ObjectId.of(live), marks.content(), planner.working(live)));
    }
    return finish();
  }

  private void note(ObjectId id, String digest, ObjectState state) {
    state.unsettledUntil().ifPresent(wake::at);
    report.wanted(id, digest, state);
  }

  private Result noAccess(NoAccess.Cause cause, String message) {
    report.obstructed(cache.noAccess(cause, message, now));
    view.releaseTheRest();
    return new Result.Done(report.build(), Map.of());
  }

  private Result finish() {
    cache.hadAccess();
    view.releaseTheRest();
    return new Result.Done(report.build(), pruner.offers());
  }

  private boolean isAwaited(Watch watch) {
    Optional<Instant> until = watch.awaitedUntil(settings.intervals().connectDeadline());
    until.ifPresent(wake::at);
    return until.isPresent();
  }

  private Optional<ObjectState> outOfScope(ObjectId id) {
    return member.scope().refusal(id).map(why -> ObjectState.failed(ObjectState.OUT_OF_SCOPE, why));
  }

  /** Why an item cannot even be tried. */
  private Optional<ObjectState> obstacle(ServedKinds served, Item item) {
    return planner
        .denial(item)
        .or(() -> outOfScope(item.id()))
        .or(() -> served.obstacle(item.id()))
        .or(
            () ->
                Optional.ofNullable(work.wanted().failures().get(item.id()))
                    .map(cause -> ObjectState.failed("OverrideFailed", cause)));
  }
}
