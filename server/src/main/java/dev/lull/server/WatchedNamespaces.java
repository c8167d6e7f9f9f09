package dev.lull.server;

import com.google.common.collect.ImmutableSortedSet;
import dev.lull.Manager;
import dev.lull.internal.runtime.ManagerBuilder;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The namespaces that a manager is limited to, which its admission webhooks follow. */
record WatchedNamespaces(boolean all, Set<String> names) {
  static final String LABEL = "kubernetes.io/metadata.name";

  static WatchedNamespaces only(Collection<String> names) {
    return new WatchedNamespaces(false, ImmutableSortedSet.copyOf(names));
  }

  static WatchedNamespaces of(Manager.Builder builder) {
    return ManagerBuilder.summaryOf(builder)
        .namespaces()
        .map(WatchedNamespaces::only)
        .orElse(new WatchedNamespaces(true, Set.of()));
  }

  boolean contains(String namespace) {
    return all || names.contains(namespace);
  }

  /**
   * Adds these namespaces to a webhook's list of them, if it has one. None is removed, so replicas
   * that disagree cannot fight.
   */
  void addTo(JsonNode webhook) {
    for (JsonNode requirement : webhook.at("/namespaceSelector/matchExpressions")) {
      if (requirement.path("key").asString("").equals(LABEL)
          && requirement.path("operator").asString("").equals("In")) {
        List<String> listed =
            requirement.path("values").valueStream().map(JsonNode::asString).toList();
        if (!listed.containsAll(names)) {
          // Sorted as in the manifests, so that applying those for the same names changes nothing.
          ArrayNode values = requirement.asObject().putArray("values");
          ImmutableSortedSet.<String>naturalOrder()
              .addAll(listed)
              .addAll(names)
              .build()
              .forEach(values::add);
        }
      }
    }
  }
}
