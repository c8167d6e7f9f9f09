package dev.lull.controllers.fleet.status;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.rollout.Blocker;
import dev.lull.controllers.fleet.rollout.Intake;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.schedule.Schedule;
import dev.lull.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums up a placement's members as its status. */
public final class StatusComposer {
  static final String PENDING = "Pending";
  static final String REMOVING = "Removing";
  static final String UNREACHABLE = "Unreachable";
  static final String NOT_APPLIED = "NotApplied";
  private static final String EDIT_PENDING = "EditPending";
  private static final String ROLLING_OUT = "RollingOut";
  private static final String AWAITING_APPROVAL = "AwaitingApproval";
  private static final String AWAITING_RUN = "AwaitingRun";
  private static final String PAUSED = "Paused";
  private static final String DELETING = "Deleting";
  private static final Set<String> PROGRESS =
      Set.of(
          PENDING,
          REMOVING,
          EDIT_PENDING,
          ROLLING_OUT,
          AWAITING_APPROVAL,
          AWAITING_RUN,
          PAUSED,
          DELETING,
          NOT_APPLIED,
          Reasons.NOT_AVAILABLE_YET,
          Reasons.SUSPENDED,
          Reasons.HANDING_OVER);
  private static final int MOST_LISTED = 500;
  private static final int MOST_SKIPPED = 100;
  private static final int MOST_CAUSES = 3;

  private final Placement placement;
  private final long generation;
  private final PlacementStatus stored;
  private final List<MemberState> states;
  private final Instant now;
  private final Map<String, MemberPlacementStatus> storedEntries = new HashMap<>();
  private final List<MemberPlacementStatus> entries = new ArrayList<>();
  private final Set<String> replaced = new HashSet<>();

  /** Composes one status, for a placement whose members stand like this. */
  public StatusComposer(Placement placement, List<MemberState> states, Instant now) {
    this.placement = placement;
    this.generation = placement.metadata().generation();
    this.stored = placement.status();
    this.states = states;
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
    stored.placementStatuses().forEach(entry -> storedEntries.put(entry.clusterName(), entry));
    for (MemberState state : states) {
      entries.add(
          MemberEntries.of(
              state,
              Optional.ofNullable(storedEntries.get(state.name()))
                  .filter(entry -> stored.observedGeneration() == generation)));
    }
  }

  /** Whether a condition with this reason calls for someone, and not only for patience. */
  public static boolean isTrouble(Condition condition) {
    return !condition.holds() && !PROGRESS.contains(condition.reason());
  }

  /**
   * For a placement that is not being deleted.
   *
   * @param damage why a revision that is in use cannot be read
   * @return empty while nothing is new, and a member that the stored status has no room for has yet
   *     to report
   */
  public Optional<PlacementStatus> placing(
      RolloutDecision decision, Proposal hub, Optional<String> damage) {
    // A rebuilt record has no revision at first, and its next one continues from this number.
    long newest = decision.record().newest().map(Revision::number).orElse(stored.revision());
    Set<String> picks = decision.record().picks().members();
    int updated = picks.size() - decision.outdated().size();
    // A member that has been replaced is only waited for to be cleared.
    decision.record().distribution().departures().keySet().stream()
        .filter(
            name ->
                states.stream()
                    .anyMatch(it -> it.name().equals(name) && it.silentSince().isPresent()))
        .forEach(replaced::add);
    Optional<Condition> obstacle =
        Explanations.obstacles(placement, decision, hub, damage).stream()
            .findFirst()
            .or(() -> Explanations.failure(placement, decision, this::causesOf));
    boolean pending = decision.intake() instanceof Intake.Pending;
    boolean unchanged = stored.revision() == newest && stored.totals().updated() == updated;
    if (unchanged && !pending && obstacle.isEmpty() && awaitsUnlisted()) {
      return Optional.empty();
    }
    Condition available =
        summary("Available", StatusComposer::isTrouble)
            .or(() -> summary("Available", condition -> !condition.holds()))
            .orElse(Condition.of("Available", true, "Available", ""));
    Condition applied =
        obstacle
            .or(
                () ->
                    summary("Applied", StatusComposer::isTrouble)
                        .map(trouble -> withBlocker(trouble, decision)))
            .or(() -> progress(decision))
            .or(() -> summary("Applied", condition -> !condition.holds()))
            .or(() -> Explanations.undone(placement, decision.record()))
            .orElse(Condition.of("Applied", true, "Applied", skippedNote(hub)));
    List<Item> objects = hub.content().objects();
    Set<String> ready =
        entries.stream()
            .filter(each -> picks.contains(each.clusterName()))
            .filter(MemberEntries::isReady)
            .map(MemberPlacementStatus::clusterName)
            .collect(Collectors.toSet());
    Schedule schedule = decision.schedule();
    return Optional.of(
        new PlacementStatus(
            generation,
            stamped(List.of(Explanations.scheduled(placement, decision), applied, available)),
            newest,
            RolloutSummary.of(placement, decision, hub, ready),
            RolloutSummary.history(decision.record()),
            new PlacementStatus.Totals(
                objects.size(),
                picks.size(),
                schedule.decisions().size() - picks.size(),
                entries.size(),
                updated,
                ready.size()),
            objects.stream().limit(MOST_LISTED).map(Item::id).toList(),
            hub.skipped().entrySet().stream()
                .limit(MOST_SKIPPED)
                .map(each -> new PlacementStatus.Skipped(each.getKey(), each.getValue()))
                .toList(),
            hub.problems(),
            decisions(schedule),
            stampedEntries()));
  }

