package dev.lull.controllers.fleet.placement;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.delivery.Messages;
import dev.lull.controllers.fleet.hub.Snapshot;
import dev.lull.controllers.fleet.schedule.Schedule;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.controllers.fleet.store.PlacementRecord;
import dev.lull.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sums up a placement's members as its status. The same facts always give the same status. */
final class StatusComposer {
  static final String PENDING = "Pending";
  static final String REMOVING = "Removing";
  static final String UNREACHABLE = "Unreachable";
  private static final String ROLLING_OUT = "RollingOut";
  private static final String DELETING = "Deleting";
  private static final Set<String> PROGRESS =
      Set.of(
          PENDING,
          REMOVING,
          ROLLING_OUT,
          DELETING,
          Messages.NOT_AVAILABLE_YET,
          Messages.SUSPENDED,
          "NotApplied");
  private static final int MOST_LISTED = 500;
  private static final int MOST_NAMED = 5;

  private final PlacementSpec spec;
  private final long generation;
  private final PlacementStatus stored;
  private final List<Standing> standings;
  private final Map<String, MemberPlacementStatus> storedEntries = new HashMap<>();
  private final List<MemberPlacementStatus> entries = new ArrayList<>();
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  StatusComposer(Placement placement, List<Standing> standings) {
    this.spec = placement.spec();
    this.generation = placement.metadata().generation();
    this.stored = placement.status();
    this.standings = standings;
    stored.placementStatuses().forEach(entry -> storedEntries.put(entry.clusterName(), entry));
    for (Standing standing : standings) {
      entries.add(
          MemberEntries.of(
              standing,
              Optional.ofNullable(storedEntries.get(standing.member()))
                  .filter(entry -> stored.observedGeneration() == generation)));
    }
  }

  /** Whether a condition with this reason calls for someone, and not only for patience. */
  static boolean isTrouble(Condition condition) {
    return !condition.holds() && !PROGRESS.contains(condition.reason());
  }

  /** Empty while a member that the stored status has no room for has yet to report. */
  Optional<PlacementStatus> placing(
      PlacementRecord record, Schedule schedule, Snapshot hub, Optional<Condition> obstacle) {
    long newest = record.newestNumber();
    if (stored.revision() == newest && awaitsUnlisted()) {
      return Optional.empty();
    }
    Set<String> picks = record.picks().members();
    int updated =
        (int)
            standings.stream()
                .filter(each -> picks.contains(each.member()) && !each.assignment().leaving())
                .filter(each -> each.assignment().revision() == newest)
                .count();
    boolean rolling = updated < picks.size() || standings.size() > picks.size();
    Optional<Condition> failure = obstacle.or(() -> worst("Applied", StatusComposer::isTrouble));
    Condition available =
        worst("Available", StatusComposer::isTrouble)
            .or(() -> worst("Available", condition -> !condition.holds()))
            .orElse(Condition.of("Available", true, "Available", ""));
    Condition applied =
        failure
            .or(
                () ->
                    rolling
                        ? Optional.of(rollingOut(newest, available, schedule.awaited()))
                        : Optional.empty())
            .or(() -> worst("Applied", condition -> !condition.holds()))
            .orElse(Condition.of("Applied", true, "Applied", ""));
    List<Item> objects = hub.content().objects();
    return Optional.of(
        new PlacementStatus(
            generation,
            stamped(List.of(schedule.condition(), applied, available)),
            newest,
            new PlacementStatus.Totals(
                objects.size(),
                picks.size(),
                schedule.decisions().size() - picks.size(),
                entries.size(),
                updated,
                (int)
                    entries.stream()
                        .filter(each -> picks.contains(each.clusterName()))
                        .filter(MemberEntries::isReady)
                        .count()),
            objects.stream().limit(MOST_LISTED).map(Item::id).toList(),
            hub.problems(),
            decisions(schedule),
            stampedEntries()));
  }

