package dev.lull.agent.release;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.controllers.fleet.api.ApprovalRequest;
import dev.lull.controllers.fleet.api.ConditionStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Undoes, pauses, resumes and approves one placement's release. Each checks first, and changes
 * nothing if it fails.
 */
public final class Rollouts {
  private static final Duration STATUS_LAG = Duration.ofSeconds(10);

  /** Longer than steady edits can put a revision off. */
  private static final Duration PATIENCE = Duration.ofSeconds(70);

  private final LivePlacement live;

  /**
   * What was done.
   *
   * @param revision the one that members are being given
   */
  public record Result(String placement, long revision, String message) {}

  /** For this placement. */
  public Rollouts(LivePlacement live) {
    this.live = live;
  }

  /** Brings a revision back; 0 stands for the previous one. */
  public Result undo(long wanted) throws InterruptedException {
    // An edit that is still pending would end the undo at once.
    Placement placement = settled();
    PlacementStatus status = placement.status();
    long revision = wanted != 0 ? wanted : status.rollout().previousRevision();
    List<Long> stored = Lists.transform(status.history(), RolloutStatus.Entry::revision);
    if (revision == 0) {
      throw nothingToUndo(placement);
    }
    boolean unlisted =
        placement.spec().revisionHistoryLimit() > stored.size()
            && stored.size() >= RolloutStatus.LONGEST_HISTORY
            && revision < stored.get(0);
    checkState(
        stored.contains(revision) || unlisted,
        "%s has no stored revision %s; it has %s",
        placement.key(),
        revision,
        stored);
    checkState(
        !placement.spec().suspend(),
        "%s is suspended, so an undo would change no member; set spec.suspend to false first",
        placement.key());
    if (revision == status.revision()
        && revision == status.rollout().revision()
        && status.rollout().phase() != RolloutStatus.Phase.Failed) {
      return result("Revision %s is the one that goes out already".formatted(revision));
    }
    long copy = copy(revision, status.revision());
    return result(
        "Revision %s brings back the content of revision %s%s"
            .formatted(
                copy,
                revision,
                live.get().status().rollout().undone() == null
                    ? ""
                    : ". It stands until you release a fix"));
  }

  private static Failure nothingToUndo(Placement placement) {
    PlacementStatus status = placement.status();
    RolloutStatus.Undone undone = status.rollout().undone();
    Condition ready = LivePlacement.ready(placement);
    String why;
    if (undone != null) {
      why = "revision %s is undone already".formatted(undone.revision());
    } else if (ready.holds()
        || status.history().stream()
            .noneMatch(it -> it.released() && it.revision() < status.revision())) {
      return new Failure(
          Exit.FAILED,
          "%s has no earlier revision that was released; see lull rollout history",
          placement.key());
    } else {
      why =
          "revision %s is not what keeps it from being ready (%s)"
              .formatted(status.revision(), ready.message());
    }
    return new Failure(
        Exit.FAILED,
        "Nothing is undone for %s: %s. To go back all the same, give --to-revision",
        placement.key(),
        why);
  }

  /** Has the agent make a new revision from an old one, and returns its number. */
  private long copy(long revision, long newest) throws InterruptedException {
    PlacementSpec.RollbackTo request = new PlacementSpec.RollbackTo(revision, newest);
    live.patchSpec(Json.object().set("rollbackTo", Json.MAPPER.valueToTree(request)));
    boolean seen =
        live.observer.await(
            PATIENCE,
            () ->
                request.equals(live.get().spec().rollbackTo())
                    && LivePlacement.isObserved(live.get()));
    checkState(seen, "No agent has seen the request; it is carried out once one runs");
    Optional<RolloutStatus.Entry> copy =
        live.get().status().history().stream()
            .filter(it -> it.revision() == newest + 1 && it.copyOf() != 0)
            .findAny();
    if (copy.isEmpty()) {
      live.patchSpec(Json.object().putNull("rollbackTo"));
      throw new Failure(
          Exit.FAILED,
          "Nothing was undone: revision %s cannot be read, or an edit came first",
          revision);
    }
    return copy.get().revision();
  }

  /** Gives no further member a new revision. */
  public Result pause() {
    live.patchSpec(Json.object().put("paused", true));
    return result(
        "The rollout is paused. Members keep their revisions, and drift is still repaired");
  }

