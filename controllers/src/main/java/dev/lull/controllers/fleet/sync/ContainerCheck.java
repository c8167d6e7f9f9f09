package dev.lull.controllers.fleet.sync;

import com.google.common.base.Strings;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.kinds.Occupants;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds out, during one pass, whether deleting a Namespace or CRD would take anything with it. It
 * watches the metadata of all that could be inside, until the answer is known.
 */
final class ContainerCheck {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Cluster member;
  private final MemberCaches.View view;
  private final Work work;
  private final SyncCache cache;
  private final WakeTime wake;
  private final Set<String> deleted = new HashSet<>();
  private boolean refreshed;
  private boolean undecided;

  ContainerCheck(
      Cluster member, MemberCaches.View view, Work work, SyncCache cache, WakeTime wake) {
    this.member = member;
    this.view = view;
    this.work = work;
    this.cache = cache;
    this.wake = wake;
  }

  /** Notes an object that this pass would have deleted, if it were not suspended. */
  void countAsDeleted(RawObject object) {
    deleted.add(object.uid());
  }

  /** Whether a later pass has to finish a check. */
  boolean isUndecided() {
    return undecided;
  }

  /** Deletes what is certainly empty, releases what is not, and in doubt waits for a while. */
  Step stepFor(ObjectNode container) {
    ObjectId id = ObjectId.of(container);
    Instant now = member.clock().instant();
    Instant since = cache.checkedSince().computeIfAbsent(id, any -> now);
    boolean isNamespace = Footprint.isNamespace(id);
    // A kind that was defined a moment ago may have objects here already.
    if (isNamespace && since.equals(now) && !refreshed && !work.suspended()) {
      member.refreshApis();
      refreshed = true;
    }
    ApiCatalog apis = member.apis();
    Instant deadline = work.suspended() ? now : since.plus(PATIENCE);
    Optional<String> doubt = isNamespace ? doubtAboutNamespaces(apis) : doubtAbout(container, apis);
    if (doubt.isPresent()) {
      return waitUntil(deadline, unreadable(doubt.get()));
    }
    String namespace = isNamespace ? id.name() : "";
    List<Watch> watches =
        (isNamespace ? inNamespaces(apis) : definedBy(container, apis).stream())
            .map(resource -> view.occupants(resource.kind(), namespace))
            .toList();
    // Each is asked, so that all use up their patience at the same time.
    List<Watch.Lag> behind =
        watches.stream().flatMap(watch -> watch.lag(PATIENCE).stream()).toList();
    if (!behind.isEmpty()) {
      Watch.Lag first = behind.get(0);
      return waitUntil(first.awaitedUntil().orElse(now), unreadable(first.trouble()));
    }
    List<RawObject> inside =
        watches.stream()
            .map(Watch::cache)
            .flatMap(found -> (isNamespace ? found.inNamespace(namespace) : found.all()).stream())
            .toList();
    try {
      return judge(inside, isNamespace, apis, deadline);
    } catch (ApiException e) {
      return waitUntil(deadline, unreadable(Strings.nullToEmpty(e.getMessage())));
    }
  }

  private Step judge(
      List<RawObject> inside, boolean isNamespace, ApiCatalog apis, Instant deadline) {
    Occupants occupants = new Occupants(deleted, (reference, in) -> owner(reference, in, apis));
    Optional<ObjectNode> staying =
        inside.stream()
            .map(RawObject::tree)
            .filter(object -> !Occupants.isGenerated(object) && !occupants.isGoing(object))
            .findFirst();
    if (staying.isPresent()) {
      return holding(staying.get());
    }
    // The operator that is deleted next may have to finalize the last objects of a CRD.
    return isNamespace || inside.isEmpty() || work.suspended()
        ? Step.DELETE
        : waitUntil(deadline, holding(inside.get(0).tree()));
  }

  private Optional<ObjectNode> owner(JsonNode reference, String namespace, ApiCatalog apis) {
    String apiVersion = reference.path("apiVersion").asString("");
    String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    return apis.versions(group, reference.path("kind").asString("")).stream()
        .findFirst()
        .flatMap(
            resource ->
                member.getLive(
                    resource.kind(),
                    Key.of(
                        resource.namespaced() ? namespace : "",
                        reference.path("name").asString(""))))
        .map(RawObject::tree);
  }

  /** The kinds that Kubernetes deletes with a Namespace, and that someone could miss. */
  private static Stream<ApiResource> inNamespaces(ApiCatalog apis) {
    return apis.resources().stream()
        .filter(ApiResource::namespaced)
        .filter(it -> !Collections.disjoint(it.verbs(), List.of("delete", "deletecollection")))
        .filter(resource -> !Occupants.isTransient(resource.kind()));
  }

  private static Optional<String> doubtAboutNamespaces(ApiCatalog apis) {
    return apis.failure()
        .or(
            () ->
                apis.stale().entrySet().stream()
                    .map(it -> it.getKey() + ": " + it.getValue())
                    .findFirst())
        .or(
            () ->
                inNamespaces(apis)
                    .filter(it -> !it.verbs().containsAll(List.of("list", "watch")))
                    .map(it -> it.kind() + " cannot be watched")
                    .findFirst());
  }

  private static Optional<ApiResource> definedBy(ObjectNode definition, ApiCatalog apis) {
    JsonNode spec = definition.path("spec");
    return apis
        .versions(spec.path("group").asString(""), spec.at("/names/kind").asString(""))
        .stream()
        .filter(resource -> resource.plural().equals(spec.at("/names/plural").asString("")))
        .findFirst();
  }

  private static Optional<String> doubtAbout(ObjectNode definition, ApiCatalog apis) {
    return Optional.of("its kind is not served")
        .filter(any -> definedBy(definition, apis).isEmpty());
  }

  private Step waitUntil(Instant deadline, Step afterwards) {
    if (!member.clock().instant().isBefore(deadline)) {
      return afterwards;
    }
    wake.at(deadline);
    undecided = true;
    return Step.WAIT;
  }

  private static Step holding(ObjectNode object) {
    return Step.leave("It still holds " + ObjectId.of(object));
  }

  private static Step unreadable(String cause) {
    return Step.leave(StatusText.abbreviate("What it holds cannot be read: " + cause));
  }
}
