package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementDisruptionBudget;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementEviction;
import dev.lull.controllers.fleet.api.CountOrPercent;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.controllers.fleet.model.Distribution;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.schedule.Picks;
import dev.lull.controllers.fleet.schedule.Schedule;
import dev.lull.controllers.fleet.schedule.Scheduler;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Takes picks away from members that are evicted, have a {@code NoExecute} taint, or are failed
 * over. A PickN placement gives one up only for another, and no placement gives up its last.
 */
final class Departures {
  private final Inputs in;
  private final Map<String, MemberState> states;
  private final Map<String, Distribution.Departure> departures = new HashMap<>();
  private final Map<String, Decision> explanations = new HashMap<>();
  private final Map<String, EvictionState> evictions = new HashMap<>();

  Departures(Inputs in, List<MemberState> states) {
    this.in = in;
    this.states = Maps.uniqueIndex(states, MemberState::name);
    departures.putAll(in.record().distribution().departures());
    departures.keySet().removeIf(name -> !holds(name));
  }

  private boolean holds(String member) {
    MemberState state = states.get(member);
    return state != null && !state.isCleared();
  }

  /** The members that may be picked. An evicted one may again once it is cleared. */
  List<Candidate> candidates() {
    return in.members().values().stream()
        .map(Member::candidate)
        .filter(
            it ->
                in.spec().policy().placementType() == Policy.Type.PickFixed
                    || departures.get(it.name()) != Distribution.Departure.EVICTION)
        .toList();
  }

  /** The schedule after every departure that is due and allowed. */
  Schedule apply(Schedule start, WakeTime wake) {
    departures.keySet().removeAll(start.picks().members());
    Schedule schedule = start;
    Optional<Instant> quorum = in.spec().failover() == null ? Optional.empty() : mostAnswerSince();
    for (String name : start.picks().members()) {
      Member member = requireNonNull(in.members().get(name));
      if (isFailoverDue(member, quorum, wake)) {
        schedule = leave(schedule, name, Distribution.Departure.FAILOVER);
      } else if (isTainted(member.candidate())) {
        schedule = leave(schedule, name, Distribution.Departure.TAINT);
      }
    }
    // One that the policy has dropped is drained too: it waits for its replacement, and for no run.
    Set<String> picks = schedule.picks().members();
    for (String name : picks.isEmpty() ? Set.<String>of() : states.keySet()) {
      if (!picks.contains(name) && holds(name) && isTainted(in.candidate(name))) {
        departures.putIfAbsent(name, Distribution.Departure.TAINT);
      }
    }
    for (ClusterResourcePlacementEviction eviction : in.controls().evictions()) {
      if (!eviction.isOver()) {
        schedule = evict(schedule, eviction);
      }
    }
    return explained(schedule);
  }

  Map<String, Distribution.Departure> departures() {
    return departures;
  }

  /** By the eviction's name. */
  Map<String, EvictionState> evictions() {
    return evictions;
  }

  private boolean isTainted(Candidate member) {
    return member.taints().stream()
        .filter(MemberCluster.Taint::evicts)
        .anyMatch(
            taint ->
                in.spec().policy().tolerations().stream().noneMatch(it -> it.tolerates(taint)));
  }

  private boolean isFailoverDue(Member member, Optional<Instant> quorum, WakeTime wake) {
    PlacementSpec.Failover failover = in.spec().failover();
    if (failover == null
        || in.spec().policy().placementType() != Policy.Type.PickN
        || quorum.isEmpty()
        || member.unreachableSince().isEmpty()) {
      return false;
    }
    Instant due =
        Comparators.max(member.transition(), quorum.get())
            .plusSeconds(failover.tolerationSeconds());
    if (in.now().isBefore(due)) {
      wake.at(due);
    }
    return !in.now().isBefore(due);
  }

  /**
   * Since when at least half of the fleet answers; empty if fewer do. The hub's own network is then
   * the likelier cause, and when that mends, the last members get their whole toleration period.
   */
  private Optional<Instant> mostAnswerSince() {
    return in.members().values().stream()
        .filter(member -> member.candidate().ready())
        .map(Member::transition)
        .sorted()
        .skip(Math.max(0, (in.members().size() + 1) / 2 - 1))
        .findFirst();
  }

  private Schedule evict(Schedule schedule, ClusterResourcePlacementEviction eviction) {
    String name = eviction.spec().clusterName();
    String id = eviction.metadata().name();
    boolean picked = schedule.picks().members().contains(name);
    boolean underWay = eviction.status().condition("Executed").isPresent();
    if (!picked && holds(name)) {
      departures.put(name, Distribution.Departure.EVICTION);
      evictions.put(id, new EvictionState.Moving());
    } else if (underWay) {
      evictions.put(
          id,
          holds(name) && !wasEvicted(name)
              ? new EvictionState.Blocked("the member was picked again before it was cleared")
              : new EvictionState.Executed());
    } else if (in.spec().policy().placementType() == Policy.Type.PickFixed) {
      evictions.put(
          id, new EvictionState.Invalid("the placement is PickFixed; edit its clusterNames"));
    } else if (!picked || !holds(name)) {
      evictions.put(
          id, new EvictionState.Invalid("the placement is not on a member named " + name));
    } else if (awaitsReports(schedule)) {
      evictions.put(id, new EvictionState.Pending());
    } else {
      Decision before = explanations.get(name);
      Schedule next = leave(schedule, name, Distribution.Departure.EVICTION);
      Decision refusal = explanations.get(name);
      evictions.put(
          id,
          refusal == null
              ? new EvictionState.Moving()
              : new EvictionState.Blocked(refusal.message()));
      explanations.compute(name, (any, unused) -> refusal == null ? null : before);
      return next;
    }
    return schedule;
  }

