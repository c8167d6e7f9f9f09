package dev.lull.controllers.fleet.sync;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import tools.jackson.databind.node.ObjectNode;

/** Takes the steps that the wanted objects of one pass need, one object at a time. */
final class ObjectApplier {
  private static final ObjectState BEING_REPLACED =
      ObjectState.failed(Reasons.NOT_AVAILABLE_YET, "The object that it replaces is being deleted");

  private final Cluster member;
  private final MemberCaches.View view;
  private final Work work;
  private final SyncPlanner planner;
  private final SyncCache cache;
  private final MemberWriter writer;
  private final BiPredicate<String, ObjectId> offered;
  private final WakeTime wake;
  private final Set<String> newNamespaces = new HashSet<>();

  ObjectApplier(
      Cluster member,
      MemberCaches.View view,
      Work work,
      SyncPlanner planner,
      SyncCache cache,
      MemberWriter writer,
      BiPredicate<String, ObjectId> offered,
      WakeTime wake) {
    this.member = member;
    this.view = view;
    this.work = work;
    this.planner = planner;
    this.cache = cache;
    this.writer = writer;
    this.offered = offered;
    this.wake = wake;
  }

  /** Asks for the watches that an item needs, so that they all sync at once. */
  void watch(Item item) {
    view.marked(item.id());
    if (item.hasReplicas()) {
      view.autoscalers(item.id());
    }
    if (isForeign(item)) {
      view.whole(item.id());
    }
  }

  private boolean isForeign(Item item) {
    return work.onlyReportsDiff()
        || cache.seen(item.id()).filter(last -> last.state().foreign()).isPresent();
  }

  private Instant now() {
    return member.clock().instant();
  }

  /**
   * Returns how the object stands afterwards; empty if a write lost a race.
   *
   * @param run see {@link HookPlan#runMark}
   * @param hold how it stands if it needs new content, when it must not get that yet
   */
  Optional<ObjectState> sync(Item item, String run, Optional<ObjectState> hold) {
    ObjectId id = item.id();
    boolean foreign = isForeign(item);
    Watch watch = foreign ? view.whole(id) : view.marked(id);
    for (Watch needed :
        item.hasReplicas() ? List.of(watch, view.autoscalers(id)) : List.of(watch)) {
      if (!needed.isCurrent()) {
        return Optional.of(ObjectState.failed(Reasons.CANNOT_WATCH, needed.trouble()));
      }
    }
    Key key = Key.of(id.namespace(), id.name());
    Optional<RawObject> cached = watch.cache().get(key);
    if (cached.isEmpty() && hold.isPresent()) {
      return hold;
    }
    if (cached.filter(live -> cache.isBeingReplaced(id, live)).isPresent()) {
      return Optional.of(BEING_REPLACED);
    }
    boolean autoscaled = item.hasReplicas() && view.isAutoscaled(id);
    Optional<SyncCache.Seen> last =
        cache
            .seen(id)
            .filter(seen -> seen.autoscaled() == autoscaled)
            .filter(seen -> cached.filter(live -> stillHolds(seen, live)).isPresent());
    if (last.isPresent()) {
      return Optional.of(last.get().state());
    }
    String version = cached.map(ObjectApplier::specVersion).orElse("absent");
    Optional<ObjectState> refusal =
        cache.pastRetries(id).flatMap(past -> past.standingRefusal(version, now(), wake));
    if (refusal.isPresent()) {
      return refusal;
    }
    SyncCache.Seen seen;
    try {
      boolean certain = cached.isPresent() || foreign || newNamespaces.contains(id.namespace());
      seen = apply(item, certain ? cached : member.getLive(id.type(), key), autoscaled, run, hold);
    } catch (ApiException e) {
      Optional<ObjectState> failure = cache.retries(id).failed(e, version, now(), wake);
      failure
          .map(state -> foreign ? state.withDiff(ObjectState.SAME) : state)
          .ifPresent(state -> cache.saw(new SyncCache.Seen(item, "", autoscaled, state)));
      return failure;
    }
    cache.saw(seen);
    if (seen.state().foreign()) {
      view.whole(id);
    }
    return Optional.of(seen.state());
  }

  private boolean stillHolds(SyncCache.Seen seen, RawObject live) {
    return seen.holdsFor(live)
        && seen.state().unsettledUntil().filter(end -> !now().isBefore(end)).isEmpty()
        && !(seen.state().foreign() && isOffered(seen.item().id(), live));
  }

  private boolean isOffered(ObjectId id, RawObject live) {
    return offered.test(MemberCaches.placementOf(live), id);
  }

  /** Changes with the object, though not with its status. */
  private static String specVersion(RawObject live) {
    return live.uid() + (live.generation() == 0 ? live.resourceVersion() : live.generation());
  }

