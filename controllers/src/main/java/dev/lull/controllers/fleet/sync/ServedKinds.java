package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.Authored;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.Kind;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Which of a placement's kinds a member serves. */
final class ServedKinds {
  private final ApiCatalog apis;
  private final Set<Kind> kinds;
  private final Set<Kind> awaited = new HashSet<>();

  /**
   * Serves one pass.
   *
   * @param kinds all that the member may have objects of
   */
  ServedKinds(ApiCatalog apis, Rendering rendering, Set<Kind> kinds) {
    this.apis = apis;
    this.kinds = kinds;
    for (Kind kind : kinds) {
      if (apis.find(kind).isEmpty() && apis.doubt(kind).isEmpty() && defines(rendering, kind)) {
        awaited.add(kind);
      }
    }
  }

  /** Every kind that a cluster serves and that may be placed. */
  static Set<Kind> placeable(ApiCatalog apis, FleetSettings settings) {
    Exclusions exclusions = settings.exclusions();
    return apis.resources().stream()
        .filter(resource -> resource.verbs().containsAll(List.of("list", "watch")))
        .map(ApiResource::kind)
        .filter(kind -> exclusions.ofKind(kind).isEmpty() || Authored.isWrittenOnly(kind))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * Those placeable kinds that the owner may watch, and that are not among these at any version.
   */
  Set<Kind> others(Owner owner, MemberScope scope, FleetSettings settings) {
    return placeable(apis, settings).stream()
        .filter(kind -> isWatchable(apis.find(kind).orElseThrow(), owner, scope))
        .filter(
            kind ->
                kinds.stream()
                    .noneMatch(
                        it -> it.group().equals(kind.group()) && it.name().equals(kind.name())))
        .collect(Collectors.toSet());
  }

  private static boolean isWatchable(ApiResource resource, Owner owner, MemberScope scope) {
    return (resource.namespaced() || owner.confinedTo().isEmpty())
        && scope.covers(resource.kind(), resource.namespaced());
  }

  private static boolean defines(Rendering rendering, Kind kind) {
    return rendering.objects().stream()
        .filter(item -> Footprint.isDefinition(item.id()))
        .filter(item -> item.id().name().endsWith("." + kind.group()))
        .map(Item::tree)
        .anyMatch(definition -> serves(definition, kind));
  }

  private static boolean serves(ObjectNode definition, Kind kind) {
    return definition.at("/spec/names/kind").asString("").equals(kind.name())
        && definition
            .at("/spec/versions")
            .valueStream()
            .filter(version -> version.path("served").asBoolean(false))
            .anyMatch(version -> version.path("name").asString("").equals(kind.version()));
  }

  /** Whether the object's kind is not served yet, and the placement itself brings its CRD. */
  boolean awaitsDefinition(ObjectId id) {
    return !awaited.isEmpty() && awaited.contains(id.type());
  }

  /** Why the member cannot take this object now. */
  Optional<ObjectState> obstacle(ObjectId id) {
    if (awaitsDefinition(id)) {
      return Optional.of(ObjectState.failed(Reasons.NOT_AVAILABLE_YET, "It waits for its CRD"));
    }
    Optional<ApiResource> served = apis.find(id.type());
    if (served.isPresent() && served.get().namespaced() != id.namespace().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        ObjectState.failed(
            Reasons.NOT_SERVED,
            "The member does not serve "
                + id.type()
                + (served.isPresent() ? " in the hub's scope" : "")
                + apis.doubt(id.type()).map(doubt -> ": " + doubt).orElse("")));
  }

  /** The kinds that the owner may watch, each at a version that the member serves. */
  Set<Kind> watchable(Owner owner, MemberScope scope, ReportBuilder report) {
    Set<Kind> watchable = new HashSet<>();
    for (Kind kind : kinds) {
      Optional<ApiResource> served =
          apis.find(kind).or(() -> apis.versions(kind.group(), kind.name()).stream().findFirst());
      served
          .filter(resource -> isWatchable(resource, owner, scope))
          .ifPresent(resource -> watchable.add(resource.kind()));
      if (served.isEmpty() && scope.covers(kind, /* namespaced= */ true)) {
        apis.doubtAboutGroup(kind.group()).ifPresent(doubt -> report.unreadable(kind, doubt));
      }
    }
    return watchable;
  }
}
