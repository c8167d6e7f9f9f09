package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.api.UpdateStrategy;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.schedule.StageMembers;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Says what becomes of the update runs that name a placement. */
public final class UpdateRuns {
  static final Comparator<UpdateRun> BY_AGE =
      Comparator.comparing(UpdateRuns::created).thenComparing(run -> run.metadata().name());

  /** A run that cannot start ends after this, so that it does not spring to life days later. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private UpdateRuns() {}

  /** Refuses a run, for a cause that completes the sentence "It cannot start, since". */
  public static RunState.Refused refuse(UpdateRun run, String cause) {
    return new RunState.Refused(cause, created(run).plus(PATIENCE));
  }

  private static Instant created(UpdateRun run) {
    return requireNonNullElse(run.metadata().creationTimestamp(), Instant.EPOCH);
  }

  static boolean hasStarted(PlacementRecord record, UpdateRun run) {
    StagedRun current = record.release().run();
    String uid = run.metadata().uid();
    return run.status().condition("Progressing").isPresent()
        || (current != null && (current.id().equals(uid) || current.displaced().contains(uid)));
  }

  static RunState stateOf(Inputs in, PlacementRecord record, UpdateRun run) {
    StagedRun current = record.release().run();
    if (current != null && current.id().equals(run.metadata().uid())) {
      return new RunState.Started(current);
    }
    if (hasStarted(record, run)) {
      return new RunState.Abandoned();
    }
    if (in.spec().strategy().type() != Strategy.Type.External) {
      return refuse(run, "the placement's strategy.type is not External");
    }
    UpdateStrategy.Spec snapshot = run.status().stagedUpdateStrategySnapshot();
    String strategy = run.spec().stagedRolloutStrategyName();
    List<UpdateStage> stages =
        snapshot != null ? snapshot.stages() : in.controls().strategies().get(strategy);
    if (stages == null) {
      return refuse(run, "no staged update strategy is named " + strategy);
    }
    Long index =
        Longs.tryParse(
            snapshot != null
                ? run.status().resourceSnapshotIndexUsed()
                : run.spec().resourceSnapshotIndex());
    long latest = record.ofHub().map(Revision::number).orElse(0L);
    if ((index == null || index >= latest) && in.proposal().filter(Proposal::settled).isEmpty()) {
      return new RunState.Pending();
    }
    long revision = index == null ? latest : index + 1;
    if (index == null && !isHubContent(in, record)) {
      return refuse(run, "what the hub holds is no revision yet; the placement's status says why");
    }
    if (Target.of(in, record, revision).isEmpty()) {
      return refuse(
          run,
          "no revision %s, which is index %s, is stored; the latest is %s"
              .formatted(revision, revision - 1, latest));
    }
    if (snapshot == null && isUndoneSince(record, revision, created(run))) {
      return refuse(run, "revision %s was undone after this run was created".formatted(revision));
    }
    StageMembers members = in.stageMembers(stages, record);
    if (record.picks().members().isEmpty() && record.members().isEmpty()) {
      return refuse(run, "the placement has picked no member");
    }
    if (!members.unstaged().isEmpty()) {
      return refuse(run, "no stage selects member " + members.unstaged().get(0));
    }
    return members.flaws().isEmpty()
        ? new RunState.Initialized(revision, stages)
        : refuse(run, members.flaws().get(0));
  }

  private static boolean isUndoneSince(PlacementRecord record, long revision, Instant time) {
    Release.Undo undo = record.release().undo();
    return undo != null
        && undo.undone() == revision
        && record.newest().map(Revision::created).filter(time::isBefore).isPresent();
  }

  private static boolean isHubContent(Inputs in, PlacementRecord record) {
    Proposal hub = in.proposal().orElseThrow();
    return hub.usable()
        && record.ofHub().filter(it -> it.digest().equals(hub.content().digest())).isPresent();
  }
}