  private static String skippedNote(Proposal hub) {
    int more = hub.skipped().size() - 1;
    return hub.skipped().entrySet().stream()
        .findFirst()
        .map(first -> first.getKey() + " is not placed: " + first.getValue())
        .map(note -> more == 0 ? note : note + "; status.skippedResources has " + more + " more")
        .orElse("");
  }

  private boolean awaitsUnlisted() {
    return stored.observedGeneration() == generation
        && stored.totals().holding() > storedEntries.size()
        && states.stream()
            .anyMatch(
                each ->
                    each.member().unreachableSince().isEmpty()
                        && each.report().isEmpty()
                        && !storedEntries.containsKey(each.name()));
  }

  /** Says so if the members are not all assigned what the hub holds now. */
  private Optional<Condition> progress(RolloutDecision decision) {
    if (decision.intake() instanceof Intake.Pending) {
      return Optional.of(
          Condition.of("Applied", false, EDIT_PENDING, "An edit rolls out once no more follow it"));
    }
    if (decision.outdated().isEmpty()
        && states.size() - replaced.size() <= decision.record().picks().members().size()) {
      return Optional.empty();
    }
    if (placement.spec().suspend()) {
      return Optional.of(
          Condition.of("Applied", false, Reasons.SUSPENDED, "The rollout is suspended"));
    }
    String blocker =
        decision
            .blocker()
            .map(cause -> "; " + Explanations.blocker(placement, cause, this::causesOf))
            .orElse("");
    long newest = decision.record().newestNumber();
    String reason = decision.blocker().map(StatusComposer::reasonOf).orElse(ROLLING_OUT);
    StagedRun run = decision.record().release().run();
    String subject =
        reason.equals(AWAITING_RUN)
            ? "Revision " + newest + " is not on every picked member"
            : "Revision " + (run == null ? newest : run.revision()) + " is rolling out";
    return Optional.of(Condition.of("Applied", false, reason, subject + blocker));
  }

  private static String reasonOf(Blocker blocker) {
    if (blocker instanceof Blocker.Unapproved) {
      return AWAITING_APPROVAL;
    }
    if (blocker instanceof Blocker.NoRun) {
      return AWAITING_RUN;
    }
    return blocker.isHalt() ? PAUSED : ROLLING_OUT;
  }

  /** A member's trouble says why it has proved nothing, but not what else the rollout waits for. */
  private Condition withBlocker(Condition trouble, RolloutDecision decision) {
    return decision
        .blocker()
        .flatMap(
            blocker ->
                blocker instanceof Blocker.Unproved unproved
                    ? unavailableOn(unproved.members())
                    : progress(decision).map(Condition::message))
        .map(
            more ->
                Condition.of("Applied", false, trouble.reason(), trouble.message() + ". " + more))
        .orElse(trouble);
  }

  /** An older refusal must not hide the workload that holds the rollout up. */
  private Optional<String> unavailableOn(List<String> members) {
    Set<String> named = Set.copyOf(members);
    Map<String, String> causes = new LinkedHashMap<>();
    for (MemberState state : states) {
      state
          .report()
          .filter(any -> named.contains(state.name()))
          .flatMap(MemberReport::notAvailable)
          .ifPresent(failed -> causes.put(state.name(), failed.object() + ": " + failed.message()));
    }
    return causes.isEmpty()
        ? Optional.empty()
        : Optional.of("The rollout waits for " + describe(causes));
  }

  private String causesOf(List<String> members) {
    Set<String> named = Set.copyOf(members);
    Map<String, String> causes = new LinkedHashMap<>();
    for (MemberPlacementStatus entry : entries) {
      if (named.contains(entry.clusterName())) {
        causes.put(
            entry.clusterName(),
            entry.conditions().stream()
                .filter(each -> !each.holds())
                .findFirst()
                .map(Condition::message)
                .orElse("unavailablePeriodSeconds have not passed"));
      }
    }
    return describe(causes);
  }

