package dev.lull.controllers.fleet.sync;

import com.google.common.collect.Lists;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.kinds.DataOwners;
import dev.lull.discovery.ApiResource;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the objects that owner references on a member name. It serves one look at the member. */
final class OwnerReader {
  private final Cluster member;
  private boolean refreshed;

  OwnerReader(Cluster member) {
    this.member = member;
  }

  /** The owner of an object in this namespace; empty if there is none, or its kind is unknown. */
  Optional<ObjectNode> read(JsonNode reference, String namespace) {
    return resource(reference).flatMap(it -> read(it, reference, namespace));
  }

  /**
   * Who owns these objects. Throws {@link ApiException} unless every owner is read or known absent.
   *
   * @param namespacedOnly whether only namespaced owners matter, which own nothing cluster-scoped
   */
  DataOwners of(List<RawObject> holdingData, boolean namespacedOnly) {
    requireDiscovered("");
    return new DataOwners(
        Lists.transform(holdingData, RawObject::tree),
        (reference, namespace) ->
            certainResource(reference)
                .filter(it -> it.namespaced() || !namespacedOnly)
                .flatMap(it -> read(it, reference, namespace)));
  }

  private Optional<ObjectNode> read(ApiResource resource, JsonNode reference, String namespace) {
    // The server stores a cluster-scoped object's reference to a namespaced kind, to no effect.
    if (resource.namespaced() && namespace.isEmpty()) {
      return Optional.empty();
    }
    Key key = Key.of(resource.namespaced() ? namespace : "", reference.path("name").asString(""));
    return member.getLive(resource.kind(), key).map(RawObject::tree);
  }

  private Optional<ApiResource> certainResource(JsonNode reference) {
    // Its kind may have been defined a moment ago.
    if (resource(reference).isEmpty() && !refreshed) {
      member.refreshApis();
      refreshed = true;
    }
    Optional<ApiResource> resource = resource(reference);
    if (resource.isEmpty()) {
      requireDiscovered(groupOf(reference));
    }
    return resource;
  }

  private void requireDiscovered(String group) {
    Optional<String> doubt = member.apis().doubtAboutGroup(group);
    if (doubt.isPresent()) {
      throw new ApiException("Stale", "Discovery failed: " + doubt.get(), null);
    }
  }

  private Optional<ApiResource> resource(JsonNode reference) {
    return member.apis().versions(groupOf(reference), reference.path("kind").asString("")).stream()
        .findFirst();
  }

  private static String groupOf(JsonNode reference) {
    String apiVersion = reference.path("apiVersion").asString("");
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }
}
