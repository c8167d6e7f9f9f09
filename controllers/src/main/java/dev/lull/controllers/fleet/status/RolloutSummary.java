package dev.lull.controllers.fleet.status;

import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.Trial;
import dev.lull.controllers.fleet.rollout.Blocker;
import dev.lull.controllers.fleet.rollout.Intake;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.rollout.Undos;
import dev.lull.controllers.fleet.schedule.StageMembers;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code status.rollout} and {@code status.history}. */
final class RolloutSummary {
  private static final int MOST_LISTED = 20;

  private RolloutSummary() {}

  static List<RolloutStatus.Entry> history(PlacementRecord record) {
    List<Revision> all = record.revisions();
    return all.subList(Math.max(0, all.size() - RolloutStatus.LONGEST_HISTORY), all.size()).stream()
        .map(
            it ->
                new RolloutStatus.Entry(
                    it.number(), seconds(it.created()), it.copyOf(), it.released()))
        .toList();
  }

  static @Nullable Instant seconds(@Nullable Instant time) {
    return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS);
  }

  /**
   * Where the release stands.
   *
   * @param ready the members whose entries say that all is applied and available
   */
  static RolloutStatus of(
      Placement placement, RolloutDecision decision, Proposal hub, Set<String> ready) {
    PlacementRecord record = decision.record();
    Release.Undo undo = record.release().undo();
    StagedRun run = record.release().run();
    RolloutStatus.Phase phase = phase(placement, decision, ready);
    long previous = Undos.previous(decision, hub.unreadable().isEmpty());
    String command =
        switch (phase) {
          case Held -> Explanations.confirmCommand(placement, decision.holds().get(0));
          case AwaitingApproval -> Explanations.command(placement, "approve");
          case Paused ->
              placement.spec().suspend() ? "" : Explanations.command(placement, "resume");
          case Failed ->
              record.release().hasFailed() && previous != 0
                  ? Explanations.command(placement, "undo")
                  : "";
          case Progressing, Waiting, AwaitingRun, Complete -> "";
        };
    return new RolloutStatus(
        phase,
        record.progress().target(),
        previous,
        decision.intake() instanceof Intake.Pending,
        command,
        undo == null ? null : new RolloutStatus.Undone(undo.undone(), undo.automatic()),
        run == null ? "" : run.name(),
        run == null ? List.of() : stages(placement, decision, run, ready));
  }

  private static RolloutStatus.Phase phase(
      Placement placement, RolloutDecision decision, Set<String> ready) {
    Blocker blocker = decision.blocker().orElse(null);
    if (!decision.holds().isEmpty()) {
      return RolloutStatus.Phase.Held;
    }
    if (decision.record().release().hasFailed()
        || blocker instanceof Blocker.NoSuchStrategy
        || blocker instanceof Blocker.Unstaged) {
      return RolloutStatus.Phase.Failed;
    }
    if (blocker instanceof Blocker.Unapproved) {
      return RolloutStatus.Phase.AwaitingApproval;
    }
    if (blocker instanceof Blocker.TimedWait) {
      return RolloutStatus.Phase.Waiting;
    }
    boolean assigned = decision.outdated().isEmpty() && decision.intake() instanceof Intake.Current;
    if (blocker instanceof Blocker.Paused
        || blocker instanceof Blocker.Stopped
        || (placement.spec().suspend() && !assigned)) {
      return RolloutStatus.Phase.Paused;
    }
    if (assigned && ready.containsAll(decision.record().picks().members())) {
      return RolloutStatus.Phase.Complete;
    }
    return blocker instanceof Blocker.NoRun && !assigned
        ? RolloutStatus.Phase.AwaitingRun
        : RolloutStatus.Phase.Progressing;
  }

  private static List<RolloutStatus.StageSummary> stages(
      Placement placement, RolloutDecision decision, StagedRun run, Set<String> ready) {
    List<List<String>> byStage = membersByStage(decision, run.stages());
    Set<String> proved = proved(decision, run, ready);
    List<RolloutStatus.StageSummary> summaries = new ArrayList<>();
    for (int index = 0; index < byStage.size(); index++) {
      List<String> members = byStage.get(index);
      boolean current = index == run.position() && run.outcome() == null;
      summaries.add(
          new RolloutStatus.StageSummary(
              run.stages().get(index).name(),
              phase(run, index),
              members.stream().limit(MOST_LISTED).toList(),
              members.size(),
              (int) members.stream().filter(proved::contains).count(),
              current && !run.stage().waitTime().isZero()
                  ? seconds(run.waitEnd().orElse(null))
                  : null,
              run.awaited()
                  .filter(any -> current)
                  .map(it -> run.requestName(placement.metadata().name(), it))
                  .orElse("")));
    }
    return summaries;
  }

  static List<List<String>> membersByStage(RolloutDecision decision, List<UpdateStage> stages) {
    return StageMembers.of(stages, decision.picked()).byStage();
  }

  /** A member with an older failure is never ready, so its trial speaks for it while it has one. */
  static Set<String> proved(RolloutDecision decision, StagedRun run, Set<String> ready) {
    Set<String> proved = new HashSet<>();
    decision
        .record()
        .members()
        .forEach(
            (name, held) -> {
              Trial trial = held.trial();
              boolean passed = trial != null && trial.passed();
              if (held.revision() == run.revision()
                  && (passed || ready.contains(name) || run.isThrough())) {
                proved.add(name);
              }
            });
    return proved;
  }

  private static RolloutStatus.StagePhase phase(StagedRun run, int index) {
    if (index > run.position()) {
      return RolloutStatus.StagePhase.Pending;
    }
    StagedRun.Passage passage = run.passed().get(index);
    if (passage.ended() != null) {
      return RolloutStatus.StagePhase.Complete;
    }
    if (run.awaited().isPresent()) {
      return RolloutStatus.StagePhase.AwaitingApproval;
    }
    if (passage.started() == null) {
      return RolloutStatus.StagePhase.Pending;
    }
    return passage.updated() == null
        ? RolloutStatus.StagePhase.Updating
        : RolloutStatus.StagePhase.Waiting;
  }
}
