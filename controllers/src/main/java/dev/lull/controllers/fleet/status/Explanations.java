package dev.lull.controllers.fleet.status;

import com.google.common.collect.Iterables;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.api.UpdateStrategy;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.rollout.Blocker;
import dev.lull.controllers.fleet.rollout.Intake;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.rollout.Undos;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Words for what keeps a placement from being applied, whatever its members say. */
public final class Explanations {
  private static final int MOST_NAMED = 5;

  private Explanations() {}

  /**
   * What on the hub is in the way, as conditions {@code Applied}, the most telling first.
   *
   * @param damage why a revision that is in use cannot be read
   */
  public static List<Condition> obstacles(
      Placement placement, RolloutDecision decision, Proposal hub, Optional<String> damage) {
    List<Condition> found = new ArrayList<>();
    if (decision.intake() instanceof Intake.TooLarge tooLarge) {
      found.add(notApplied("TooLarge", tooLarge.excess()));
    }
    hub.unreadable().ifPresent(message -> found.add(notApplied("HubUnreadable", message)));
    decision.holds().stream()
        .filter(hold -> hold.cause() != Hold.Cause.EMPTY_POLICY)
        .forEach(hold -> found.add(held(placement, hold)));
    // After the holds, since only the rollout that they stop would mend it.
    damage.ifPresent(message -> found.add(notApplied("RevisionUnreadable", message)));
    // A label selector may match nothing for a while, unless that leaves nothing to place.
    boolean empty = hub.content().objects().stream().map(Item::id).allMatch(Footprint::isNamespace);
    hub.problems().stream()
        .filter(problem -> empty || problem.reason() != SelectorProblem.Reason.NoMatch)
        .forEach(problem -> found.add(notApplied(problem.reason().name(), problem.message())));
    if (!placement.spec().hasSource()) {
      found.add(
          notApplied(
              "NothingSelected",
              "It has no resourceSelectors and no bundle, so members keep what they have; give it one with lull apply"));
    } else if (found.isEmpty() && hub.content().objects().isEmpty()) {
      found.add(
          notApplied(
              "NothingSelected",
              "None of its objects is placed; status.skippedResources says why"));
    }
    return found;
  }

  private static Condition notApplied(String reason, String message) {
    return Condition.of("Applied", false, reason, StatusText.abbreviate(message));
  }

  /** The condition {@code Scheduled}. */
  public static Condition scheduled(Placement placement, RolloutDecision decision) {
    return decision.holds().stream()
        .filter(hold -> hold.cause() == Hold.Cause.EMPTY_POLICY)
        .findFirst()
        .map(hold -> held(placement, hold))
        .orElse(decision.schedule().condition());
  }

  /** The condition that tells of a hold, and of how to confirm it. */
  public static Condition held(Placement placement, Hold hold) {
    String subjects = StatusText.abbreviate(list(hold.subjects()));
    String command = confirmCommand(placement, hold);
    return switch (hold.cause()) {
      case EMPTY_SELECTOR ->
          Condition.of(
              "Applied",
              false,
              "NothingSelected",
              "Nothing is found for %s; the members keep what they have. Mend the selector, or remove what the edit drops with: %s"
                  .formatted(subjects, command));
      case EMPTY_POLICY ->
          Condition.of(
              "Scheduled",
              false,
              "TooFewMembers",
              "No member is found for %s, so the earlier picks stand. Mend the policy, or clear the members that the edit drops with: %s"
                  .formatted(subjects, command));
      case DELETED_CONTAINER ->
          Condition.of(
              "Applied",
              false,
              "DeletedOnHub",
              "The %s was deleted on the hub; the members keep its objects. Restore them, stop selecting them, or remove them with: %s"
                  .formatted(subjects, command));
      case INCOMPLETE_RESTORE ->
          Condition.of(
              "Applied",
              false,
              "DeletedOnHub",
              "The placement was created again, as by a restore, and the hub lacks objects or overrides that it had; the members keep them. Restore those, or remove them with: %s"
                  .formatted(command));
      case MISSING_MEMBERS ->
          Condition.of(
              "Applied",
              false,
              "DeletedOnHub",
              "The placement was created again, as by a restore, and the hub lacks its %s, so nothing is changed. Restore the MemberClusters, or go on without them with: %s"
                  .formatted(members(hold.subjects()), command));
      case UNKNOWN_CONTENT ->
          Condition.of(
              "Applied",
              false,
              Reasons.UNKNOWN_CONTENT,
              "The hub does not know the content on %s, as after a restore, so nothing is changed. Bring the hub up to date, then roll it out with: %s"
                  .formatted(members(hold.subjects()), command));
      case STOPPED_RELEASE ->
          Condition.of(
              "Applied",
              false,
              Reasons.WAS_STOPPED,
              "The record was lost while a release was undone or stopped, so the members keep what they have. Release a fix, or roll out what the hub holds with: "
                  + command);
      case UNDONE_CONTENT ->
          Condition.of(
              "Applied",
              false,
              "WasUndone",
              "The last edit would bring back the %s, which was undone, so the members keep what they have. Mend or revert those on the hub, or release them with: %s"
                  .formatted(subjects, command));
      case DROPPED_TRIAL ->
          Condition.of(
              "Applied",
              false,
              Reasons.UNPROVED,
              "A change had not been proved when %s left the placement, so it goes no further. Release a fix, go back with '%s', or send it to the next wave with: %s"
                  .formatted(members(hold.subjects()), command(placement, "undo"), command));
    };
  }