  private boolean wasEvicted(String member) {
    return in.record().distribution().departures().get(member) == Distribution.Departure.EVICTION;
  }

  private boolean awaitsReports(Schedule schedule) {
    return schedule.picks().members().stream()
        .map(states::get)
        .anyMatch(it -> it != null && it.report().isEmpty() && it.silentSince().isEmpty());
  }

  /**
   * The schedule without this member, or as it was, with an explanation of why the member stays.
   */
  private Schedule leave(Schedule schedule, String name, Distribution.Departure cause) {
    Policy policy = in.spec().policy();
    Picks picks = schedule.picks();
    if (policy.placementType() == Policy.Type.PickFixed) {
      return stay(schedule, name, Reasons.NOT_MOVABLE, "clusterNames names it");
    }
    if (policy.placementType() == Policy.Type.PickAll && picks.members().size() == 1) {
      return stay(schedule, name, Reasons.NOT_MOVABLE, "it has the last copy");
    }
    if (in.spec().suspend()) {
      return stay(schedule, name, Reasons.MOVE_BLOCKED, "the placement is suspended");
    }
    Optional<String> objection =
        cause == Distribution.Departure.FAILOVER ? Optional.empty() : objection(schedule, name);
    if (objection.isPresent()) {
      return stay(schedule, name, Reasons.MOVE_BLOCKED, objection.get());
    }
    List<Candidate> others = candidates().stream().filter(it -> !it.name().equals(name)).toList();
    Schedule next = Scheduler.schedule(policy, others, picks);
    if (policy.placementType() == Policy.Type.PickN
        && next.picks().members().size() < picks.members().size()) {
      return stay(schedule, name, Reasons.MOVE_BLOCKED, "no other member can take its place");
    }
    explanations.remove(name);
    departures.put(name, cause);
    departures.keySet().removeAll(next.picks().members());
    return cause == Distribution.Departure.EVICTION
        ? next
        : Scheduler.schedule(policy, candidates(), next.picks());
  }

  private Schedule stay(Schedule schedule, String name, String reason, String cause) {
    explanations.put(name, new Decision(name, true, reason, cause));
    return schedule;
  }

  /**
   * Why the disruption budget does not let this member go. One that does not work may always go.
   */
  private Optional<String> objection(Schedule schedule, String name) {
    Optional<ClusterResourcePlacementDisruptionBudget.Spec> budget =
        in.controls().disruptionBudget();
    MemberState own = states.get(name);
    if (budget.isEmpty() || own == null || own.silentSince().isPresent() || own.isDown()) {
      return Optional.empty();
    }
    Policy policy = in.spec().policy();
    CountOrPercent most = budget.get().maxUnavailable();
    CountOrPercent least = budget.get().minAvailable();
    if (policy.placementType() == Policy.Type.PickAll
        && (most != null || (least != null && least.percent()))) {
      return Optional.of(
          "the disruption budget of a PickAll placement must give minAvailable as a number");
    }
    int wanted = policy.numberOfClusters();
    int floor = least != null ? least.of(wanted) : most != null ? wanted - most.of(wanted) : 0;
    long rest =
        schedule.picks().members().stream()
            .filter(other -> !other.equals(name))
            .map(states::get)
            .filter(it -> it != null && it.works())
            .count();
    return Optional.of(
            "the disruption budget needs %s other members available, and %s are"
                .formatted(floor, rest))
        .filter(any -> rest < floor);
  }

  private Schedule explained(Schedule schedule) {
    if (explanations.isEmpty() && departures.isEmpty()) {
      return schedule;
    }
    Map<String, Decision> decisions =
        new TreeMap<>(Maps.uniqueIndex(schedule.decisions(), Decision::clusterName));
    explanations.forEach(
        (name, why) ->
            decisions.put(
                name,
                new Decision(name, true, why.reason(), "It should be left, but " + why.message())));
    departures.forEach(
        (name, cause) -> {
          if (cause == Distribution.Departure.EVICTION) {
            decisions.put(
                name,
                new Decision(
                    name, false, "Evicted", "It is evicted, and not picked until it is cleared"));
          } else if (cause == Distribution.Departure.FAILOVER) {
            decisions.put(
                name,
                new Decision(
                    name,
                    false,
                    "FailedOver",
                    "It stopped answering and was replaced; it is cleared once it answers"));
          }
        });
    return new Schedule(
        schedule.picks(),
        schedule.awaited(),
        schedule.condition(),
        List.copyOf(decisions.values()),
        schedule.emptyTerms());
  }
}
