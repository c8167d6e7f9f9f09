package dev.lull.controllers.fleet.credential;

import static dev.lull.controllers.fleet.credential.Manifests.BINDING;
import static dev.lull.controllers.fleet.credential.Manifests.CLUSTER_BINDING;
import static dev.lull.controllers.fleet.credential.Manifests.CLUSTER_ROLE;
import static dev.lull.controllers.fleet.credential.Manifests.ROLE;
import static dev.lull.controllers.fleet.credential.Manifests.SECRET;
import static dev.lull.controllers.fleet.credential.Manifests.SERVICE_ACCOUNT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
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
    member.apply(owned(SERVICE_ACCOUNT, key(), owner));
    if (scope.isLimited()) {
      member.apply(owned(CLUSTER_ROLE, Key.of(name), owner).set("rules", clusterRules()));
    }
    for (String namespace : scope.namespaces()) {
      Key there = Key.of(namespace, name);
      member.apply(owned(ROLE, there, owner).set("rules", namespaceRules(scope)));
      ObjectNode binding = owned(BINDING, there, owner);
      bind(binding, ROLE, name);
      member.apply(binding);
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

  private static void delete(Cluster member, Kind kind, Key key) {
    member.getLive(kind, key).ifPresent(member::delete);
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

  /** Which cluster it is, its Nodes, what it serves, and the account's own renewal and end. */
  private ArrayNode clusterRules() {
    return rules(
        rule("", "namespaces", "get", "list", "watch").set("resourceNames", only("kube-system")),
        rule("", "nodes", "list", "watch"),
        rule("apiextensions.k8s.io", "customresourcedefinitions", "list", "watch"),
        rule("apiregistration.k8s.io", "apiservices", "list", "watch"),
        rule("", "serviceaccounts/token", "create").set("resourceNames", only(name)),
        rule(CLUSTER_BINDING.group(), "clusterrolebindings", "get", "delete")
            .set("resourceNames", only(name)));
  }

  /**
   * A wildcard for the verbs would take in escalate, bind and impersonate. One for the core group
   * would take in exec, tokens, and the Namespace itself with its Pod Security labels.
   */
  private static ArrayNode namespaceRules(MemberScope scope) {
    String[] verbs = {"get", "list", "watch", "create", "update", "patch", "delete"};
    return rules(
        rule(List.of(""), MemberScope.CORE_RESOURCES.values(), verbs),
        rule(scope.groups(), List.of("*"), verbs));
  }

  private static ArrayNode rules(ObjectNode... rules) {
    return Json.MAPPER.createArrayNode().addAll(List.of(rules));
  }

  private static ObjectNode rule(String group, String resource, String... verbs) {
    return rule(List.of(group), List.of(resource), verbs);
  }

  private static ObjectNode rule(
      Collection<String> groups, Collection<String> resources, String... verbs) {
    ObjectNode rule = Json.object();
    groups.forEach(rule.putArray("apiGroups")::add);
    resources.forEach(rule.putArray("resources")::add);
    List.of(verbs).forEach(rule.putArray("verbs")::add);
    return rule;
  }

  private static ArrayNode only(String name) {
    return Json.MAPPER.createArrayNode().add(name);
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

  private ObjectNode owned(Kind kind, Key key, String owner) {
    ObjectNode manifest = Manifests.of(kind, key);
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
