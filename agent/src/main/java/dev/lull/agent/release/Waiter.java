package dev.lull.agent.release;

import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.view.FleetView;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.history.AwaitedContent;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits until what the hub holds for a placement at the start is available on every picked member.
 */
public final class Waiter {
  private static final Duration UNLIMITED = Duration.ofNanos(Long.MAX_VALUE);

  private final LivePlacement live;
  private final FleetSettings settings;
  private final Consumer<String> progress;
  private final Map<String, String> said = new HashMap<>();
  private final Instant start;
  private final Patience patience;

  /** After a rollback, status no longer says what went wrong. */
  private String lastTrouble = "";

  private long revision;
  private String waitingFor = "";
  private List<FleetView.Cell> cells = List.of();
  private @Nullable Result result;

  /**
   * How a wait ended.
   *
   * @param revision 0 if the content never became one
   * @param cause why it is not available; else empty
   */
  public record Result(
      String placement,
      long revision,
      boolean available,
      String cause,
      List<FleetView.Cell> members) {
    /** Fails unless it is available. */
    public void check() {
      if (!available) {
        throw new Failure(Exit.FAILED, "%s", cause);
      }
    }
  }

  /** Tells {@code progress} of each change on each member. */
  public Waiter(LivePlacement live, FleetSettings settings, Consumer<String> progress) {
    this.live = live;
    this.settings = settings;
    this.progress = progress;
    start = now();
    patience = new Patience(start);
  }

  /**
   * Waits.
   *
   * @param timeout if empty, {@link Patience} says when to give up
   * @param undoStands whether a user's undo that stands at the start is what to wait for, in place
   *     of the content that it undid
   */
  public Result await(Optional<Duration> timeout, boolean undoStands) throws InterruptedException {
    Supplier<Optional<Instant>> end = () -> timeout.map(start::plus).or(patience::end);
    Cache<MemberCluster> members = live.observer.watch(Source.of(MemberCluster.class));
    Cache<RawObject> secrets = live.observer.watch(StateSecrets.source(settings.namespace()));
    Placement first = live.get();
    try (AwaitedContent content =
        new AwaitedContent(live.hub, settings, secrets, first, live.observer::wake)) {
      PlacementSpec.RollbackTo request = first.spec().rollbackTo();
      boolean inTime = true;
      while (result == null && inTime) {
        Optional<Instant> planned = end.get();
        inTime =
            live.observer.await(
                planned.map(it -> Duration.between(now(), it)).orElse(UNLIMITED),
                () -> {
                  Placement now = live.get();
                  List<MemberCluster> fleet = members.all();
                  look(
                      now,
                      fleet,
                      content.state(now, fleet),
                      undoStands && request != null && request.equals(now.spec().rollbackTo()));
                  return result != null || !end.get().equals(planned);
                });
      }
    }
    return result != null
        ? result
        : result(
            false,
            "Time ran out for %s after %.1f s: %s"
                .formatted(
                    first.key(), Duration.between(start, now()).toMillis() / 1e3, waitingFor));
  }

  private void look(
      Placement placement,
      List<MemberCluster> fleet,
      AwaitedContent.State state,
      boolean undoAwaited) {
    Key key = placement.key();
    PlacementStatus status = placement.status();
    RolloutStatus rollout = status.rollout();
    Condition ready = LivePlacement.ready(placement);
    if (state instanceof AwaitedContent.Replaced) {
      result =
          result(
              false, "A later edit has replaced what %s held when the wait began".formatted(key));
      return;
    }
    boolean observed = LivePlacement.isObserved(placement);
    RolloutStatus.Undone undone = rollout.undone();
    // A hold that an edit has just mended is still in the status for a moment.
    if (observed
        && rollout.phase() == RolloutStatus.Phase.Held
        && !state.equals(new AwaitedContent.Unseen(false))) {
      result = result(false, "%s is held: %s".formatted(key, ready.message()));
      return;
    }
    if (!observed
        || !(state instanceof AwaitedContent.Stored stored)
        || stored.revision() != (undone == null ? status.revision() : undone.revision())) {
      patience.doubt(now());
      waitingFor =
          observed && !ready.holds() && !ready.message().isEmpty()
              ? "what the hub holds is no revision yet; the status says: " + ready.message()
              : "no agent has made a revision of what the hub holds; is one running, with the fleet settings that this command has?";
      return;
    }
    FleetView.Row row = FleetView.of(fleet, List.of(placement)).placements().get(0);
    cells = row.cells().stream().filter(cell -> cell.state() != FleetView.State.NotPicked).toList();
    boolean restoring = undone != null && !undone.automatic() && undoAwaited;
    revision = restoring ? status.revision() : stored.revision();
    if (undone != null && !restoring) {
      result =
          result(
              false,
              "Revision %s of %s was %s%s"
                  .formatted(
                      revision,
                      key,
                      undone.automatic() ? "rolled back" : "undone",
                      lastTrouble.isEmpty()
                          ? ". The status says: " + ready.message()
                          : "; it had stopped at " + lastTrouble));
      return;
    }
    report(rollout);
    Optional<String> doubt = live.observer.doubt();
    doubt.ifPresentOrElse(any -> patience.doubt(now()), () -> patience.saw(placement, now()));
    waitingFor =
        doubt
            .map(why -> "the hub cannot be read: " + why)
            .orElse(
                ready.holds()
                    ? "a change to the members has not been rolled out"
                    : ready.message());
    // An External placement keeps the failure of an older revision until the next run.
    if (rollout.phase() == RolloutStatus.Phase.Failed && rollout.revision() == status.revision()) {
      result = result(false, "%s has failed: %s".formatted(key, ready.message()));
    } else if (restoring
        ? rollout.phase() == RolloutStatus.Phase.Complete
        : ready.holds() && stored.assigned()) {
      result = result(true, "");
    }
  }

  private Instant now() {
    return live.hub.clock().instant();
  }

  private void report(RolloutStatus rollout) {
    for (FleetView.Cell cell : cells) {
      say(
          "member " + cell.member(),
          cell.member()
              + ": "
              + cell.state()
              + (cell.cause().isEmpty() ? "" : ": " + cell.cause()));
      if (cell.revision() == revision && !cell.cause().isEmpty()) {
        lastTrouble = "member " + cell.member() + ": " + cell.cause();
      }
    }
    for (RolloutStatus.StageSummary stage : rollout.stages()) {
      if (stage.phase() != RolloutStatus.StagePhase.Pending) {
        say(
            "stage " + stage.name(),
            "stage "
                + stage.name()
                + ": "
                + stage.phase()
                + (stage.approvalRequest().isEmpty() ? "" : ": " + rollout.command()));
      }
    }
  }

  private void say(String subject, String line) {
    if (!line.equals(said.put(subject, line))) {
      progress.accept(line);
    }
  }

  private Result result(boolean available, String cause) {
    return new Result(live.get().key().toString(), revision, available, cause, cells);
  }
}
