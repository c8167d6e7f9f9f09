package dev.lull.controllers.fleet.source;

import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.api.ResourceSelector.Scope;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.api.SelectorProblem.Reason;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/** Gathers one {@link Selection}. */
final class Selector {
  private static final Kind SERVICE = Kind.of("v1", "Service");
  private static final Kind STATEFUL_SET = Kind.of("apps/v1", "StatefulSet");

  private final List<ResourceSelector> terms;
  private final String ownNamespace;
  private final Hub hub;
  private final Exclusions exclusions;

  private final SortedMap<ObjectId, ObjectNode> objects = new TreeMap<>(ApplyOrder.APPLY);
  private final Map<ObjectId, String> skipped = new TreeMap<>();
  private final Set<ObjectId> terminating = new TreeSet<>();
  private final List<SelectorProblem> problems = new ArrayList<>();
  private final Set<String> wholeNamespaces = new HashSet<>();

  Selector(Placement placement, Hub hub, Exclusions exclusions) {
    this.terms = placement.spec().resourceSelectors();
    this.ownNamespace = placement.metadata().namespace();
    this.hub = hub;
    this.exclusions = exclusions;
  }

  Selection select() {
    for (int index = 0; index < terms.size(); index++) {
      Optional<Problem> problem = select(terms.get(index));
      if (problem.isPresent()) {
        String message = terms.get(index) + ": " + problem.get().cause();
        problems.add(
            new SelectorProblem(index, problem.get().reason(), StatusText.shorten(message, 500)));
      }
    }
    return new Selection(objects, skipped, terminating, problems);
  }

  private Optional<Problem> select(ResourceSelector term) {
    Optional<Hub.Served> served = hub.find(term.type());
    if (served.isEmpty()) {
      return problem(Reason.UnknownKind, "the hub does not serve this kind");
    }
    boolean namespaced = served.get().namespaced();
    String namespace = namespaced ? homeNamespace() : "";
    if (namespaced && namespace.isEmpty()) {
      return problem(
          Reason.WrongScope,
          "the kind is namespaced; use a ResourcePlacement, or select its Namespace with"
              + " selectionScope NamespaceWithResourceSelectors");
    }
    if (!namespaced && !ownNamespace.isEmpty()) {
      return problem(
          Reason.WrongScope, "the kind is cluster-scoped; use a ClusterResourcePlacement");
    }
    return excluded(served.get())
        .or(() -> namespaced ? exclusions.ofNamespace(namespace) : Optional.empty())
        .map(reason -> new Problem(Reason.Skipped, reason))
        .or(() -> takeAll(term, namespace));
  }

  private Optional<String> excluded(Hub.Served served) {
    if (FleetApi.isEnvelope(served.kind().group(), served.kind().name())) {
      return Optional.empty();
    }
    return served.watchable()
        ? exclusions.ofKind(served.kind())
        : Optional.of("the kind cannot be listed and watched");
  }

  /** Where the terms for namespaced kinds look; empty if there is no such place. */
  private String homeNamespace() {
    return !ownNamespace.isEmpty()
        ? ownNamespace
        : terms.stream()
            .filter(ResourceSelector::selectsNamespaces)
            .filter(term -> term.selectionScope() == Scope.NamespaceWithResourceSelectors)
            .map(ResourceSelector::name)
            .findFirst()
            .orElse("");
  }

  private Optional<Problem> takeAll(ResourceSelector term, String namespace) {
    List<ObjectNode> found = hub.objects(term, namespace);
    if (found.isEmpty()) {
      return term.name().isEmpty()
          ? problem(Reason.NoMatch, "nothing on the hub matches")
          : problem(Reason.NotFound, "it is not on the hub");
    }
    SortedMap<ObjectId, String> refused = new TreeMap<>();
    for (ObjectNode object : found) {
      ObjectId id = ObjectId.of(object);
      Optional<String> reason =
          exclusions
              .ofObject(object)
              .or(() -> generatedForService(id))
              .or(() -> generatedForStatefulSet(id));
      if (reason.isEmpty()) {
        objects.computeIfAbsent(id, absent -> Cleaning.clean(object));
        if (term.selectsNamespaces()
            && term.selectionScope() == Scope.NamespaceWithResources
            && wholeNamespaces.add(id.name())) {
          takeContents(id.name());
        }
      } else {
        refused.put(id, reason.get());
        if (Exclusions.terminating(object)) {
          terminating.add(id);
        } else {
          skipped.put(id, reason.get());
        }
      }
    }
    return refused.size() < found.size()
        ? Optional.empty()
        : problem(Reason.Skipped, refused.values().iterator().next());
  }

  private void takeContents(String namespace) {
    for (Hub.Served served : hub.namespacedKinds()) {
      Optional<String> excluded = excluded(served);
      if (excluded.isEmpty()) {
        takeAll(selector(served.kind(), ""), namespace);
      } else if (exclusions.isOnlyNamed(served.kind())) {
        hub.objects(selector(served.kind(), ""), namespace).stream()
            .filter(object -> exclusions.ofObject(object).isEmpty())
            .forEach(object -> skipped.put(ObjectId.of(object), excluded.get()));
      }
    }
  }

  /** Before Kubernetes 1.33, only its Service tells that an Endpoints object was generated. */
  private Optional<String> generatedForService(ObjectId id) {
    return Kinds.builtInName(id.type()).equals("Endpoints")
        ? hub.objects(selector(SERVICE, id.name()), id.namespace()).stream()
            .filter(service -> !service.at("/spec/selector").isEmpty())
            .findAny()
            .map(service -> Exclusions.GENERATED)
        : Optional.empty();
  }

  /** A StatefulSet's claims have no owner, and each member's StatefulSet makes its own. */
  private Optional<String> generatedForStatefulSet(ObjectId id) {
    return Kinds.builtInName(id.type()).equals("PersistentVolumeClaim")
        ? hub.objects(selector(STATEFUL_SET, ""), id.namespace()).stream()
            .filter(set -> Exclusions.isClaimOf(set, id.name()))
            .findAny()
            .map(set -> Exclusions.GENERATED)
        : Optional.empty();
  }

  private static ResourceSelector selector(Kind kind, String name) {
    return new ResourceSelector(
        kind.group(), kind.version(), kind.name(), name, null, Scope.NamespaceOnly);
  }

  private static Optional<Problem> problem(Reason reason, String cause) {
    return Optional.of(new Problem(reason, cause));
  }

  private record Problem(Reason reason, String cause) {}
}
