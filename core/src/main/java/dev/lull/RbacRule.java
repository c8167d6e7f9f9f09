package dev.lull;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSet;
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
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * A right that a controller needs.
 *
 * @param namespace where it holds; empty for the whole cluster
 * @param group the API group, or {@code *}
 * @param resource such as {@code pods}, {@code pods/status} or {@code *}
 * @param names the objects that it reaches; empty for all
 */
public record RbacRule(
    String namespace, String group, String resource, Set<String> verbs, Set<String> names) {
  private static final String RBAC = "rbac.authorization.k8s.io";

  /** Sorts the verbs and names. */
  public RbacRule {
    verbs = ImmutableSet.copyOf(new TreeSet<>(verbs));
    names = ImmutableSet.copyOf(new TreeSet<>(names));
  }

  /** A right over every object of a resource. */
  public RbacRule(String namespace, String group, String resource, Set<String> verbs) {
    this(namespace, group, resource, verbs, Set.of());
  }

  /** A right in the whole cluster. */
  public static RbacRule of(String group, String resource, String... verbs) {
    return new RbacRule("", group, resource, ImmutableSet.copyOf(verbs));
  }

  /** The same right in one namespace only. */
  public RbacRule inNamespace(String only) {
    return new RbacRule(only, group, resource, verbs, names);
  }

  /** The same right over only the objects of these names. */
  public RbacRule named(String... only) {
    checkArgument(only.length > 0, "Name at least one object; a rule with no names reaches all");
    return new RbacRule(namespace, group, resource, verbs, ImmutableSet.copyOf(only));
  }

  /**
   * The roles and bindings, all called {@code name}, that give a ServiceAccount exactly these
   * rights: a ClusterRole, and a Role in each namespace that the rules name.
   */
  public static List<ObjectNode> manifests(String name, Key serviceAccount, List<RbacRule> rules) {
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
                rule.names().forEach(only -> entry.withArrayProperty("resourceNames").add(only));
                rule.verbs().forEach(entry.putArray("verbs")::add);
              }
              ObjectNode binding = manifest(kind + "Binding", namespace, name);
              binding
                  .putObject("roleRef")
                  .put("apiGroup", RBAC)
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

  /** One rule for each namespace, resource and set of names, in a fixed order. */
  public static List<RbacRule> merged(Collection<RbacRule> rules) {
    Map<RbacRule, Set<String>> verbs =
        new TreeMap<>(
            Comparator.comparing(RbacRule::namespace)
                .thenComparing(RbacRule::group)
                .thenComparing(RbacRule::resource)
                .thenComparing(rule -> String.join("/", rule.names())));
    rules.forEach(rule -> verbs.computeIfAbsent(rule, r -> new HashSet<>()).addAll(rule.verbs()));
    List<RbacRule> merged = new ArrayList<>();
    verbs.forEach(
        (rule, all) ->
            merged.add(
                new RbacRule(rule.namespace(), rule.group(), rule.resource(), all, rule.names())));
    return List.copyOf(merged);
  }

  private static ObjectNode manifest(String kind, String namespace, String name) {
    ObjectNode manifest = Json.object().put("apiVersion", RBAC + "/v1").put("kind", kind);
    ObjectNode metadata = manifest.putObject("metadata").put("name", name);
    if (!namespace.isEmpty()) {
      metadata.put("namespace", namespace);
    }
    return manifest;
  }
}
