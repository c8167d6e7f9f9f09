package dev.lull.controllers.fleet.placement;

import dev.lull.Context;
import dev.lull.Outcome;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Controls;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.rollout.Inputs;
import dev.lull.controllers.fleet.rollout.Recovery;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.status.Explanations;
import dev.lull.controllers.fleet.status.StatusComposer;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.model.Condition;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One reconcile of a placement that is not being deleted: read, decide, store, hand out. */
final class Reconciliation {
  private final HubCaches hub;
  private final Context<RawObject> context;
  private final PlacementState state;
  private final Store store;
  private final Placement placement;
  private final WakeTime wake = new WakeTime();

  Reconciliation(
      HubCaches hub, Context<RawObject> context, PlacementState state, Placement placement) {
    this.hub = hub;
    this.context = context;
    this.state = state;
    this.store = state.store;
    this.placement = placement;
  }

  Outcome run() throws DamagedStateException {
    Map<String, Member> members = hub.members().byName();
    Optional<PlacementRecord> stored = store.read(placement.spec(), members);
    PlacementRecord before = stored.orElseGet(() -> Recovery.fromStatus(placement, now()));
    Optional<Hold> incomplete =
        store.isRestoredFor(placement)
            ? Recovery.awaitMembers(placement, before, members.keySet())
            : Optional.empty();
    if (incomplete.isPresent()) {
      return halt(Explanations.held(placement, incomplete.get()));
    }
    Optional<Proposal> proposal = hub.detector().propose(placement, before, store.chunks(), wake);
    proposal.ifPresent(found -> store.chunks().remember(found.content()));

    Reports reports = new RepeatableReports(hub.dispatcher().reports(context.key()));
    Controls controls =
        hub.controls().of(context.key(), placement.spec().strategy().stagedUpdateStrategyName());
    RolloutDecision decision =
        state.decider.decide(
            new Inputs(
                placement, before, proposal, store.chunks(), members, reports, controls, now()));
    decision.wakeAt().ifPresent(wake::at);

    PlacementRecord next = decision.record();
    boolean storing =
        decision.mustStore()
            || store.lacksMarkKey()
            // From then on, a member that is missing has left.
            || (store.isForAnother(placement) && proposal.isPresent())
            || (stored.isEmpty() && !next.members().isEmpty());
    if (storing) {
      if (next.newestNumber() != before.newestNumber()
          && next.ofHub().orElseThrow().number() > before.newestNumber()) {
        store.chunks().save(proposal.orElseThrow().content());
      }
      store.follows(context.object());
      store.write(next);
      if (stored.isEmpty() && placement.status().revision() > 0) {
        context.warning("RecordLost", "The stored record was missing, and is rebuilt from status");
      }
    } else {
      store.keep(next);
    }
    boolean recorded = stored.isPresent() || storing;
    hub.handout()
        .publish(
            context.key(),
            store,
            recorded ? decision.members() : List.of(),
            hub.isUnchanged(context.object()));

    // While the hub's caches sync, the stored status stands.
    if (proposal.isPresent()) {
      hub.handout()
          .note(
              context.object(),
              placement,
              proposal.get().content(),
              next.picks().members(),
              members);
      announce(before, decision);
      Optional<String> damage = repairRevisions(next);
      PlacementStatus status =
          new StatusComposer(placement, decision.members(), now())
              .placing(decision, proposal.get(), damage)
              .orElse(placement.status());
      boolean written = state.status.offer(context, placement.status(), status, wake);
      new ControlWriter(context.cluster(), hub.controls(), context.key(), controls, wake)
          .write(context.object(), decision, status, written);
      store.prune(next.digestsInUse());
      hub.mirror()
          .sync(context, placement, decision, proposal.get().content(), store.chunks(), wake);
    }
    return wake.outcome(now());
  }

  /** Stops all work for the placement, and says why. */
  Outcome halt(Condition applied) {
    hub.handout().withdraw(context.key());
    PlacementStatus halted = new StatusComposer(placement, List.of(), now()).halted(applied);
    state.status.offer(context, placement.status(), halted, wake);
    return wake.outcome(now());
  }

  /** Stamps on member objects have milliseconds, so assignments have no finer times. */
  private Instant now() {
    return context.cluster().clock().instant().truncatedTo(ChronoUnit.MILLIS);
  }

  /** Stores again what is damaged and known, and returns why an assigned revision is lost. */
  private Optional<String> repairRevisions(PlacementRecord record) {
    Set<Long> assigned =
        record.members().values().stream().map(Assignment::revision).collect(Collectors.toSet());
    Optional<String> lost = Optional.empty();
    for (Revision revision : record.inUse()) {
      store
          .chunks()
          .repair(revision)
          .ifPresent(
              damage -> context.warning("RevisionRepaired", damage + "; it is stored again"));
      if (lost.isEmpty() && assigned.contains(revision.number())) {
        lost = store.chunks().damage(revision);
      }
    }
    return lost;
  }

  private void announce(PlacementRecord before, RolloutDecision decision) {
    if (!before.picks().members().equals(decision.record().picks().members())) {
      context.event("Scheduled", decision.schedule().condition().message());
    }
  }
}
