package dev.lull.controllers.fleet.simulation;

import dev.lull.controllers.fleet.api.ClusterResourcePlacementDisruptionBudget;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementEviction;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.model.Controls;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.status.EvictionStatuses;
import dev.lull.controllers.fleet.status.RunStatuses;
import dev.lull.model.Json;
import dev.lull.model.Metadata;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The strategies, runs, approvals, evictions and disruption budget on the simulated hub. */
final class ControlObjects {
  static final Duration SOAK = Duration.ofSeconds(30);

  /** m0 is the canary. A wait and an approval follow it. */
  private static final String CANARY =
      """
      {name: canary, labelSelector: {matchLabels: {stage: %s}},
       afterStageTasks: [{type: TimedWait, waitTime: 0.5m}, {type: Approval}]}""";

  private static final String PRODUCTION =
      "{name: production, labelSelector: {matchLabels: {stage: production}}, maxConcurrency: 2}";
  private static final Map<String, List<UpdateStage>> STRATEGIES =
      Map.of(
          "canary", stages(CANARY.formatted("canary"), PRODUCTION),
          "misspelled", stages(CANARY.formatted("cannery"), PRODUCTION),
          "overlapping", stages(CANARY.formatted("canary"), "{name: rest, labelSelector: {}}"),
          "gated",
              stages(
                  "{name: all, labelSelector: {}, maxConcurrency: 70%, beforeStageTasks: [{type: Approval}]}"));

  final List<UpdateRun> runs = new ArrayList<>();
  final List<ClusterResourcePlacementEviction> evictions = new ArrayList<>();
  final Set<String> approved = new HashSet<>();
  Optional<ClusterResourcePlacementDisruptionBudget.Spec> budget = Optional.empty();
  private int created;

  private static List<UpdateStage> stages(String... stages) {
    return YAMLMapper.shared()
        .readTree("[" + String.join(",", stages) + "]")
        .valueStream()
        .map(stage -> Json.MAPPER.treeToValue(stage, UpdateStage.class))
        .toList();
  }

  Controls controls() {
    return new Controls(STRATEGIES, List.copyOf(runs), approved, List.copyOf(evictions), budget);
  }

  private Metadata metadata(Instant now) {
    String name = "object-" + (100 + created++);
    return new Metadata(name, "", null, null, null, null, name, "", 1, now, null);
  }

  void createRun(String strategy, String index, UpdateRun.State state, Instant now) {
    runs.add(
        new UpdateRun(metadata(now), new UpdateRun.Spec("shop", index, strategy, state), null));
  }

  /** Sets the state of the latest run. */
  void setState(UpdateRun.State state) {
    if (!runs.isEmpty()) {
      UpdateRun run = runs.remove(runs.size() - 1);
      UpdateRun.Spec spec = run.spec();
      runs.add(
          new UpdateRun(
              run.metadata(),
              new UpdateRun.Spec(
                  "shop", spec.resourceSnapshotIndex(), spec.stagedRolloutStrategyName(), state),
              run.status()));
    }
  }

  void evict(String member, Instant now) {
    evictions.add(
        new ClusterResourcePlacementEviction(
            metadata(now), new ClusterResourcePlacementEviction.Spec("shop", member), null));
  }

  /** Gives them the statuses that the agent would write. */
  void update(RolloutDecision decision, PlacementStatus status, Instant now, WakeTime wake) {
    runs.replaceAll(
        run ->
            Optional.ofNullable(decision.runs().get(run.metadata().name()))
                .map(
                    state ->
                        new UpdateRun(
                            run.metadata(),
                            run.spec(),
                            new RunStatuses(run, now).of(state, decision, status, wake)))
                .orElse(run));
    evictions.replaceAll(
        eviction ->
            Optional.ofNullable(decision.evictions().get(eviction.metadata().name()))
                .flatMap(EvictionStatuses::of)
                .map(
                    next ->
                        new ClusterResourcePlacementEviction(
                            eviction.metadata(), eviction.spec(), next))
                .orElse(eviction));
  }
}
