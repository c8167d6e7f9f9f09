package dev.lull.controllers.fleet.status;

import com.google.common.collect.Iterables;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.rollout.Blocker;
import dev.lull.controllers.fleet.rollout.Intake;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.model.Condition;
import dev.lull.model.Key;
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
    damage.ifPresent(message -> found.add(notApplied("RevisionUnreadable", message)));
    hub.unreadable().ifPresent(message -> found.add(notApplied("HubUnreadable", message)));
    decision.holds().stream()
        .filter(hold -> hold.cause() != Hold.Cause.EMPTY_POLICY)
        .forEach(hold -> found.add(held(placement, hold)));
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

  private static Condition held(Placement placement, Hold hold) {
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
      case UNKNOWN_CONTENT ->
          Condition.of(
              "Applied",
              false,
              Reasons.UNKNOWN_CONTENT,
              "The hub does not know the content on %s, as after a restore, so nothing is changed. Bring the hub up to date, then roll it out with: %s"
                  .formatted(members(hold.subjects()), command));
    };
  }

  private static String confirmCommand(Placement placement, Hold hold) {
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
  static String blocker(Blocker blocker, Function<List<String>, String> causes) {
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