  private SyncCache.Seen apply(
      Item item,
      Optional<RawObject> found,
      boolean autoscaled,
      String run,
      Optional<ObjectState> hold) {
    ObjectId id = item.id();
    DesiredObject wanted = planner.desired(item, autoscaled, run, now());
    Optional<ObjectNode> live = found.map(RawObject::tree);
    Step step =
        found.isEmpty()
            ? planner.forAbsent()
            : planner.forWanted(
                wanted,
                live.get(),
                isOffered(id, found.get()),
                intent -> member.isApplied(intent, found.get()));
    ObjectState state = step.state();
    String version = found.map(RawObject::resourceVersion).orElse("");
    if (step.action() != Step.Action.NONE) {
      if (hold.isPresent() && step.action() != Step.Action.REPAIR && !state.isApplied()) {
        return new SyncCache.Seen(item, "", autoscaled, hold.get());
      }
      if (writer.holdBack(() -> planned(id, step, wanted, live))) {
        return new SyncCache.Seen(item, version, autoscaled, state.because(Reasons.SUSPENDED));
      }
      boolean undone = isUndone(id, step.action());
      if (undone && !cache.retries(id).mayRepair(now(), wake)) {
        return new SyncCache.Seen(item, "", autoscaled, contested(state));
      }
      Optional<ObjectNode> result =
          found.isEmpty() ? Optional.of(create(id, wanted)) : change(step, wanted, found.get());
      if (result.isEmpty()) {
        return new SyncCache.Seen(item, "", autoscaled, BEING_REPLACED);
      }
      ObjectNode written = result.get();
      if (live.isEmpty() && Footprint.isNamespace(id)) {
        newNamespaces.add(id.name());
      }
      cache.pastRetries(id).ifPresent(RetryState::succeeded);
      if (undone) {
        cache.retries(id).repaired(now());
      }
      state = planner.afterWrite(wanted, written);
      version = written.at("/metadata/resourceVersion").asString();
    }
    if (cache.pastRetries(id).filter(past -> past.stillContested(now(), wake)).isPresent()) {
      ObjectState before = cache.seen(id).map(SyncCache.Seen::state).orElse(step.state());
      return new SyncCache.Seen(item, "", autoscaled, contested(before));
    }
    return new SyncCache.Seen(item, version, autoscaled, state);
  }

  private ObjectNode create(ObjectId id, DesiredObject wanted) {
    ObjectNode created = writer.create(wanted, cache.predecessor(id).map(RawObject::tree));
    cache.replaced(id);
    return created;
  }

  /** Returns what was written; empty if the object is to be replaced, and is not gone yet. */
  private Optional<ObjectNode> change(Step step, DesiredObject wanted, RawObject live) {
    if (step.replaces()) {
      return replace(step, wanted, live);
    }
    try {
      return Optional.of(writer.update(wanted, live.tree()));
    } catch (ApiException e) {
      Step next =
          planner
              .afterRefusal(step, wanted, live.tree(), e.code() == 422 ? e.fields() : List.of())
              .orElseThrow(() -> e);
      if (!next.replaces()) {
        throw new ApiException(
            e.code(), next.state().reason(), next.state().message(), List.of(), null);
      }
      return replace(next, wanted, live);
    }
  }

  private Optional<ObjectNode> replace(Step step, DesiredObject wanted, RawObject live) {
    ObjectId id = ObjectId.of(live.kind(), live.namespace(), live.name());
    writer.checkMayReplace(wanted, live.tree());
    cache.replacing(id, live);
    return writer.makeRoom(live, step.action() == Step.Action.REPLACE_ALONE)
        ? Optional.of(create(id, wanted))
        : Optional.empty();
  }

  /** Whether this very content was in place before, and someone has changed or deleted it. */
  private boolean isUndone(ObjectId id, Step.Action action) {
    return action == Step.Action.REPAIR
        || cache
            .seen(id)
            .map(SyncCache.Seen::state)
            .filter(last -> last.isApplied() || last.reason().equals(ObjectState.CONTESTED))
            .isPresent();
  }

  private static ObjectState contested(ObjectState state) {
    return state.reason().equals(ObjectState.CONTESTED)
        ? state
        : ObjectState.failed(ObjectState.CONTESTED, state.message() + ", again and again")
            .withDrift(state.drift());
  }

  private PlannedChange planned(
      ObjectId id, Step step, DesiredObject wanted, Optional<ObjectNode> live) {
    Step likely =
        live.filter(any -> !step.replaces())
            .flatMap(
                found -> planner.afterRefusal(step, wanted, found, wanted.foreseenRefusals(found)))
            .orElse(step);
    PlannedChange.Action action =
        switch (likely.action()) {
          case NONE -> PlannedChange.Action.Refuse;
          case REPLACE, REPLACE_ALONE -> PlannedChange.Action.Replace;
          case CREATE -> PlannedChange.Action.Create;
          case ADOPT -> PlannedChange.Action.Adopt;
          default -> PlannedChange.Action.Update;
        };
    return new PlannedChange(
        action,
        id,
        action == PlannedChange.Action.Refuse ? likely.state().message() : "",
        live.map(found -> writer.changes(wanted, found)).orElse(List.of()));
  }
}
