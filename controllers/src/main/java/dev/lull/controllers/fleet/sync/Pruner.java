package dev.lull.controllers.fleet.sync;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Deletes or releases the objects that a placement has on a member and no longer wants there. A
 * delete fails if the object has changed since it was planned.
 */
final class Pruner {
  private final Cluster member;
  private final Work work;
  private final OtherPlacements others;
  private final SyncPlanner planner;
  private final SyncCache cache;
  private final MemberWriter writer;
  private final CascadeCheck cascades;
  private final WakeTime wake;

  /** What stays for now, so that its Namespace and CRD must stay too. */
  private final List<ObjectId> staying = new ArrayList<>();

  private final Map<ObjectId, Key> offers = new TreeMap<>(ApplyOrder.APPLY);

  /** What has been deleted and is not gone yet. Later steps wait for it. */
  private final List<ObjectNode> finalizing = new ArrayList<>();

  private final Set<ObjectId> asked = new HashSet<>();
  private boolean blocked;
  private boolean awaitsOthers;
  private boolean raced;

  Pruner(
      Cluster member,
      Work work,
      OtherPlacements others,
      SyncPlanner planner,
      SyncCache cache,
      MemberWriter writer,
      CascadeCheck cascades,
      WakeTime wake) {
    this.member = member;
    this.work = work;
    this.others = others;
    this.planner = planner;
    this.cache = cache;
    this.writer = writer;
    this.cascades = cascades;
    this.wake = wake;
  }

  /** Whether an object stays for another placement's sake. No watch tells when that ends. */
  boolean awaitsOthers() {
    return awaitsOthers;
  }

  /** The objects that stay until another placement takes them over. */
  Map<ObjectId, Key> offers() {
    return offers;
  }

  /** Prunes step by step, and returns false if a write lost a race. */
  boolean run(List<RawObject> labelled, Unwritten unwritten, ReportBuilder report) {
    SortedMap<ApplyOrder.RemovalStep, SortedMap<ObjectId, RawObject>> unwanted = new TreeMap<>();
    for (RawObject object : labelled) {
      ObjectId id = ObjectId.of(object.kind(), object.namespace(), object.name());
      if (!work.wanted().has(id)) {
        unwanted
            .computeIfAbsent(
                ApplyOrder.removalStep(object.tree()), any -> new TreeMap<>(ApplyOrder.DELETE))
            .put(id, object);
      }
    }
    Unwritten.Holds holds =
        unwritten.against(unwanted.values().stream().flatMap(it -> it.keySet().stream()).toList());
    for (SortedMap<ObjectId, RawObject> objects : unwanted.values()) {
      boolean mayDelete = finalizing.isEmpty() && !blocked;
      objects.forEach((id, object) -> prune(id, object, mayDelete, holds.on(id), report));
    }
    others.asked(asked);
    return !raced;
  }

  private void prune(
      ObjectId id,
      RawObject object,
      boolean mayDelete,
      Optional<ObjectId> awaited,
      ReportBuilder report) {
    ObjectNode live = object.tree();
    Step step =
        planner.forUnwanted(
            live,
            Optional.of(staying).filter(any -> report.seesAll()),
            () -> claim(id, live),
            container -> others.dependOn(member.name(), container));
    if (awaited.isPresent() && step.deletes()) {
      staying.add(id);
      report.lingers();
      String message = "It stays until " + awaited.get() + " is applied";
      report.skipped(id, ObjectState.failed(Reasons.NOT_PRUNED_YET, message));
      writer.foresee(() -> new PlannedChange(PlannedChange.Action.Delete, id, message, List.of()));
      return;
    }
    if (step.action() == Step.Action.DELETE_IF_HARMLESS && mayDelete) {
      step = cascades.stepFor(live);
      blocked |= step.action() == Step.Action.WAIT;
    } else if (step.action() == Step.Action.RELEASE && !mayDelete && cascades.awaitsOwners()) {
      // That check takes a moment, and is no reason to change the order of the writes.
      step = Step.WAIT;
    }
    boolean delete = step.deletes();
    if (step.action() == Step.Action.WAIT) {
      keep(id, report);
    } else if (delete && !mayDelete) {
      keep(id, report);
      finalizing.forEach(other -> reportFinalizing(other, report));
      finalizing.clear();
      blocked = true;
    } else if (step.action() != Step.Action.NONE && !take(step, id, object, report)) {
      staying.add(id);
      blocked |= delete && !work.suspended();
    } else if ((delete || object.terminating()) && mayDelete && planner.holdsLaterDeletes(live)) {
      finalizing.add(live);
    }
  }

  private void reportFinalizing(ObjectNode live, ReportBuilder report) {
    ObjectState state = planner.finalizing(live);
    state.unsettledUntil().ifPresent(wake::at);
    report.stuck(ObjectId.of(live), state);
  }

  private OtherPlacements.Claim claim(ObjectId id, ObjectNode live) {
    asked.add(id);
    OtherPlacements.Claim claim = others.claim(member.name(), live);
    awaitsOthers |=
        claim instanceof OtherPlacements.Claim.Unknown || claim instanceof OtherPlacements.Claim.By;
    // What comes later in the order of removal must not overtake it.
    blocked |= claim instanceof OtherPlacements.Claim.Asked;
    if (claim instanceof OtherPlacements.Claim.By by) {
      offers.put(id, by.placement());
    }
    return claim;
  }

  private void keep(ObjectId id, ReportBuilder report) {
    staying.add(id);
    report.lingers();
    Key taker = offers.get(id);
    if (taker == null) {
      return;
    }
    String message =
        "It stays until "
            + StateSecrets.describe(taker)
            + " takes it over, or is known not to want it";
    ObjectState state = ObjectState.failed(Reasons.HANDING_OVER, message);
    // While placing, it is no problem: two rollouts that wait for each other would never end.
    if (work.goal() == Work.Goal.PLACE) {
      report.skipped(id, state);
    } else {
      report.stuck(id, state);
    }
  }

  /** Returns whether the step was taken. */
  private boolean take(Step step, ObjectId id, RawObject object, ReportBuilder report) {
    boolean delete = step.action() == Step.Action.DELETE;
    PlannedChange.Action action =
        delete ? PlannedChange.Action.Delete : PlannedChange.Action.Release;
    if (writer.holdBack(() -> PlannedChange.of(action, id))) {
      report.stuck(id, ObjectState.failed(Reasons.SUSPENDED, "It is to be removed"));
      if (delete) {
        cascades.countAsDeleted(object);
      }
      return false;
    }
    String version = object.resourceVersion();
    Optional<ObjectState> failure =
        cache
            .pastRetries(id)
            .flatMap(past -> past.standingRefusal(version, member.clock().instant(), wake));
    if (failure.isEmpty()) {
      try {
        if (delete) {
          writer.delete(object);
        } else {
          writer.release(object);
        }
        if (step.state().reason().equals(Reasons.RELEASED)) {
          cache.released().put(id, step.state());
        }
        return true;
      } catch (ApiException e) {
        failure = cache.retries(id).failed(e, version, member.clock().instant(), wake);
      }
    }
    raced |= failure.isEmpty();
    failure.ifPresent(state -> report.stuck(id, state));
    return false;
  }
}