  private boolean awaitsUnlisted() {
    return stored.observedGeneration() == generation
        && stored.totals().holding() > storedEntries.size()
        && standings.stream()
            .anyMatch(
                each ->
                    each.reachable()
                        && each.report().isEmpty()
                        && !storedEntries.containsKey(each.member()));
  }

  private Condition rollingOut(long revision, Condition available, List<String> awaited) {
    if (spec.suspend()) {
      return Condition.of("Applied", false, Messages.SUSPENDED, "The rollout is suspended");
    }
    String waiting = available.holds() ? "" : "; it waits for " + available.message();
    if (!awaited.isEmpty()) {
      waiting +=
          "; the budget counts %s as unavailable until Ready, deleted or out of the policy"
              .formatted(names(awaited));
    }
    return Condition.of(
        "Applied", false, ROLLING_OUT, "Revision " + revision + " is rolling out" + waiting);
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
  Optional<PlacementStatus> deleting() {
    if (awaitsUnlisted()) {
      return Optional.empty();
    }
    String names = names(Lists.transform(entries, MemberPlacementStatus::clusterName));
    Condition applied =
        worst("Applied", each -> isTrouble(each) || each.reason().equals(Messages.SUSPENDED))
            .map(
                cause ->
                    Condition.of(
                        "Applied",
                        false,
                        "DeletionBlocked",
                        cause.message()
                            + ". To go on without a member, delete its MemberCluster; its objects"
                            + " then stay"))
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

  /** For a placement on which nothing is done. All else stays, to rebuild its record from. */
  PlacementStatus halted(String reason, String message) {
    return with(
        Condition.of("Applied", false, reason, message),
        stored.totals(),
        stored.placementStatuses());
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
        totals,
        stored.selectedResources(),
        stored.selectorProblems(),
        stored.decisions(),
        members);
  }

  /** The first member's condition that passes the test, naming all that share its reason. */
  private Optional<Condition> worst(String type, Predicate<Condition> test) {
    Condition first = null;
    List<String> members = new ArrayList<>();
    for (MemberPlacementStatus entry : entries) {
      for (Condition condition : entry.conditions()) {
        if (condition.type().equals(type)
            && test.test(condition)
            && (first == null || first.reason().equals(condition.reason()))) {
          first = first == null ? condition : first;
          members.add(entry.clusterName());
        }
      }
    }
    return Optional.ofNullable(first)
        .map(
            cause ->
                Condition.of(
                    type,
                    false,
                    cause.reason(),
                    names(members) + (cause.message().isEmpty() ? "" : ": " + cause.message())));
  }

  private static String names(List<String> members) {
    int more = members.size() - MOST_NAMED;
    return (members.size() == 1 ? "member " : "members ")
        + String.join(", ", Iterables.limit(members, MOST_NAMED))
        + (more > 0 ? " and " + more + " more" : "");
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
        .map(condition -> stamp(condition.atGeneration(generation), stored.conditions()))
        .toList();
  }

  private List<MemberPlacementStatus> stampedEntries() {
    List<MemberPlacementStatus> stamped = new ArrayList<>();
    for (MemberPlacementStatus entry : MemberEntries.capped(entries)) {
      MemberPlacementStatus last = storedEntries.get(entry.clusterName());
      List<Condition> before = last == null ? List.of() : last.conditions();
      stamped.add(entry.with(Lists.transform(entry.conditions(), each -> stamp(each, before))));
    }
    return stamped;
  }

  private Condition stamp(Condition condition, List<Condition> before) {
    Instant since = now;
    for (Condition last : before) {
      if (last.type().equals(condition.type()) && last.status().equals(condition.status())) {
        since = requireNonNullElse(last.lastTransitionTime(), now);
      }
    }
    return new Condition(
        condition.type(),
        condition.status(),
        condition.reason(),
        condition.message(),
        condition.observedGeneration(),
        since);
  }
}
