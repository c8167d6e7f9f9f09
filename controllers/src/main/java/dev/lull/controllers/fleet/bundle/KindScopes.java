package dev.lull.controllers.fleet.bundle;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Finds out which kinds are namespaced. A rendered chart often leaves that to the cluster. */
final class KindScopes {
  private final Set<Kind> unknown = new HashSet<>();
  private final Map<Kind, Boolean> namespaced = new HashMap<>();

  /** Knows what the request itself says, by its CRDs and its flags. */
  KindScopes(BundleRequest request) {
    request.documents().forEach(document -> unknown.add(ObjectId.of(document.object()).type()));
    for (BundleRequest.Document document : request.documents()) {
      JsonNode spec = document.object().path("spec");
      if (Footprint.isDefinition(ObjectId.of(document.object()))) {
        learn(
            kind ->
                Optional.of(!spec.path("scope").asString("").equals("Cluster"))
                    .filter(
                        any ->
                            kind.group().equals(spec.path("group").asString(""))
                                && kind.name().equals(spec.at("/names/kind").asString(""))));
      }
    }
    learn(
        kind ->
            Optional.of(false)
                .filter(
                    any ->
                        request.clusterScoped().contains(kind.name())
                            || request.clusterScoped().contains(kind.name() + "." + kind.group())));
  }

  /** Takes a cluster's word for the kinds that are still unknown. */
  void learnFrom(ApiCatalog apis) {
    learn(
        kind ->
            apis.versions(kind.group(), kind.name()).stream()
                .findFirst()
                .map(ApiResource::namespaced));
  }

  /** Likewise, from objects whose scope was found earlier. */
  void learnFrom(List<Item> stored) {
    learn(
        kind ->
            stored.stream()
                .map(Item::id)
                .filter(id -> id.type().equals(kind))
                .findFirst()
                .map(id -> !id.namespace().isEmpty()));
  }

  private void learn(Function<Kind, Optional<Boolean>> source) {
    unknown.forEach(kind -> source.apply(kind).ifPresent(found -> namespaced.put(kind, found)));
    unknown.removeAll(namespaced.keySet());
  }

  boolean isComplete() {
    return unknown.isEmpty();
  }

  Optional<Boolean> isNamespaced(Kind kind) {
    return Optional.ofNullable(namespaced.get(kind));
  }
}