  /**
   * Why the release cannot go on until someone acts, as a condition {@code Applied}.
   *
   * @param causes says how these members stand
   */
  static Optional<Condition> failure(
      Placement placement, RolloutDecision decision, Function<List<String>, String> causes) {
    PlacementRecord record = decision.record();
    Release.Deadline deadline = record.release().deadline();
    Blocker blocker = decision.blocker().orElse(null);
    if (decision.intake() instanceof Intake.Pending) {
      return Optional.empty();
    }
    if (deadline != null && deadline.exceeded()) {
      String where = deadline.members().isEmpty() ? "" : " on " + causes.apply(deadline.members());
      return Optional.of(
          Condition.of(
              "Applied",
              false,
              Reasons.DEADLINE_EXCEEDED,
              "Revision %s made no progress%s. It goes no further; release a fix, or go back with: %s"
                  .formatted(deadline.revision(), where, command(placement, "undo"))));
    }
    if (blocker instanceof Blocker.NoSuchStrategy || blocker instanceof Blocker.Unstaged) {
      return Optional.of(
          notApplied(
              "InvalidStrategy",
              "Revision %s cannot start: %s"
                  .formatted(record.newestNumber(), blocker(placement, blocker, causes))));
    }
    return Undos.unknown(placement.spec(), record)
        .map(
            number ->
                notApplied(
                    "UnknownRevision",
                    "spec.rollbackTo names revision %s, which is not stored; nothing is undone"
                        .formatted(number)));
  }

  /** Says so if the members get an earlier revision in place of what the hub holds. */
  static Optional<Condition> undone(Placement placement, PlacementRecord record) {
    return Optional.ofNullable(record.release().undo())
        .map(
            undo -> {
              String cause =
                  !undo.automatic()
                      ? "was undone"
                      : "made no progress"
                          + (undo.members().isEmpty() ? "" : " on " + members(undo.members()))
                          + " and was rolled back";
              return Condition.of(
                  "Applied",
                  false,
                  "RolledBack",
                  "Revision %s, which the hub holds, %s. Members keep the content of revision %s until you release a fix, or: %s --to-revision %s"
                      .formatted(
                          undo.undone(),
                          cause,
                          record.newest().orElseThrow().copyOf(),
                          command(placement, "undo"),
                          undo.undone()));
            });
  }

  /** A {@code lull rollout} command for this placement. */
  static String command(Placement placement, String verb) {
    return "lull rollout " + verb + " " + placement.key();
  }

  static String confirmCommand(Placement placement, Hold hold) {
    Key key = placement.key();
    return "kubectl annotate --overwrite %s %s %s=%s"
        .formatted(
            key.namespace().isEmpty() ? "crp" : "-n " + key.namespace() + " rp",
            key.name(),
            FleetApi.CONFIRM,
            hold.token());
  }

