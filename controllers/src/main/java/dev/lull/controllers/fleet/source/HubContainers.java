package dev.lull.controllers.fleet.source;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.Optional;

/** Finds the UIDs of Namespaces and CRDs on the real hub. */
record HubContainers(Cluster hub, ApiCatalog apis, HubReader reader, Watch definitions)
    implements Containers {
  static final Kind DEFINITION = Kind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition");

  @Override
  public String cachedUid(Container container) {
    return container.isNamespace()
        ? reader.namespaceUid(container.name())
        : definitionKey(container)
            .filter(any -> definitions.isCurrent())
            .flatMap(definitions.cache()::get)
            .map(RawObject::uid)
            .orElse("");
  }

  @Override
  public Optional<String> liveUid(Container container) {
    if (container.isNamespace()) {
      return uid(hub.getLive(HubId.NAMESPACE, Key.of(container.name())));
    }
    // A kind that is served without a CRD belongs to an aggregated API.
    return definitionKey(container)
        .map(key -> hub.getLive(DEFINITION, key))
        .flatMap(found -> found.isEmpty() ? Optional.of("") : uid(found));
  }

  private static Optional<String> uid(Optional<RawObject> container) {
    return container.filter(found -> !found.terminating()).map(RawObject::uid);
  }

  private Optional<Key> definitionKey(Container kind) {
    return apis.versions(kind.group(), kind.name()).stream()
        .findFirst()
        .map(resource -> Key.of(resource.plural() + "." + kind.group()));
  }
}
