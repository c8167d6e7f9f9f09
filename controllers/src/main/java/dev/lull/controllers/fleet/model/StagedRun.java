package dev.lull.controllers.fleet.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSortedSet;
import dev.lull.controllers.fleet.api.UpdateStage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One revision's way through the stages of a strategy. It is stored, so no wait or approval is
 * repeated after a restart.
 *
 * @param id tells it from every other run, also of the same revision
 * @param name of its update run; empty if the placement names the strategy
 * @param stages as they were when it began
 * @param passed for each stage that it has reached, how far it has come there
 * @param outcome null while it runs
 * @param displaced the UIDs of the update runs that it ended, whose status may not say so yet
 */
public record StagedRun(
    String id,
    String name,
    String strategy,
    long revision,
    List<UpdateStage> stages,
    List<Passage> passed,
    @Nullable Outcome outcome,
    Set<String> displaced) {
  private static final int LONGEST_PREFIX = 160;

  /** Refuses missing parts. */
  public StagedRun {
    requireNonNull(id);
    requireNonNull(name);
    requireNonNull(strategy);
    stages = List.copyOf(stages);
    passed = List.copyOf(passed);
    displaced = ImmutableSortedSet.copyOf(displaced);
    checkArgument(!passed.isEmpty() && passed.size() <= stages.size(), "A run is in no stage");
  }

  /** How a run ended. */
  public enum Outcome {
    SUCCEEDED,
    DELETED,
    DEADLINE_EXCEEDED,
    UNDONE
  }

  /**
   * How far a run has come in one stage. Each time is null until then.
   *
   * @param started when its members could first be updated
   * @param updated when they had all proved the revision
   * @param approved whether the approval after the stage has been given
   * @param ended when the tasks after it were done
   */
  public record Passage(
      @Nullable Instant started,
      @Nullable Instant updated,
      boolean approved,
      @Nullable Instant ended) {
    /** That of a stage that has just been reached. */
    public static final Passage REACHED = new Passage(null, null, false, null);
  }

  /**
   * An approval that a run has asked for.
   *
   * @param id is the same for no other approval
   */
  public record Approval(String id, String stage, boolean before, boolean given) {}

  /** The position of the stage that it is in, or of the last one. */
  public int position() {
    return passed.size() - 1;
  }

  /** The stage at {@link #position}. */
  public UpdateStage stage() {
    return stages.get(position());
  }

  /** How far it has come in that stage. */
  public Passage passage() {
    return passed.get(position());
  }

  /** Whether every stage and task is done. */
  public boolean isThrough() {
    return passed.size() == stages.size() && passage().ended() != null;
  }

  /** When the timed wait of its stage ends; empty if none has begun. */
  public Optional<Instant> waitEnd() {
    return Optional.ofNullable(passage().updated())
        .filter(any -> passage().ended() == null)
        .map(updated -> updated.plus(stage().waitTime()));
  }

  /** The approvals that it has come to, in order. Only the last can be outstanding. */
  public List<Approval> approvals() {
    List<Approval> approvals = new ArrayList<>();
    for (int index = 0; index < passed.size(); index++) {
      UpdateStage stage = stages.get(index);
      Passage passage = passed.get(index);
      if (stage.needsApproval(true)) {
        approvals.add(approval(stage, true, passage.started() != null));
      }
      if (stage.needsApproval(false) && passage.updated() != null) {
        approvals.add(approval(stage, false, passage.approved()));
      }
    }
    return approvals;
  }

  private Approval approval(UpdateStage stage, boolean before, boolean given) {
    return new Approval(id + suffix(stage.name(), before), stage.name(), before, given);
  }

  /** The approval that it waits for. */
  public Optional<Approval> awaited() {
    return approvals().stream().filter(each -> outcome == null && !each.given()).findAny();
  }

  /** Its name for people: that of its update run, or else made from its placement's. */
  public String title(String placement) {
    if (!name.isEmpty()) {
      return name;
    }
    boolean fits = placement.length() <= LONGEST_PREFIX;
    return (fits ? placement : Item.digest(placement.getBytes(UTF_8))) + "-r" + revision;
  }

  /** The name of the request for one of its approvals. */
  public String requestName(String placement, Approval approval) {
    return title(placement) + suffix(approval.stage(), approval.before());
  }

  /** What follows a run's name in the name of an approval request. */
  public static String suffix(String stage, boolean before) {
    return (before ? "-before-" : "-after-") + stage;
  }

  /** With other progress in its stage. */
  public StagedRun with(Passage passage) {
    List<Passage> next = new ArrayList<>(passed);
    next.set(position(), passage);
    return new StagedRun(id, name, strategy, revision, stages, next, outcome, displaced);
  }

  /** In the next stage. */
  public StagedRun advanced() {
    List<Passage> next = new ArrayList<>(passed);
    next.add(Passage.REACHED);
    return new StagedRun(id, name, strategy, revision, stages, next, outcome, displaced);
  }

  /** At work again, from where it ended. */
  public StagedRun reopened() {
    return new StagedRun(id, name, strategy, revision, stages, passed, null, displaced);
  }

  /** Ended in this way, unless it has ended before. */
  public StagedRun endedAs(Outcome how) {
    return new StagedRun(
        id, name, strategy, revision, stages, passed, requireNonNullElse(outcome, how), displaced);
  }
}
