package dev.lull;

import com.google.common.collect.ImmutableSet;
import dev.lull.model.Key;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/**
 * A right that a controller needs.
 *
 * @param namespace where it holds; empty for the whole cluster
 * @param group the API group, or {@code *}
 * @param resource such as {@code pods}, {@code pods/status} or {@code *}
 */
public record RbacRule(String namespace, String group, String resource, Set<String> verbs) {
  /** Sorts the verbs. */
  public RbacRule {
    verbs = ImmutableSet.copyOf(new TreeSet<>(verbs));
  }

  /** A right in the whole cluster. */
  public static RbacRule of(String group, String resource, String... verbs) {
    return new RbacRule("", group, resource, ImmutableSet.copyOf(verbs));
  }

  /** The same right in one namespace only. */
  public RbacRule inNamespace(String only) {
    return new RbacRule(only, group, resource, verbs);
  }

  /**
   * The roles and bindings, all called {@code name}, that give a ServiceAccount exactly these
   * rights: a ClusterRole, and a Role in each namespace that the rules name.
   */
  public static List<ObjectNode> manifests(String name, Key serviceAccount, List<RbacRule> rules) {
    return RbacManifests.of(name, serviceAccount, rules);
  }
}
