package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.ReplicaSplit;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.schedule.Apportionment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Each picked member's part of the replicas of one revision's workloads. Shares grow before others
 * shrink, so that a move never runs fewer replicas than the workload asks for.
 */
final class ReplicaShares {
  /** Those of a placement that divides nothing. */
  static final ReplicaShares NONE = new ReplicaShares(Map.of(), Map.of());

  /**
   * A capacity that moves by less than this part keeps its weight, or every new Node would
   * reshuffle.
   */
  private static final double CAPACITY_STEP = 0.2;

  private final Map<ObjectId, Map<String, Integer>> wanted;
  private final Map<ObjectId, Map<String, Integer>> now;

  private ReplicaShares(
      Map<ObjectId, Map<String, Integer>> wanted, Map<ObjectId, Map<String, Integer>> now) {
    this.wanted = wanted;
    this.now = now;
  }

  /** The capacities by which to divide from now on. One that cannot be read stays as it was. */
  static Map<String, Double> capacities(Inputs in, Set<String> picks) {
    ReplicaSplit split = in.spec().replicaSplit();
    Map<String, Double> capacities = new HashMap<>();
    for (String name :
        split == null || split.capacityProperty().isEmpty() ? Set.<String>of() : picks) {
      double last = in.record().distribution().capacities().getOrDefault(name, 0.0);
      double seen =
          in.candidate(name)
              .property(requireNonNull(split).capacityProperty())
              .map(it -> Math.max(0, it.doubleValue()))
              .orElse(last);
      capacities.put(name, Math.abs(seen - last) > last * CAPACITY_STEP ? seen : last);
    }
    return capacities;
  }

  /** The shares that the members are to end up with. */
  static ReplicaShares of(Inputs in, PlacementRecord record, Content content) {
    ReplicaSplit split = in.spec().replicaSplit();
    if (split == null) {
      return NONE;
    }
    Map<ObjectId, Map<String, Integer>> wanted = new HashMap<>();
    Maps.filterKeys(content.workloads(), split::covers)
        .forEach(
            (id, total) -> {
              Map<String, Double> weights = new HashMap<>();
              for (String name : record.picks().members()) {
                Map<String, String> labels = in.candidate(name).labels();
                Rendering whole = content.renderFor(name, labels);
                if (whole.has(id) && !whole.autoscaled().contains(id)) {
                  weights.put(
                      name,
                      split.capacityProperty().isEmpty()
                          ? split.weightOf(labels)
                          : record.distribution().capacities().getOrDefault(name, 0.0));
                }
              }
              wanted.put(id, Apportionment.divide(total, weights, id.toString()));
            });
    return new ReplicaShares(wanted, wanted);
  }

  /** The shares for the next wave: a member keeps its surplus until the others run theirs. */
  ReplicaShares during(Inputs in, List<MemberState> states) {
    if (wanted.isEmpty() || in.spec().strategy().applyStrategy().onlyReportsDiff()) {
      return this;
    }
    Map<ObjectId, Map<String, Integer>> next = new HashMap<>();
    wanted.forEach(
        (id, shares) -> {
          Shortfall shortfall = shortfall(in, id, shares, states);
          Map<String, Integer> interim = new HashMap<>(shares);
          for (MemberState state : states) {
            interim.computeIfPresent(
                state.name(),
                (name, share) ->
                    shortfall.dependsOn(state) ? Math.max(share, held(state, id)) : share);
          }
          next.put(id, interim);
        });
    return new ReplicaShares(wanted, next);
  }

  /** Which of the members that are no longer picked have replicas that are still needed. */
  Predicate<MemberState> needed(Inputs in, List<MemberState> states) {
    List<Shortfall> shortfalls =
        wanted.entrySet().stream()
            .map(it -> shortfall(in, it.getKey(), it.getValue(), states))
            .toList();
    return state -> shortfalls.stream().anyMatch(it -> held(state, it.id()) > 0 && it.exists());
  }

  /** One member's replicas, by {@link Rendering#workloadKey}. */
  Map<String, Integer> of(String member) {
    Map<String, Integer> replicas = new HashMap<>();
    now.forEach(
        (id, shares) ->
            Optional.ofNullable(shares.get(member))
                .ifPresent(share -> replicas.put(Rendering.workloadKey(id), share)));
    return replicas;
  }

  private static Shortfall shortfall(
      Inputs in, ObjectId id, Map<String, Integer> shares, List<MemberState> states) {
    Map<String, MemberState> byName = Maps.uniqueIndex(states, MemberState::name);
    boolean growing = false;
    boolean undelivered = false;
    Set<String> unavailable = new HashSet<>();
    for (Map.Entry<String, Integer> share : shares.entrySet()) {
      MemberState state = byName.get(share.getKey());
      if (share.getValue() == 0) {
        continue;
      }
      if (state != null && in.isLost(state)) {
        undelivered |= state.assignment().admitted() && held(state, id) < share.getValue();
      } else if (state == null || held(state, id) < share.getValue()) {
        growing = true;
      } else if (!runs(state, id)) {
        unavailable.add(state.name());
      }
    }
    return new Shortfall(id, growing, undelivered, unavailable);
  }

  /**
   * What the picked members lack of their shares of one workload.
   *
   * @param growing whether one has yet to be given its share
   * @param undelivered whether one that is lost cannot be given its larger share
   * @param unavailable those that have been given it, and do not run it
   */
  private record Shortfall(
      ObjectId id, boolean growing, boolean undelivered, Set<String> unavailable) {
    boolean exists() {
      return growing || undelivered || !unavailable.isEmpty();
    }

    /** Members that all fail may all shrink, or too large a scale-up could never be taken back. */
    boolean dependsOn(MemberState state) {
      return growing || (!unavailable.isEmpty() && (state.problems().isEmpty() || runs(state, id)));
    }
  }

  private static boolean runs(MemberState state, ObjectId id) {
    String subject = Problem.subjectOf(id);
    return state
        .problems()
        .filter(all -> all.stream().noneMatch(it -> it.subject().equals(subject)))
        .isPresent();
  }

  private static int held(MemberState state, ObjectId id) {
    Rendering rendering = state.work().wanted();
    Integer share = state.assignment().desired().replicas().get(Rendering.workloadKey(id));
    if (!rendering.has(id)) {
      return 0;
    }
    return share != null
        ? share
        : rendering.find(id).orElseThrow().tree().at("/spec/replicas").asInt(1);
  }
}