  /** Names each member with its own cause, and together only those whose cause is the same. */
  private static String describe(Map<String, String> causeByMember) {
    Map<String, List<String>> groups = new LinkedHashMap<>();
    causeByMember.forEach(
        (member, cause) -> groups.computeIfAbsent(cause, any -> new ArrayList<>()).add(member));
    int more = groups.values().stream().skip(MOST_CAUSES).mapToInt(List::size).sum();
    return groups.entrySet().stream()
            .limit(MOST_CAUSES)
            .map(
                group ->
                    Explanations.members(group.getValue())
                        + (group.getKey().isEmpty() ? "" : ": " + group.getKey()))
            .collect(Collectors.joining("; "))
        + (more > 0 ? "; and " + more + " more" : "");
  }

  /** Picks are listed before refusals are. */
  private static List<Decision> decisions(Schedule schedule) {
    List<Decision> all = schedule.decisions();
    return all.size() <= MOST_LISTED
        ? all
        : all.stream()
            .sorted(Comparator.comparing(decision -> !decision.picked()))
            .limit(MOST_LISTED)
            .toList();
  }

  /** For a placement whose deletion waits for these members. */
  public Optional<PlacementStatus> deleting() {
    if (awaitsUnlisted()) {
      return Optional.empty();
    }
    String names =
        Explanations.members(Lists.transform(entries, MemberPlacementStatus::clusterName));
    Condition applied =
        summary("Applied", each -> isTrouble(each) || each.reason().equals(Reasons.SUSPENDED))
            .map(
                cause ->
                    Condition.of("Applied", false, "DeletionBlocked", cause.message() + advice()))
            .or(() -> summary("Applied", each -> each.reason().equals(Reasons.HANDING_OVER)))
            .orElse(Condition.of("Applied", false, DELETING, "Clearing " + names));
    PlacementStatus.Totals totals = stored.totals();
    return Optional.of(
        with(
            applied,
            new PlacementStatus.Totals(
                totals.selectedResources(),
                totals.picked(),
                totals.refused(),
                entries.size(),
                0,
                0),
            stampedEntries()));
  }

  private String advice() {
    return placement.spec().suspend()
        ? ". To go on, set spec.suspend to false"
        : ". To go on without a member, delete its MemberCluster; its objects then stay";
  }

  /** For a placement on which nothing is done. All else stays, to rebuild its record from. */
  public PlacementStatus halted(Condition applied) {
    return with(applied, stored.totals(), stored.placementStatuses());
  }

  private PlacementStatus with(
      Condition applied, PlacementStatus.Totals totals, List<MemberPlacementStatus> members) {
    List<Condition> conditions = new ArrayList<>(List.of(applied));
    stored.conditions().stream()
        .filter(each -> Set.of("Scheduled", "Available").contains(each.type()))
        .forEach(conditions::add);
    return new PlacementStatus(
        generation,
        stamped(conditions),
        stored.revision(),
        stored.rollout(),
        stored.history(),
        totals,
        stored.selectedResources(),
        stored.skippedResources(),
        stored.selectorProblems(),
        stored.decisions(),
        members);
  }

  /** Sums up the members' conditions that pass the test, under the reason of the first. */
  private Optional<Condition> summary(String type, Predicate<Condition> test) {
    String reason = null;
    Map<String, String> causes = new LinkedHashMap<>();
    for (MemberPlacementStatus entry : entries) {
      for (Condition condition : entry.conditions()) {
        if (condition.type().equals(type)
            && test.test(condition)
            && !replaced.contains(entry.clusterName())) {
          reason = requireNonNullElse(reason, condition.reason());
          causes.put(entry.clusterName(), condition.message());
        }
      }
    }
    return Optional.ofNullable(reason)
        .map(first -> Condition.of(type, false, first, describe(causes)));
  }

  /** Adds Ready, which gives the first trouble, or else the first thing that is waited for. */
  private List<Condition> stamped(List<Condition> parts) {
    Condition ready =
        parts.stream()
            .filter(part -> !part.holds())
            .min(Comparator.comparing(part -> !isTrouble(part)))
            .map(cause -> Condition.of("Ready", false, cause.reason(), cause.message()))
            .orElse(Condition.of("Ready", true, "Ready", ""));
    return Stream.concat(parts.stream(), Stream.of(ready))
        .map(
            condition ->
                Conditions.stamp(condition.atGeneration(generation), stored.conditions(), now))
        .toList();
  }

  private List<MemberPlacementStatus> stampedEntries() {
    List<MemberPlacementStatus> stamped = new ArrayList<>();
    for (MemberPlacementStatus entry : MemberEntries.capped(entries)) {
      MemberPlacementStatus last = storedEntries.get(entry.clusterName());
      List<Condition> before = last == null ? List.of() : last.conditions();
      stamped.add(
          entry.with(
              Lists.transform(entry.conditions(), each -> Conditions.stamp(each, before, now))));
    }
    return stamped;
  }
}
