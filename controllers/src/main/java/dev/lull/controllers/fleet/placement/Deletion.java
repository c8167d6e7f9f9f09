package dev.lull.controllers.fleet.placement;

import dev.lull.Context;
import dev.lull.Outcome;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.rollout.MemberStates;
import dev.lull.controllers.fleet.status.StatusComposer;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Clears the members of a placement that is being deleted, all at once, or watches over what it
 * left.
 */
final class Deletion {
  static final PlacementSpec NO_SPEC = Json.MAPPER.treeToValue(Json.object(), PlacementSpec.class);

  private final HubCaches hub;
  private final Key key;
  private final PlacementState state;
  private final Map<String, Member> members;
  private final Reports reports;

  Deletion(HubCaches hub, Key key, PlacementState state) {
    this.hub = hub;
    this.key = key;
    this.state = state;
    this.members = hub.members().byName();
    this.reports = hub.dispatcher().reports(key);
    hub.detector().forget(key);
    hub.handout().forget(key);
    hub.mirror().forget(key);
  }

  /** Done only when every member is cleared, since that lets the finalizer go. */
  Outcome clear(Context<RawObject> context, Placement placement) throws DamagedStateException {
    RawObject object = context.object();
    PlacementSpec spec = placement.spec();
    WakeTime wake = new WakeTime();
    Work.Goal goal = state.ending.goal(context.cluster(), object, spec, wake);
    List<MemberState> states =
        recorded(spec, goal)
            .orElseGet(
                () ->
                    state.clearedUid.equals(object.uid())
                        ? List.of()
                        : MemberStates.searching(placement, goal, members, reports));
    List<MemberState> left = publish(states, hub.isUnchanged(object));
    if (left.isEmpty()) {
      state.clearedUid = object.uid();
      return Outcome.done();
    }
    Instant now = context.cluster().clock().instant();
    wake.at(now.plus(Duration.ofHours(1)));
    new StatusComposer(placement, left, now)
        .deleting()
        .ifPresent(status -> state.status.offer(context, placement.status(), status, wake));
    return wake.outcome(now);
  }

  /**
   * A placement whose finalizer was taken off has left objects behind. They are never deleted. Its
   * record stays while they do, so that they are watched and reported.
   *
   * @return whether the record stays
   */
  boolean observe(Instant now, WakeTime wake) throws DamagedStateException {
    List<MemberState> states = recorded(NO_SPEC, Work.Goal.OBSERVE).orElse(List.of());
    Optional<Instant> awaitedUntil =
        state.hasSeenPlacement()
            ? Optional.empty()
            : state
                .store
                .lastCreated()
                .map(it -> it.plus(StateSecrets.RESTORE_GRACE))
                .filter(now::isBefore);
    if (awaitedUntil.isEmpty()) {
      return !publish(states, () -> true).isEmpty();
    }
    wake.at(awaitedUntil.get());
    hub.handout().publish(key, state.store, states, () -> true);
    return true;
  }

  private Optional<List<MemberState>> recorded(PlacementSpec spec, Work.Goal goal)
      throws DamagedStateException {
    return state
        .store
        .read(spec, members)
        .map(record -> MemberStates.of(spec, goal, record, state.store.chunks(), members, reports));
  }

  /** Returns the members that still have objects. If none has, the stored state is deleted. */
  private List<MemberState> publish(List<MemberState> states, BooleanSupplier specIsCurrent) {
    List<MemberState> left = states.stream().filter(each -> !each.isCleared()).toList();
    hub.handout().publish(key, state.store, left.isEmpty() ? left : states, specIsCurrent);
    if (left.isEmpty()) {
      state.store.purge();
    }
    return left;
  }
}
