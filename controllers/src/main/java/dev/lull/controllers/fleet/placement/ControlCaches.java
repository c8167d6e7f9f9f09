package dev.lull.controllers.fleet.placement;

import dev.lull.Cache;
import dev.lull.Declaration;
import dev.lull.Declared;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ApprovalRequest;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementDisruptionBudget;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementEviction;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.api.UpdateStrategy;
import dev.lull.controllers.fleet.model.Controls;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The strategies, runs, approvals, evictions and budgets of the placements of one kind. */
final class ControlCaches {
  private static final String BY_PLACEMENT = "placement";

  private final Cache<UpdateStrategy> strategies;
  private final Cache<UpdateRun> runs;
  private final Cache<ApprovalRequest> approvals;

  /** Only cluster placements have these two. */
  private final Optional<Cache<ClusterResourcePlacementEviction>> evictions;

  private final Optional<Cache<ClusterResourcePlacementDisruptionBudget>> budgets;

  /**
   * Declares them.
   *
   * @param placements gives every placement that has been reconciled
   */
  ControlCaches(
      Declaration<?> declaration, boolean namespaced, Supplier<Collection<Key>> placements) {
    strategies =
        declaration.watches(
            Source.of(FleetApi.scoped(UpdateStrategy.KIND, namespaced), UpdateStrategy.class),
            strategy ->
                placements.get().stream()
                    .filter(key -> key.namespace().equals(strategy.metadata().namespace()))
                    .toList());
    runs =
        watch(
                declaration,
                Source.of(FleetApi.scoped(UpdateRun.KIND, namespaced), UpdateRun.class),
                run -> Key.of(run.metadata().namespace(), run.spec().placementName()))
            .statusWritable();
    approvals =
        watch(
                declaration,
                Source.of(FleetApi.scoped(ApprovalRequest.KIND, namespaced), ApprovalRequest.class),
                request -> Key.of(request.metadata().namespace(), request.placement()))
            .writable()
            .statusWritable();
    evictions =
        namespaced
            ? Optional.empty()
            : Optional.of(
                watch(
                        declaration,
                        Source.of(ClusterResourcePlacementEviction.class),
                        it -> Key.of(it.spec().placementName()))
                    .statusWritable());
    budgets =
        namespaced
            ? Optional.empty()
            : Optional.of(
                declaration.watches(
                    ClusterResourcePlacementDisruptionBudget.class,
                    it -> List.of(Key.of(it.metadata().name()))));
  }

  private static <U> Declared<U> watch(
      Declaration<?> declaration, Source<U> source, Function<U, Key> placement) {
    return declaration.watches(
        source.indexedBy(BY_PLACEMENT, it -> List.of(placement.apply(it).toString())),
        it -> Stream.of(placement.apply(it)).filter(key -> !key.name().isEmpty()).toList());
  }

  /** Whether what is absent from them is certainly absent. With its CRD, every object is. */
  boolean isCurrent() {
    return Stream.<Cache<?>>concat(
            Stream.of(strategies, runs, approvals),
            Stream.concat(evictions.stream(), budgets.stream()))
        .map(cache -> cache.freshness().state())
        .allMatch(state -> state == Freshness.State.CURRENT || state == Freshness.State.NOT_SERVED);
  }

  /**
   * All that steers one placement.
   *
   * @param strategy the one that it names; may be empty
   */
  Controls of(Key placement, String strategy) {
    List<UpdateRun> own = find(runs, placement);
    Map<String, List<UpdateStage>> named = new HashMap<>();
    Stream.concat(
            Stream.of(strategy), own.stream().map(run -> run.spec().stagedRolloutStrategyName()))
        .filter(name -> !name.isEmpty())
        .forEach(
            name ->
                get(strategies, Key.of(placement.namespace(), name))
                    .ifPresent(it -> named.put(name, it.spec().stages())));
    return new Controls(
        named,
        own,
        approvals(placement).stream()
            .filter(ApprovalRequest::isApproved)
            .map(ApprovalRequest::approval)
            .collect(Collectors.toSet()),
        evictions.map(cache -> find(cache, placement)).orElse(List.of()).stream()
            .sorted(Comparator.comparing(it -> it.metadata().name()))
            .toList(),
        budgets
            .flatMap(cache -> get(cache, placement))
            .map(ClusterResourcePlacementDisruptionBudget::spec));
  }

  List<ApprovalRequest> approvals(Key placement) {
    return find(approvals, placement);
  }

  /** An object as the cache has it, which is what a write needs. */
  Optional<RawObject> raw(UpdateRun run) {
    return runs.raw().get(key(run.metadata()));
  }

  Optional<RawObject> raw(ApprovalRequest request) {
    return rawApproval(key(request.metadata()));
  }

  Optional<RawObject> rawApproval(Key key) {
    return get(approvals.raw(), key);
  }

  private static Key key(Metadata metadata) {
    return Key.of(metadata.namespace(), metadata.name());
  }

  private static <U> List<U> find(Cache<U> cache, Key placement) {
    return isServed(cache) ? cache.byIndex(BY_PLACEMENT, placement.toString()) : List.of();
  }

  private static <U> Optional<U> get(Cache<U> cache, Key key) {
    return isServed(cache) ? cache.get(key) : Optional.empty();
  }

  private static boolean isServed(Cache<?> cache) {
    return cache.freshness().state() != Freshness.State.NOT_SERVED;
  }
}