  /**
   * What a rollout waits for.
   *
   * @param causes says how these members stand
   */
  static String blocker(
      Placement placement, Blocker blocker, Function<List<String>, String> causes) {
    if (blocker instanceof Blocker.Unapproved gate) {
      return "it waits for an approval %s stage %s: %s"
          .formatted(
              gate.before() ? "before" : "after", gate.stage(), command(placement, "approve"));
    }
    if (blocker instanceof Blocker.Deserted deserted) {
      return "stage %s lost its members before they had proved it; give the stage a member, or release again"
          .formatted(deserted.stage());
    }
    if (blocker instanceof Blocker.Unconfirmed) {
      return "it is held until it is confirmed";
    }
    if (blocker instanceof Blocker.TimedWait wait) {
      return "it waits after stage %s until %s"
          .formatted(wait.stage(), wait.until().truncatedTo(ChronoUnit.SECONDS));
    }
    if (blocker instanceof Blocker.Paused || blocker instanceof Blocker.Stopped) {
      return "it is paused until: " + command(placement, "resume");
    }
    if (blocker instanceof Blocker.NoRun) {
      return "the strategy is External, so it waits for a staged update run";
    }
    if (blocker instanceof Blocker.DeadlineExceeded) {
      return "it has missed its progress deadline";
    }
    if (blocker instanceof Blocker.NoSuchStrategy missing) {
      return "no %s is named %s"
          .formatted(
              FleetApi.scoped(UpdateStrategy.KIND, placement instanceof ResourcePlacement).name(),
              missing.name());
    }
    if (blocker instanceof Blocker.Unstaged unstaged) {
      return "no stage of the strategy %s selects %s"
          .formatted(unstaged.strategy(), members(unstaged.members()));
    }
    if (blocker instanceof Blocker.Unproved proof) {
      return "it waits for " + causes.apply(proof.members());
    }
    if (blocker instanceof Blocker.LostInTrial lost) {
      return ("%s stopped answering after being given it, so it goes no further; change what it"
              + " changed, or take the member out of the policy")
          .formatted(members(lost.members()));
    }
    if (blocker instanceof Blocker.Silent answer && !answer.members().isEmpty()) {
      return "the budget counts %s as unavailable until Ready, or for unreachableGraceSeconds"
          .formatted(members(answer.members()));
    }
    if (blocker instanceof Blocker.NoReplacement replacement && !replacement.members().isEmpty()) {
      return "before another member is cleared, it waits for "
          + causes.apply(replacement.members());
    }
    if (blocker instanceof Blocker.OlderRevision first) {
      return "edits kept restarting the rollout, so revision %s is finished first"
          .formatted(first.revision());
    }
    return blocker instanceof Blocker.ZeroBudget
        ? "maxUnavailable is 0, so no member can be changed in place; raise it"
        : "it waits for members to report, start or be cleared";
  }

  static String members(List<String> names) {
    return (names.size() == 1 ? "member " : "members ") + list(names);
  }

  private static String list(List<String> names) {
    int more = names.size() - MOST_NAMED;
    return String.join(", ", Iterables.limit(names, MOST_NAMED))
        + (more > 0 ? " and " + more + " more" : "");
  }

  /** The condition {@code Applied} of a member whose work as a whole cannot be done. */
  public static Condition obstacle(MemberReport.Obstacle obstacle) {
    if (obstacle instanceof MemberReport.NoAccess noAccess) {
      String reason =
          switch (noAccess.cause()) {
            case REQUEST_FAILED -> "RequestFailed";
            case DISCOVERY_FAILED -> "DiscoveryFailed";
            case NAMESPACE_NOT_PLACED -> Reasons.NAMESPACE_NOT_PLACED;
            case NOT_ADMITTED -> StatusComposer.PENDING;
          };
      return notApplied(reason, noAccess.message());
    }
    if (obstacle instanceof MemberReport.KindUnreadable unreadable) {
      return notApplied(Reasons.CANNOT_WATCH, unreadable.kind() + ": " + unreadable.message());
    }
    return obstacle instanceof MemberReport.UnknownContent
        ? notApplied(Reasons.UNKNOWN_CONTENT, "It holds content that the hub does not know")
        : notApplied(StatusComposer.PENDING, "It keeps what it has until a wave reaches it");
  }
}