  /**
   * Ends a pause, starts a stopped run again, or gives a revision that missed its deadline another
   * try.
   */
  public Result resume() throws InterruptedException {
    Placement placement = live.get();
    RolloutStatus rollout = placement.status().rollout();
    checkState(
        !placement.spec().suspend(), "%s is suspended; set spec.suspend to false", placement.key());
    boolean paused = placement.spec().paused() || rollout.phase() == RolloutStatus.Phase.Paused;
    boolean failed = LivePlacement.ready(placement).reason().equals("ProgressDeadlineExceeded");
    checkState(
        !failed || placement.spec().strategy().type() != Strategy.Type.External,
        "The run of %s has failed; create another",
        placement.key());
    live.patchSpec(Json.object().put("paused", false));
    if (paused && !rollout.run().isEmpty()) {
      Key run = Key.of(placement.key().namespace(), rollout.run());
      if (live.hub.getLive(live.scoped(UpdateRun.KIND), run).isPresent()) {
        LivePlacement.patchSpec(
            live.hub, live.scoped(UpdateRun.KIND), run, any -> Json.object().put("state", "Run"));
      }
    }
    if (failed) {
      return result(
          "Revision %s is tried again, as revision %s"
              .formatted(
                  rollout.revision(), copy(rollout.revision(), placement.status().revision())));
    }
    return result(paused ? "The rollout goes on" : "The rollout was not paused");
  }

  /**
   * Gives the approval that the release waits for.
   *
   * @param stage empty for whichever waits
   * @param revision 0 for whichever waits
   */
  public Result approve(String stage, long revision) throws InterruptedException {
    String namespace = live.get().key().namespace();
    Source<RawObject> all = Source.of(live.scoped(ApprovalRequest.KIND));
    Cache<RawObject> requests =
        live.observer.watch(namespace.isEmpty() ? all : all.inNamespace(namespace));
    Placement placement = caughtUpWith(requests);
    RolloutStatus rollout = placement.status().rollout();
    List<String> names = Lists.transform(rollout.stages(), RolloutStatus.StageSummary::name);
    checkState(
        stage.isEmpty() || names.contains(stage),
        "The release of %s has no stage %s; it has %s",
        placement.key(),
        stage,
        names);
    checkState(
        revision == 0 || revision == rollout.revision(),
        "%s is releasing revision %s, not %s",
        placement.key(),
        rollout.revision(),
        revision);
    RolloutStatus.StageSummary waiting =
        rollout.stages().stream()
            .filter(it -> !it.approvalRequest().isEmpty())
            .findAny()
            .orElseThrow(
                () ->
                    new Failure(
                        Exit.FAILED,
                        "%s waits for no approval; its rollout is %s",
                        placement.key(),
                        rollout.phase()));
    checkState(
        stage.isEmpty() || stage.equals(waiting.name()),
        "The stage that waits for approval is %s, not %s",
        waiting.name(),
        stage);

    Key key = Key.of(placement.key().namespace(), waiting.approvalRequest());
    // The status that names the request may be written first.
    live.observer.await(STATUS_LAG, () -> requests.get(key).isPresent());
    RawObject request =
        requests
            .get(key)
            .orElseThrow(
                () -> new Failure(Exit.FAILED, "The request %s is gone, or no agent runs", key));
    checkState(
        request.as(ApprovalRequest.class).placement().equals(placement.key().name()),
        "The request %s belongs to another placement; delete it, or rename the run",
        key);
    live.hub.status(
        request,
        new ConditionStatus(
            List.of(
                Condition.of("Approved", true, "Approved", "Approved with lull rollout approve"))));
    return new Result(
        placement.key().toString(),
        rollout.revision(),
        "Revision %s is approved at stage %s".formatted(rollout.revision(), waiting.name()));
  }

  /** The agent writes status at a bounded rate, so a request can exist before status names it. */
  private Placement caughtUpWith(Cache<RawObject> requests) throws InterruptedException {
    String name = live.get().key().name();
    if (requests.all().stream()
        .map(it -> it.as(ApprovalRequest.class))
        .anyMatch(it -> it.placement().equals(name) && !it.isApproved())) {
      live.observer.await(
          STATUS_LAG,
          () -> live.get().status().rollout().phase() != RolloutStatus.Phase.Progressing);
    }
    return live.get();
  }

  private Placement settled() throws InterruptedException {
    boolean settled =
        live.observer.await(
            PATIENCE,
            () ->
                LivePlacement.isObserved(live.get())
                    && !live.get().status().rollout().editPending());
    checkState(
        settled,
        "No agent has dealt with the latest edit of %s; is one running?",
        live.get().key());
    return live.get();
  }

  private Result result(String message) {
    Placement placement = live.get();
    return new Result(placement.key().toString(), placement.status().rollout().revision(), message);
  }
}
