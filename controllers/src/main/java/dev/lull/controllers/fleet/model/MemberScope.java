package dev.lull.controllers.fleet.model;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Kind;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where Lull has rights on a member. The member's roles are made from it, and nothing outside it is
 * asked of the member.
 *
 * @param namespaces empty for the whole cluster
 * @param groups the API groups, other than the core group, whose kinds may be placed in those
 */
public record MemberScope(Set<String> namespaces, Set<String> groups) {
  /** That of a cluster's administrator. */
  public static final MemberScope ALL = new MemberScope(Set.of(), Set.of());

  /**
   * The core group's kinds, with their plurals. Quotas and limit ranges are left out since they
   * confine a namespace, and Endpoints since they can lead traffic into another.
   */
  public static final ImmutableMap<String, String> CORE_RESOURCES =
      ImmutableMap.of(
          "ConfigMap", "configmaps",
          "Event", "events",
          "PersistentVolumeClaim", "persistentvolumeclaims",
          "Pod", "pods",
          "PodTemplate", "podtemplates",
          "ReplicationController", "replicationcontrollers",
          "Secret", "secrets",
          "Service", "services",
          "ServiceAccount", "serviceaccounts");

  private static final String ENDPOINT_SLICES = "discovery.k8s.io";

  /** Sorts the sets. */
  public MemberScope {
    namespaces = ImmutableSortedSet.copyOf(namespaces);
    groups = ImmutableSortedSet.copyOf(groups);
  }

  /** These namespaces, with the groups that a member serves now. */
  public static MemberScope of(Set<String> namespaces, ApiCatalog apis) {
    return new MemberScope(
        namespaces,
        apis.resources().stream()
            .filter(resource -> resource.namespaced() && resource.verbs().contains("watch"))
            .map(resource -> resource.kind().group())
            .filter(group -> !namespaces.isEmpty() && mayBeGranted(group))
            .collect(Collectors.toSet()));
  }

  /** These namespaces, on a member that is taken to have served this group when it joined. */
  public static MemberScope serving(Set<String> namespaces, String group) {
    return new MemberScope(namespaces, mayBeGranted(group) ? Set.of(group) : Set.of());
  }

  private static boolean mayBeGranted(String group) {
    return !group.isEmpty() && !group.equals(ENDPOINT_SLICES);
  }

  /** Whether it is less than the whole cluster. */
  public boolean isLimited() {
    return !namespaces.isEmpty();
  }

  /** Whether Lull has rights in a namespace; the empty one stands for the cluster. */
  public boolean covers(String namespace) {
    return !isLimited() || namespaces.contains(namespace);
  }

  /** Whether Lull has rights to some objects of a kind. */
  public boolean covers(Kind kind, boolean namespaced) {
    boolean granted =
        kind.group().isEmpty()
            ? CORE_RESOURCES.containsKey(kind.name())
            : groups.contains(kind.group());
    return !isLimited() || (namespaced && granted);
  }

  /** The namespaces to watch; the empty one stands for all. */
  public Set<String> watched() {
    return isLimited() ? namespaces : Set.of("");
  }

  /** Whether it is one of the listed Namespaces, which are there and are not Lull's to write. */
  public boolean provides(ObjectId id) {
    return Footprint.isNamespace(id) && namespaces.contains(id.name());
  }

  /** Why Lull may not write an object. */
  public Optional<String> refusal(ObjectId id) {
    if (!covers(id.namespace())) {
      return Optional.of(describe());
    }
    if (covers(id.type(), true)) {
      return Optional.empty();
    }
    return Optional.of(
        mayBeGranted(id.group())
            ? "The member did not serve " + id.group() + " when it joined; run lull join again"
            : "A member that joined with --namespaces takes no " + id.kind());
  }

  /** A limited scope, for status. */
  public String describe() {
    return "Lull has rights on this member only inside the namespaces "
        + String.join(", ", namespaces);
  }
}
