package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.controllers.fleet.api.PlacementSpec;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a record keeps of how users steer its revisions. Each part is null or empty unless it is in
 * use.
 *
 * @param request the {@code spec.rollbackTo} that was last dealt with, so that it acts once
 * @param stopped in a rebuilt record, the revision that is held since its release had been stopped
 */
public record Release(
    @Nullable StagedRun run,
    @Nullable Deadline deadline,
    @Nullable Undo undo,
    PlacementSpec.@Nullable RollbackTo request,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<DroppedTrial> dropped,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long stopped) {
  /** Reads an absent list as empty. */
  public Release {
    dropped = List.copyOf(requireNonNullElse(dropped, List.of()));
  }

  /** That of a placement that nobody steers. */
  public static final Release NONE = new Release(null, null, null, null, List.of(), null);

  /**
   * The progress deadline of a revision that is not yet proved everywhere.
   *
   * @param fallback the revision that members had before; 0 if there was none
   * @param stuckSince null while the rollout gets on, or waits on purpose
   * @param exceeded whether the revision has failed, and goes to no further member
   * @param members those on which it was stuck then
   */
  public record Deadline(
      long revision,
      long fallback,
      @Nullable Instant stuckSince,
      boolean exceeded,
      List<String> members) {
    /** Refuses missing parts. */
    public Deadline {
      members = List.copyOf(members);
    }
  }

  /**
   * Says that the newest revision is a copy of an earlier one, which stands until the hub's content
   * changes.
   *
   * @param undone the revision that has the hub's content
   * @param automatic whether the progress deadline caused it
   * @param members those on which the deadline passed
   */
  public record Undo(long undone, boolean automatic, List<String> members) {
    /** Refuses missing parts. */
    public Undo {
      members = List.copyOf(members);
    }
  }

  /** Whether the revision that is going out has missed its deadline. */
  public boolean hasFailed() {
    return deadline != null && deadline.exceeded();
  }

  /** With another run, or none. */
  public Release withRun(@Nullable StagedRun next) {
    return new Release(next, deadline, undo, request, dropped, stopped);
  }

  /** With its run ended, if it has one that has not. */
  public Release endingRun(StagedRun.Outcome how) {
    return run == null ? this : withRun(run.endedAs(how));
  }

  /** With another deadline, or none. */
  public Release withDeadline(@Nullable Deadline next) {
    return new Release(run, next, undo, request, dropped, stopped);
  }

  /** With another undo, or none. */
  public Release withUndo(@Nullable Undo next) {
    return new Release(run, deadline, next, request, dropped, stopped);
  }

  /** With this request dealt with. */
  public Release withRequest(PlacementSpec.@Nullable RollbackTo next) {
    return new Release(run, deadline, undo, next, dropped, stopped);
  }

  /** With other dropped trials. */
  public Release withDropped(List<DroppedTrial> next) {
    return new Release(run, deadline, undo, request, next, stopped);
  }

  /** With another revision held as stopped, or none. */
  public Release withStopped(@Nullable Long next) {
    return new Release(run, deadline, undo, request, dropped, next);
  }
}
