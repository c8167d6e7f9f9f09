package dev.lull.controllers.fleet.sync;

import com.google.common.base.Strings;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.kinds.DataOwners;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.kinds.Occupants;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.ApiException;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds out, during one pass, whether deleting a Namespace, a CRD or a custom resource would take
 * something with it that must stay. It watches the metadata of all that could go along, until the
 * answer is known.
 */
final class CascadeCheck {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Cluster member;
  private final MemberCaches.View view;
  private final Work work;
  private final SyncCache cache;
  private final WakeTime wake;
  private final OwnerReader owners;
  private final Set<String> deleted = new HashSet<>();

  /** By namespace, so that a pass which deletes many custom resources looks only once. */
  private final Map<String, DataOwners> dataOwners = new HashMap<>();

  private boolean refreshed;
  private boolean undecided;
  private boolean awaitsOwners;

  CascadeCheck(Cluster member, MemberCaches.View view, Work work, SyncCache cache, WakeTime wake) {
    this.member = member;
    this.view = view;
    this.work = work;
    this.cache = cache;
    this.wake = wake;
    this.owners = new OwnerReader(member);
  }

  /** Notes an object that this pass would have deleted, if it were not suspended. */
  void countAsDeleted(RawObject object) {
    deleted.add(object.uid());
  }

  /** Whether a later pass has to finish a check. */
  boolean isUndecided() {
    return undecided;
  }

  /** Whether that is so for a custom resource. */
  boolean awaitsOwners() {
    return awaitsOwners;
  }

  /** Deletes what certainly takes nothing along, releases what does, and in doubt waits a while. */
  Step stepFor(ObjectNode object) {
    ObjectId id = ObjectId.of(object);
    Instant now = member.clock().instant();
    Instant since = cache.checkedSince().computeIfAbsent(id, any -> now);
    Instant deadline = work.suspended() ? now : since.plus(PATIENCE);
    // A kind that was defined a moment ago may have objects here already.
    if (Footprint.isNamespace(id) && since.equals(now) && !refreshed && !work.suspended()) {
      member.refreshApis();
      refreshed = true;
    }
    if (Footprint.isContainer(id)) {
      return forContainer(object, deadline);
    }
    Step step = forOwner(object, deadline);
    awaitsOwners |= step.action() == Step.Action.WAIT;
    return step;
  }

  private Step forContainer(ObjectNode container, Instant deadline) {
    ObjectId id = ObjectId.of(container);
    boolean isNamespace = Footprint.isNamespace(id);
    ApiCatalog apis = member.apis();
    Optional<String> doubt = isNamespace ? doubtAboutNamespaces(apis) : doubtAbout(container, apis);
    if (doubt.isPresent()) {
      return waitUntil(deadline, unreadable(doubt.get()));
    }
    return look(
        isNamespace ? inNamespaces(apis) : definedBy(container, apis).stream(),
        isNamespace ? id.name() : "",
        deadline,
        inside -> judge(inside, isNamespace, deadline));
  }

  private Step forOwner(ObjectNode owner, Instant deadline) {
    String namespace = ObjectId.of(owner).namespace();
    DataOwners known = dataOwners.get(namespace);
    if (known != null) {
      return known
          .ownedBy(owner)
          .map(data -> Step.leave("It owns " + data + ", which holds data, and cascade is false"))
          .orElse(Step.DELETE);
    }
    return look(
        member.apis().resources().stream()
            .filter(it -> Kinds.holdsData(it.kind()) && (it.namespaced() || namespace.isEmpty())),
        namespace,
        deadline,
        found -> {
          dataOwners.put(namespace, owners.of(found, !namespace.isEmpty()));
          return forOwner(owner, deadline);
        });
  }

  /** Judges the objects of these kinds in a namespace, or in all, once they are known. */
  private Step look(
      Stream<ApiResource> kinds,
      String namespace,
      Instant deadline,
      Function<List<RawObject>, Step> judge) {
    List<Watch> watches = kinds.map(it -> view.occupants(it.kind(), namespace)).toList();
    // Each is asked, so that all use up their patience at the same time.
    List<Watch.Lag> behind =
        watches.stream().flatMap(watch -> watch.lag(PATIENCE).stream()).toList();
    if (!behind.isEmpty()) {
      Watch.Lag first = behind.get(0);
      return waitUntil(first.awaitedUntil().orElse(Instant.MIN), unreadable(first.trouble()));
    }
    List<RawObject> inside =
        watches.stream()
            .map(Watch::cache)
            .flatMap(
                found ->
                    (namespace.isEmpty() ? found.all() : found.inNamespace(namespace)).stream())
            .toList();
    try {
      return judge.apply(inside);
    } catch (ApiException e) {
      return waitUntil(deadline, unreadable(Strings.nullToEmpty(e.getMessage())));
    }
  }

  private Step judge(List<RawObject> inside, boolean isNamespace, Instant deadline) {
    Occupants occupants = new Occupants(deleted, owners::read);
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
    return Step.leave(StatusText.abbreviate("What it holds or owns cannot be read: " + cause));
  }
}
