package dev.lull.agent.release;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Observer;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.ConditionStatus;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.model.ApiException;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** One placement on the hub, watched for as long as the hub is open. */
public final class LivePlacement {
  private static final int MOST_ATTEMPTS = 10;

  final Cluster hub;
  final Observer observer;
  private final Key key;
  private final Cache<? extends Placement> cache;

  /** Fails if there is no such placement. */
  public LivePlacement(Cluster hub, Key key) throws InterruptedException {
    this.hub = hub;
    this.key = key;
    this.observer = new Observer(hub);
    Source<? extends Placement> scope =
        key.namespace().isEmpty()
            ? Source.of(ClusterResourcePlacement.class)
            : Source.of(ResourcePlacement.class).inNamespace(key.namespace());
    this.cache = observer.watch(scope.where("metadata.name", key.name()));
    if (cache.get(key).isEmpty()) {
      throw missing(key);
    }
  }

  /** Says that there is no such placement. */
  public static Failure missing(Key key) {
    return key.namespace().isEmpty()
        ? new Failure(
            Exit.FAILED,
            "There is no ClusterResourcePlacement %s; for a ResourcePlacement, add -n NS",
            key)
        : new Failure(
            Exit.FAILED,
            "There is no ResourcePlacement %s; for one that lull apply made, leave out -n",
            key);
  }

  /** As it is now. Fails once it is being deleted. */
  public Placement get() {
    return cache
        .get(key)
        .filter(it -> it.metadata().deletionTimestamp() == null)
        .orElseThrow(() -> new Failure(Exit.FAILED, "The placement %s has been deleted", key));
  }

  /** Whether its status is about its present spec. */
  static boolean isObserved(Placement placement) {
    return placement.status().observedGeneration() >= placement.metadata().generation();
  }

  static Condition ready(Placement placement) {
    return new ConditionStatus(placement.status().conditions())
        .condition("Ready")
        .orElse(Condition.unknown("Ready", "", ""));
  }

  /** The kind of this name that goes with the placement's scope. */
  Kind scoped(String name) {
    return FleetApi.scoped(name, !key.namespace().isEmpty());
  }

  void patchSpec(ObjectNode fields) {
    patchSpec(hub, scoped("ResourcePlacement"), key, any -> fields);
  }

  /** Merges fields into an object's spec, however often the agent writes its status meanwhile. */
  static void patchSpec(Cluster hub, Kind kind, Key key, Function<RawObject, ObjectNode> fields) {
    for (int attempt = 1; ; attempt++) {
      RawObject live =
          hub.getLive(kind, key)
              .orElseThrow(() -> new Failure(Exit.FAILED, "There is no %s %s", kind.name(), key));
      try {
        hub.patch(live, Json.object().set("spec", fields.apply(live)));
        return;
      } catch (ApiException e) {
        if (e.code() != 409 || attempt == MOST_ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
