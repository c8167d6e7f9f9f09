package dev.lull.controllers.identity;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSet;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How Pod identity runs.
 *
 * @param namespaces where tokens are issued, and the derived RBAC rules allow it. If there are
 *     none, the rules allow no token, and only the rights that it runs with decide.
 * @param listen the token endpoint's address; without one, nothing listens
 * @param node the one node whose Pods this instance serves. Such an instance writes nothing, and
 *     must not take part in leader election.
 */
public record IdentitySettings(
    Set<String> namespaces, Optional<InetSocketAddress> listen, Optional<String> node) {
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
  private static final Pattern NODE = Pattern.compile("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?");

  /** Assignments and status for the whole cluster, and no token endpoint. */
  public static final IdentitySettings DEFAULT =
      new IdentitySettings(Set.of(), Optional.empty(), Optional.empty());

  /** Refuses what cannot be the name of a namespace or a node. */
  public IdentitySettings {
    namespaces = ImmutableSet.copyOf(namespaces);
    for (String namespace : namespaces) {
      checkArgument(
          NAMESPACE.matcher(namespace).matches(),
          "'%s' is not a namespace's name; tokens are granted one namespace at a time",
          namespace);
    }
    node.ifPresent(
        name -> checkArgument(NODE.matcher(name).matches(), "'%s' is not a node's name", name));
  }
}
