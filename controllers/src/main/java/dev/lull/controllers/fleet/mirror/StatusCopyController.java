package dev.lull.controllers.fleet.mirror;

import static java.util.Objects.requireNonNull;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the ClusterResourcePlacementStatus of each placement that is {@code NamespaceAccessible}.
 */
public final class StatusCopyController implements Controller<RawObject> {
  private static final Kind COPY =
      new Kind(FleetApi.GROUP, FleetApi.VERSION, "ClusterResourcePlacementStatus");
  private static final String BY_NAME = "name";

  private @Nullable Cache<RawObject> copies;

  /** Most placements want no copy, so their status is not decoded. */
  record SpecOnly(PlacementSpec spec) {}

  @Override
  public void declare(Declaration<RawObject> declaration) {
    declaration.name("fleet-status-copies");
    declaration.reconciles(Source.of(Source.of(ClusterResourcePlacement.class).kind()));
    declaration.withoutStatus();
    copies =
        declaration
            .watches(
                Source.of(COPY).indexedBy(BY_NAME, copy -> List.of(copy.name())),
                copy -> List.of(Key.of(copy.name())))
            .writable();
  }

  @Override
  public Outcome reconcile(RawObject placement, Context<RawObject> context) {
    Cluster hub = context.cluster();
    Optional<String> namespace = namespaceOf(placement.as(SpecOnly.class).spec());
    deleteCopies(hub, placement.name(), namespace);
    if (namespace.isEmpty()) {
      return Outcome.done();
    }
    ObjectNode source = placement.tree();
    Optional<ObjectNode> stored =
        requireNonNull(copies).get(Key.of(namespace.get(), placement.name())).map(RawObject::tree);
    boolean current =
        stored
            .filter(copy -> copy.path("sourceStatus").equals(source.path("status")))
            .filter(
                copy ->
                    copy.at("/metadata/ownerReferences/0/uid").asString("").equals(placement.uid()))
            .isPresent();
    if (!current && source.has("status")) {
      try {
        hub.apply(copy(placement, namespace.get(), source.path("status"), hub.clock().instant()));
      } catch (ApiException e) {
        // The namespace does not exist. When it does, the placement's status changes.
        if (e.code() != 404) {
          throw e;
        }
      }
    }
    return Outcome.done();
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    deleteCopies(hub, key.name(), Optional.empty());
    return Outcome.done();
  }

  private static Optional<String> namespaceOf(PlacementSpec spec) {
    return spec.resourceSelectors().stream()
        .filter(
            any ->
                spec.statusReportingScope()
                    == PlacementSpec.StatusReportingScope.NamespaceAccessible)
        .filter(ResourceSelector::selectsNamespaces)
        .map(ResourceSelector::name)
        .findFirst();
  }

  private void deleteCopies(Cluster hub, String name, Optional<String> keptIn) {
    requireNonNull(copies).byIndex(BY_NAME, name).stream()
        .filter(copy -> !keptIn.equals(Optional.of(copy.namespace())))
        .forEach(hub::delete);
  }

  private static ObjectNode copy(
      RawObject placement, String namespace, JsonNode status, Instant now) {
    ObjectNode copy = Json.object().put("apiVersion", COPY.apiVersion()).put("kind", COPY.name());
    copy.putObject("metadata")
        .put("namespace", namespace)
        .put("name", placement.name())
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", placement.kind().apiVersion())
        .put("kind", placement.kind().name())
        .put("name", placement.name())
        .put("uid", placement.uid());
    copy.set("sourceStatus", status);
    return copy.put("lastUpdatedTime", now.truncatedTo(ChronoUnit.SECONDS).toString());
  }
}
