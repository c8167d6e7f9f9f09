package dev.lull.controllers.fleet.schedule;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * Picks the members for a placement.
 *
 * <p>While the policy stays the same, earlier picks stand whatever becomes of their members, and
 * only the shortfall is picked. After an edit all compete again, and an earlier pick has two
 * advantages: it need not be reachable, and it wins a tie.
 */
public final class Scheduler {
  private static final int MAX_MESSAGE_LENGTH = 300;

  private final Policy policy;
  private final Picks previous;
  private final SortedMap<String, Candidate> fleet = new TreeMap<>();
  private final Set<String> fixedNames;
  private final Affinity affinity;
  private final Topology topology;
  private final Map<String, Integer> picked = new HashMap<>();

  private Scheduler(Policy policy, Collection<Candidate> members, Picks previous) {
    this.policy = policy;
    this.previous = previous;
    members.forEach(member -> fleet.put(member.name(), member));
    fixedNames = Set.copyOf(policy.clusterNames());
    affinity = new Affinity(policy, members);
    topology = new Topology(policy, members);
  }

  /**
   * Schedules a placement. The order of the members does not matter.
   *
   * @param members every member that exists and is not being deleted, reachable or not
   */
  public static Schedule schedule(Policy policy, Collection<Candidate> members, Picks previous) {
    return new Scheduler(policy, members, previous).run();
  }

  /** Leaves the picks as they are, whatever the policy now says. */
  public static Schedule unchanged(Policy policy, Collection<Candidate> members, Picks previous) {
    return new Scheduler(policy, members, previous).keep();
  }

  private Schedule run() {
    String digest =
        Json.digest(Json.MAPPER.<ObjectNode>valueToTree(policy).without("numberOfClusters"));
    if (digest.equals(previous.policyDigest())) {
      keepPreviousPicks();
    }
    pickBest(
        fleet.values().stream()
            .filter(member -> !picked.containsKey(member.name()))
            .filter(member -> mismatch(member).isEmpty())
            .filter(member -> member.ready() || wasPicked(member))
            .map(member -> new Scored(member, affinity.score(member), wasPicked(member)))
            .toList(),
        member -> topology.forbidding(member).isEmpty());
    return new Schedule(
        new Picks(digest, picked), awaited(), condition(), decisions(), emptyTerms());
  }

  private Schedule keep() {
    previousPicks().forEach(this::pick);
    Condition held = Condition.of("Scheduled", false, "TooFewMembers", "The earlier picks stand");
    // Under the old digest, so that the edit still counts as one when it is mended or confirmed.
    Picks picks = new Picks(previous.policyDigest(), picked);
    return new Schedule(picks, List.of(), held, decisions(), emptyTerms());
  }

  private Set<String> emptyTerms() {
    return policy.placementType() == Policy.Type.PickFixed
        ? Sets.difference(fixedNames, fleet.keySet()).stream()
            .map(name -> "the cluster name " + name)
            .collect(Collectors.toCollection(TreeSet::new))
        : affinity.emptyTerms(fleet.values());
  }

  /** PickAll asks for no number, so one dead member does not pause every new placement. */
  private List<String> awaited() {
    if (policy.placementType() == Policy.Type.PickAll) {
      return List.of();
    }
    return fleet.values().stream()
        .filter(member -> !member.ready() && !picked.containsKey(member.name()))
        .filter(member -> mismatch(member).isEmpty() && topology.forbidding(member).isEmpty())
        .limit(limit() - picked.size())
        .map(Candidate::name)
        .toList();
  }

  private List<Decision> decisions() {
    return Sets.union(fleet.keySet(), fixedNames).stream().sorted().map(this::explain).toList();
  }

  private List<Scored> previousPicks() {
    List<Scored> kept = new ArrayList<>();
    previous
        .scores()
        .forEach(
            (name, score) -> {
              Candidate member = fleet.get(name);
              if (member != null) {
                kept.add(new Scored(member, score, true));
              }
            });
    return kept;
  }

  private void keepPreviousPicks() {
    List<Scored> kept = previousPicks();
    if (kept.size() <= limit()) {
      kept.forEach(this::pick);
    } else {
      pickBest(kept, member -> true);
    }
  }

