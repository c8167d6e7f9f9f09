package dev.lull;

import dev.lull.model.Json;
import dev.lull.model.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Spells rules as roles and bindings. */
final class RbacManifests {
  private static final String GROUP = "rbac.authorization.k8s.io";

  private RbacManifests() {}

  static List<ObjectNode> of(String name, Key serviceAccount, List<RbacRule> rules) {
    List<ObjectNode> manifests = new ArrayList<>();
    merged(rules).stream()
        .collect(Collectors.groupingBy(RbacRule::namespace, TreeMap::new, Collectors.toList()))
        .forEach(
            (namespace, here) -> {
              String kind = namespace.isEmpty() ? "ClusterRole" : "Role";
              ObjectNode role = manifest(kind, namespace, name);
              for (RbacRule rule : here) {
                ObjectNode entry = role.withArrayProperty("rules").addObject();
                entry.putArray("apiGroups").add(rule.group());
                entry.putArray("resources").add(rule.resource());
                rule.verbs().forEach(entry.putArray("verbs")::add);
              }
              ObjectNode binding = manifest(kind + "Binding", namespace, name);
              binding
                  .putObject("roleRef")
                  .put("apiGroup", GROUP)
                  .put("kind", kind)
                  .put("name", name);
              binding
                  .putArray("subjects")
                  .addObject()
                  .put("kind", "ServiceAccount")
                  .put("namespace", serviceAccount.namespace())
                  .put("name", serviceAccount.name());
              manifests.add(role);
              manifests.add(binding);
            });
    return manifests;
  }

  /** One rule for each namespace and resource, in a fixed order. */
  static List<RbacRule> merged(Collection<RbacRule> rules) {
    Map<RbacRule, Set<String>> verbs =
        new TreeMap<>(
            Comparator.comparing(RbacRule::namespace)
                .thenComparing(RbacRule::group)
                .thenComparing(RbacRule::resource));
    rules.forEach(rule -> verbs.computeIfAbsent(rule, r -> new HashSet<>()).addAll(rule.verbs()));
    List<RbacRule> merged = new ArrayList<>();
    verbs.forEach(
        (rule, all) ->
            merged.add(new RbacRule(rule.namespace(), rule.group(), rule.resource(), all)));
    return List.copyOf(merged);
  }

  private static ObjectNode manifest(String kind, String namespace, String name) {
    ObjectNode manifest = Json.object().put("apiVersion", GROUP + "/v1").put("kind", kind);
    ObjectNode metadata = manifest.putObject("metadata").put("name", name);
    if (!namespace.isEmpty()) {
      metadata.put("namespace", namespace);
    }
    return manifest;
  }
}
