package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Baseline;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.WakeTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The one function that decides what each member of a placement is to hold.
 *
 * <p>Its result depends on its inputs alone. An instance only remembers the last schedule, since
 * each member's report causes a decision; so keep one for each placement, and for one thread.
 */
public final class Decider {
  private final FleetSettings.Limits limits;
  private final Scheduling scheduling = new Scheduling();

  /** Decides for placements that may be this large. */
  public Decider(FleetSettings.Limits limits) {
    this.limits = limits;
  }

  /** The next record, the members' work under it, and when to decide again. */
  public RolloutDecision decide(Inputs in) {
    List<MemberState> reported = in.states(in.record());
    WakeTime wake = new WakeTime();
    Scheduling.Result picks = scheduling.schedule(in, reported, wake);
    if (in.proposal().isEmpty()) {
      return new RolloutDecision(
          in.record(),
          false,
          reported,
          Set.of(),
          picks.schedule(),
          List.of(),
          new Intake.Syncing(),
          List.of(),
          Optional.empty(),
          Map.of(),
          Map.of(),
          Optional.empty());
    }
    Proposal proposal = in.proposal().get();
    Revisions.Result revisions = Revisions.accept(in, picks.record(), proposal, limits);
    PlacementRecord accepted = Recovery.resumed(in, revisions.record());
    Optional<Hold> stopped = Recovery.hold(in, accepted);

    List<MemberState> states = new Trials(in, accepted, reported).settle(wake);
    PlacementRecord settled = accepted.with(assignments(states));

    UnknownContent.Result unknown = UnknownContent.resolve(in, settled, states);
    PlacementRecord next = unknown.record();
    Optional<Blocker> blocker = Optional.empty();
    Optional<Hold> unproved = Optional.empty();
    if (!unknown.blocks() && stopped.isEmpty()) {
      DroppedTrials.Result dropped =
          new DroppedTrials(in, turn(in, next, states, wake), states).resolve();
      unproved = dropped.hold();
      Wave wave = new Wave(in, dropped.turn(), picks.schedule(), states, wake);
      next = wave.run(/* adding= */ !(revisions.intake() instanceof Intake.Pending));
      blocker = wave.blocker();
      if (next.release().deadline() != null) {
        next = ProgressDeadline.check(in, next, in.states(next), blocker, wake);
      }
    }
    boolean mustStore =
        !next.equals(settled)
            || !next.members().keySet().equals(in.record().members().keySet())
            || differsInSubstance(in.record(), accepted);
    // Nothing is pruned while the stored record, which is not replaced, may still name it.
    PlacementRecord pruned = next.prunedTo(in.spec().revisionHistoryLimit());
    mustStore |= !pruned.equals(next);

    List<Hold> holds = new ArrayList<>();
    unknown.hold().ifPresent(holds::add);
    if (revisions.intake() instanceof Intake.Held held) {
      holds.add(held.hold());
    }
    proposal.hold().ifPresent(holds::add);
    picks.hold().ifPresent(holds::add);
    // An edit that is on its way may end these holds, so they must not fail a wait for that edit.
    if (!(revisions.intake() instanceof Intake.Pending)) {
      stopped.ifPresent(hold -> holds.add(0, hold));
      unproved.ifPresent(holds::add);
    }
    List<MemberState> members = pruned.equals(in.record()) ? reported : in.states(pruned);
    return new RolloutDecision(
        pruned,
        mustStore,
        members,
        outdated(in, pruned),
        picks.schedule(),
        pruned.picks().members().stream().map(in::candidate).toList(),
        revisions.intake(),
        holds,
        blocker,
        runs(in, pruned),
        picks.evictions(),
        wake.time());
  }

  /** What the placement's strategy allows, unless the rollout is paused or has failed. */
  private static Turn turn(
      Inputs in, PlacementRecord record, List<MemberState> states, WakeTime wake) {
    Turn turn = RolloutStrategy.of(in, record).next(in, record, states, wake);
    turn = turn.with(ProgressDeadline.begin(in, turn.record(), record.progress().target()));
    if (turn.record().release().hasFailed()) {
      return turn.closedBy(new Blocker.DeadlineExceeded());
    }
    return in.spec().paused() && !turn.restores() ? turn.closedBy(new Blocker.Paused()) : turn;
  }

  private static Map<String, RunState> runs(Inputs in, PlacementRecord record) {
    return in.controls().runs().stream()
        .filter(run -> !run.isOver())
        .collect(
            Collectors.toMap(
                run -> run.metadata().name(), run -> UpdateRuns.stateOf(in, record, run)));
  }

  private static Map<String, Assignment> assignments(List<MemberState> states) {
    return states.stream().collect(Collectors.toMap(MemberState::name, MemberState::assignment));
  }

  /** Which selectors and terms find nothing is seen again after a restart, so it costs no write. */
  private static boolean differsInSubstance(PlacementRecord before, PlacementRecord after) {
    Baseline was = before.baseline();
    Baseline is = after.baseline();
    return !before.picks().equals(after.picks())
        || before.newestNumber() != after.newestNumber()
        || !before.release().equals(after.release())
        || !before.distribution().equals(after.distribution())
        || !(was.selectors().isEmpty() || was.selectors().equals(is.selectors()))
        || !(was.containers().isEmpty() || was.containers().equals(is.containers()));
  }

  private static Set<String> outdated(Inputs in, PlacementRecord record) {
    Optional<Target> newest = Target.of(in, record, record.newestNumber());
    Set<String> outdated = new TreeSet<>();
    for (String name : record.picks().members()) {
      Assignment held = record.members().get(name);
      if (held == null
          || held.isLeaving()
          || newest.filter(it -> it.isHeld(name, held)).isEmpty()) {
        outdated.add(name);
      }
    }
    return outdated;
  }
}
