package dev.lull.controllers.fleet.credential;

import static dev.lull.controllers.fleet.credential.Manifests.BINDING;
import static dev.lull.controllers.fleet.credential.Manifests.CLUSTER_BINDING;
import static dev.lull.controllers.fleet.credential.Manifests.CLUSTER_ROLE;
import static dev.lull.controllers.fleet.credential.Manifests.ROLE;
import static dev.lull.controllers.fleet.credential.Manifests.SECRET;
import static dev.lull.controllers.fleet.credential.Manifests.SERVICE_ACCOUNT;
import static dev.lull.controllers.fleet.credential.Manifests.delete;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.lull.Cluster;
import dev.lull.RbacRule;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The agent's ServiceAccount on a member, with its roles. Deleting it revokes all its tokens, even
 * those that a thief has made with a stolen one.
 *
 * <p>Its ClusterRoleBinding owns the rest, so that the account can remove itself with one request.
 * Its namespaces never change: another list gets another account.
 *
 * @param name of the ServiceAccount in {@code kube-system}, and of its roles and bindings
 */
public record Account(String name) {
  private static final String NAMESPACES = FleetApi.GROUP + "/namespaces";

  /**
   * One for each hub and name, so that leaving one fleet does not cut off another.
   *
   * @param namespaces empty for all
   */
  public static Account of(String hubId, String member, Set<String> namespaces) {
    return new Account("lull-" + member + "-" + Ascii.truncate(hubId, 8, "")).limitedTo(namespaces);
  }

  Account limitedTo(Set<String> namespaces) {
    String list = String.join(",", new TreeSet<>(namespaces));
    String digest = Hashing.sha256().hashString(list, UTF_8).toString().substring(0, 8);
    return new Account(name + "-" + (namespaces.isEmpty() ? "all" : digest));
  }

  /** Of the ServiceAccount. */
  public Key key() {
    return Key.of("kube-system", name);
  }

  /** Makes what is missing. The scope's namespaces must exist. */
  public void ensure(Cluster member, MemberScope scope) {
    // An account that has left may still await the garbage collector. Its tokens must not return.
    if (member.getLive(CLUSTER_BINDING, Key.of(name)).isEmpty()) {
      delete(member, SERVICE_ACCOUNT, key());
    }
    ObjectNode anchor = Manifests.of(CLUSTER_BINDING, Key.of(name));
    if (scope.isLimited()) {
      anchor
          .withObject("/metadata/annotations")
          .put(NAMESPACES, String.join(",", scope.namespaces()));
    }
    bind(anchor, CLUSTER_ROLE, scope.isLimited() ? name : "cluster-admin");
    String owner = member.apply(anchor).at("/metadata/uid").asString();
    member.apply(owned(Manifests.of(SERVICE_ACCOUNT, key()), owner));
    if (scope.isLimited()) {
      for (ObjectNode manifest : RbacRule.manifests(name, key(), rules(scope))) {
        if (!manifest.path("kind").asString().equals(CLUSTER_BINDING.name())) {
          member.apply(owned(manifest, owner));
        }
      }
    }
  }

  /** Whether {@link #ensure} would keep the ServiceAccount, and so its tokens. */
  public boolean isIntact(Cluster cluster) {
    return partsOn(cluster).allMatch(Optional::isPresent);
  }

  /** Whether it, or the binding that owns it, is on this cluster. */
  public boolean isOn(Cluster cluster) {
    return partsOn(cluster).anyMatch(Optional::isPresent);
  }

  private Stream<Optional<RawObject>> partsOn(Cluster cluster) {
    return Stream.of(
        cluster.getLive(CLUSTER_BINDING, Key.of(name)), cluster.getLive(SERVICE_ACCOUNT, key()));
  }

  /** With an administrator's rights. The binding goes last, since it says where the roles are. */
  public void remove(Cluster member) {
    Optional<RawObject> anchor = member.getLive(CLUSTER_BINDING, Key.of(name));
    delete(member, SERVICE_ACCOUNT, key());
    delete(member, SECRET, key());
    for (String namespace : namespacesOf(anchor)) {
      delete(member, BINDING, Key.of(namespace, name));
      delete(member, ROLE, Key.of(namespace, name));
    }
    delete(member, CLUSTER_ROLE, Key.of(name));
    anchor.ifPresent(member::delete);
  }

  /** With its own token it can only give up its rights. The garbage collector does the rest. */
  public void removeItself(Cluster member, MemberScope scope) {
    scope.namespaces().forEach(namespace -> delete(member, BINDING, Key.of(namespace, name)));
    delete(member, CLUSTER_BINDING, Key.of(name));
  }

  private static List<String> namespacesOf(Optional<RawObject> anchor) {
    return Splitter.on(',')
        .omitEmptyStrings()
        .splitToList(
            anchor
                .map(found -> found.tree().at("/metadata/annotations").path(NAMESPACES))
                .map(list -> list.asString(""))
                .orElse(""));
  }

  /** Those of the scope, and the account's own renewal and end. */
  private List<RbacRule> rules(MemberScope scope) {
    List<RbacRule> rules = new ArrayList<>(ScopeRights.of(scope));
    rules.add(RbacRule.of("", "serviceaccounts/token", "create").named(name));
    rules.add(
        RbacRule.of(CLUSTER_BINDING.group(), "clusterrolebindings", "get", "delete").named(name));
    return rules;
  }

  private void bind(ObjectNode binding, Kind roleKind, String role) {
    binding
        .putObject("roleRef")
        .put("apiGroup", roleKind.group())
        .put("kind", roleKind.name())
        .put("name", role);
    binding
        .putArray("subjects")
        .addObject()
        .put("kind", SERVICE_ACCOUNT.name())
        .put("namespace", key().namespace())
        .put("name", name);
  }

  private ObjectNode owned(ObjectNode manifest, String owner) {
    manifest
        .withObjectProperty("metadata")
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", CLUSTER_BINDING.apiVersion())
        .put("kind", CLUSTER_BINDING.name())
        .put("name", name)
        .put("uid", owner);
    return manifest;
  }
}