  /** Picks one at a time. Only the best member of each position in the topology can be next. */
  private void pickBest(List<Scored> contenders, Predicate<Candidate> allowed) {
    Collection<Deque<Scored>> positions =
        contenders.stream()
            .sorted(Scored.RANK.reversed())
            .collect(
                Collectors.groupingBy(
                    each -> topology.position(each.member()),
                    Collectors.<Scored, Deque<Scored>>toCollection(ArrayDeque::new)))
            .values();
    Comparator<Scored> rank =
        Comparator.<Scored>comparingInt(each -> topology.score(each.member()))
            .thenComparing(Scored.RANK);
    while (picked.size() < limit()) {
      Optional<Deque<Scored>> best =
          positions.stream()
              .filter(queue -> !queue.isEmpty() && allowed.test(queue.getFirst().member()))
              .max(Comparator.comparing(Deque::getFirst, rank));
      if (best.isEmpty()) {
        return;
      }
      pick(best.get().removeFirst());
    }
  }

  private void pick(Scored choice) {
    picked.put(choice.member().name(), choice.affinity());
    topology.add(choice.member());
  }

  private int limit() {
    return policy.placementType() == Policy.Type.PickN ? policy.numberOfClusters() : fleet.size();
  }

  private boolean wasPicked(Candidate member) {
    return previous.members().contains(member.name());
  }

  /** Why the policy rules the member out, if it does. */
  private Optional<Decision> mismatch(Candidate member) {
    String name = member.name();
    if (policy.placementType() == Policy.Type.PickFixed) {
      return fixedNames.contains(name)
          ? Optional.empty()
          : Optional.of(refused(name, "NotNamed", "It is not in clusterNames"));
    }
    List<String> unmet = affinity.unmet(member);
    if (!unmet.isEmpty()) {
      return Optional.of(
          refused(name, "AffinityNotMet", "It does not match " + String.join(", nor ", unmet)));
    }
    return member.taints().stream()
        .filter(taint -> policy.tolerations().stream().noneMatch(each -> each.tolerates(taint)))
        .findFirst()
        .map(
            taint ->
                refused(name, "TaintNotTolerated", "Its taint " + taint + " is not tolerated"));
  }

  private Decision explain(String name) {
    Candidate member = fleet.get(name);
    if (member == null) {
      return refused(name, "NotFound", "No MemberCluster has this name");
    }
    if (!picked.containsKey(name)) {
      return mismatch(member).orElseGet(() -> passedOver(member));
    }
    if (mismatch(member).isPresent()) {
      return new Decision(
          name, true, "Kept", "It no longer meets the policy, but picks are sticky");
    }
    return switch (policy.placementType()) {
      case PickAll -> new Decision(name, true, "Matched", "It meets the policy");
      case PickFixed -> new Decision(name, true, "Named", "It is in clusterNames");
      case PickN ->
          new Decision(
              name, true, "Ranked", "It ranked best, with affinity score " + picked.get(name));
    };
  }

  private Decision passedOver(Candidate member) {
    String name = member.name();
    if (!member.ready()) {
      return refused(name, "NotReady", "The MemberCluster is not Ready");
    }
    Optional<Policy.Spread> spread = topology.forbidding(member);
    if (spread.isPresent() && picked.size() < limit()) {
      return refused(
          name,
          "SpreadViolated",
          "It would take the skew over %s past %s"
              .formatted(spread.get().topologyKey(), spread.get().maxSkew()));
    }
    return refused(
        name,
        "NotNeeded",
        "Others ranked higher or were picked earlier; its affinity score is "
            + affinity.score(member));
  }

  private static Decision refused(String name, String reason, String message) {
    return new Decision(name, false, reason, StatusText.shorten(message, MAX_MESSAGE_LENGTH));
  }

  private Condition condition() {
    int wanted =
        switch (policy.placementType()) {
          case PickAll -> Math.max(1, picked.size());
          case PickN -> policy.numberOfClusters();
          case PickFixed -> fixedNames.size();
        };
    String message = "Picked " + picked.size() + (picked.size() == 1 ? " member" : " members");
    String why =
        fleet.isEmpty()
            ? "the hub has no members"
            : "status.decisions says why others were refused";
    return picked.size() >= wanted
        ? Condition.of("Scheduled", true, "Picked", message)
        : Condition.of(
            "Scheduled", false, "TooFewMembers", message + " of " + wanted + " wanted; " + why);
  }

  private record Scored(Candidate member, int affinity, boolean incumbent) {
    static final Comparator<Scored> RANK =
        Comparator.comparingInt(Scored::affinity)
            .thenComparing(Scored::incumbent)
            .thenComparing(scored -> scored.member().name());
  }
}
