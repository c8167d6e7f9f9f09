package dev.lull.controllers.fleet.source;

import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.api.ResourceSelector.Scope;
import dev.lull.model.Kind;
import java.util.List;
import java.util.function.Predicate;

/**
 * What a placement's selectors could select, whatever the hub holds and however it is labelled.
 *
 * @param ownNamespace empty for a ClusterResourcePlacement
 */
public record Reach(String ownNamespace, List<ResourceSelector> terms) {
  private static final Kind NAMESPACE = Kind.of("v1", "Namespace");
  private static final Kind ENVELOPE =
      new Kind(FleetApi.GROUP, FleetApi.VERSION, "ResourceEnvelope");

  /**
   * Whether an object could be selected by way of something that has not been read.
   *
   * @param unread whether an object may be on the hub although it has not been found
   */
  public boolean covers(ObjectId id, Predicate<ObjectId> unread) {
    return terms.stream().anyMatch(term -> covers(term, id, unread));
  }

  private boolean covers(ResourceSelector term, ObjectId id, Predicate<ObjectId> unread) {
    String namespace = id.namespace();
    if (FleetApi.isEnvelope(term.group(), term.kind())) {
      String home = term.kind().equals(ENVELOPE.name()) ? namespace : "";
      return (term.kind().equals(ENVELOPE.name()) ? looksInto(namespace) : ownNamespace.isEmpty())
          && unread.test(ObjectId.of(term.type(), home, term.name()));
    }
    if (term.selectsNamespaces() && !namespace.isEmpty()) {
      return ownNamespace.isEmpty()
          && term.selectionScope() == Scope.NamespaceWithResources
          && allows(term, namespace)
          && (unread.test(id)
              || unread.test(ObjectId.of(NAMESPACE, "", namespace))
              || unread.test(ObjectId.of(ENVELOPE, namespace, "")));
    }
    return term.group().equals(id.group())
        && term.kind().equals(id.kind())
        && allows(term, id.name())
        && (namespace.isEmpty() ? ownNamespace.isEmpty() : looksInto(namespace))
        && unread.test(id);
  }

  /** Whether the terms for namespaced kinds apply there. */
  private boolean looksInto(String namespace) {
    return ownNamespace.isEmpty()
        ? terms.stream()
            .anyMatch(
                term ->
                    term.selectsNamespaces()
                        && term.selectionScope() == Scope.NamespaceWithResourceSelectors
                        && term.name().equals(namespace))
        : ownNamespace.equals(namespace);
  }

  private static boolean allows(ResourceSelector term, String name) {
    return term.name().isEmpty() || term.name().equals(name);
  }
}
