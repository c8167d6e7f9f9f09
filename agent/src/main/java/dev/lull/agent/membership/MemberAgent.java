package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import com.google.common.io.Resources;
import dev.lull.Cluster;
import dev.lull.RbacRule;
import dev.lull.agent.manifest.KubectlScalars;
import dev.lull.agent.yaml.YamlReader;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.HubCredential;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.credential.ScopeRights;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a pulling member holds of Lull's own: the agent's Deployment, its account and rights, its
 * NetworkPolicy and its Secret. The ClusterRole says whose agent it is and what was granted, since
 * an agent that has some namespaces only cannot change that. It is made first and removed last.
 *
 * @param namespace the agent's, on the member
 * @param hub tells one fleet from another
 */
record MemberAgent(String namespace, String member, String hub) {
  /** Of the Deployment, its ServiceAccount and NetworkPolicy, and the Lease of its replicas. */
  private static final String NAME = "lull-member";

  private static final String HUB = FleetApi.GROUP + "/pulls-from";
  private static final Kind DEPLOYMENT = Kind.of("apps/v1", "Deployment");
  private static final Kind NETWORK_POLICY = Kind.of("networking.k8s.io/v1", "NetworkPolicy");
  private static final String CONTAINER = "/spec/template/spec/containers/0";

  MemberAgent {
    checkArgument(
        namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?") && !namespace.startsWith("kube-"),
        "--member-namespace must name a namespace that is not Kubernetes' own, not '%s'",
        namespace);
  }

  Key deployment() {
    return Key.of(namespace, NAME);
  }

  Key secret() {
    return Key.of(namespace, HubCredential.SECRET);
  }

  /** Of all its roles and bindings. A cluster may hold the agents of several hubs. */
  String role() {
    return NAME + "." + namespace;
  }

  /** Its ClusterRole, if that is there and is this member's and this hub's. */
  Optional<RawObject> find(Cluster cluster) {
    return anchor(cluster)
        .filter(found -> note(found, HUB).equals(hub))
        .filter(found -> note(found, HubCredential.MEMBER).equals(member));
  }

  private Optional<RawObject> anchor(Cluster cluster) {
    return cluster.getLive(Manifests.CLUSTER_ROLE, Key.of(role()));
  }

  private static String note(RawObject object, String key) {
    return object.tree().at("/metadata/annotations").path(key).asString("");
  }

  /** The image that it runs now. */
  Optional<String> image(Cluster cluster) {
    return cluster
        .getLive(DEPLOYMENT, deployment())
        .map(found -> found.tree().at(CONTAINER + "/image").asString());
  }

  /**
   * Refuses to replace another hub's agent, or another member's.
   *
   * @param isMember whether the hub has a member of this name
   */
  void checkRoom(Cluster cluster, Predicate<String> isMember) {
    Optional<RawObject> anchor = anchor(cluster);
    if (anchor.isPresent()) {
      String other = note(anchor.get(), HubCredential.MEMBER);
      checkState(
          note(anchor.get(), HUB).equals(hub),
          "This cluster already pulls from another hub, as %s; leave that one, or give another --member-namespace",
          other);
      checkState(
          other.equals(member) || !isMember.test(other),
          "This cluster has already joined as %s",
          other);
    } else {
      checkState(
          cluster
              .getLive(Manifests.SECRET, secret())
              .map(found -> note(found, HubCredential.MEMBER).equals(member))
              .orElse(true),
          "The member's Secret %s was not made by this join; delete it, or give another --member-namespace",
          secret());
    }
  }

  /** All but the namespaces, in the order in which to apply it. */
  List<ObjectNode> manifests(Grant grant, MemberScope scope, ObjectNode secret, String image) {
    List<ObjectNode> manifests =
        new ArrayList<>(RbacRule.manifests(role(), deployment(), rules(scope)));
    ObjectNode notes = manifests.get(0).withObject("/metadata/annotations");
    notes.put(HUB, hub).put(HubCredential.MEMBER, member);
    grant.notes().forEach(notes::put);

    ObjectNode deployment = Manifests.of(DEPLOYMENT, deployment()).set("spec", deploymentSpec());
    deployment
        .withObject(CONTAINER)
        .put("image", image)
        .withArrayProperty("args")
        .add("--namespace=" + namespace);
    manifests.addAll(
        List.of(
            Manifests.of(Manifests.SERVICE_ACCOUNT, deployment()),
            secret,
            networkPolicy(deployment),
            deployment));
    return manifests;
  }

  /**
   * Lets nothing in: the agent only dials out, and a kubelet's probes always pass. Policies add up,
   * so any rule here would open what the member's administrator has closed.
   */
  private ObjectNode networkPolicy(ObjectNode deployment) {
    ObjectNode policy = Manifests.of(NETWORK_POLICY, deployment());
    policy
        .putObject("spec")
        .set("podSelector", deployment.at("/spec/selector").deepCopy())
        .putArray("policyTypes")
        .add("Ingress");
    return policy;
  }

  /**
   * Even the rights to a whole cluster are in its own ClusterRole. A binding's role cannot change,
   * so one to cluster-admin would outlive the manifests of a narrower join.
   */
  private List<RbacRule> rules(MemberScope scope) {
    return Stream.concat(
            ScopeRights.of(scope).stream(),
            Stream.of(
                    RbacRule.of("", "secrets", "get", "list", "watch", "create", "patch", "delete"),
                    RbacRule.of("", "events", "create"),
                    RbacRule.of(Manifests.LEASE.group(), "leases", "get", "create", "update"))
                .map(rule -> rule.inNamespace(namespace)))
        .toList();
  }

  private static JsonNode deploymentSpec() {
    String name = "deployment.yaml";
    try {
      String text = Resources.toString(Resources.getResource(MemberAgent.class, name), UTF_8);
      return new YamlReader(KubectlScalars::read, problem -> {}).read(name, text).get(0).root();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Applies the {@link #manifests}, and removes what an earlier join granted beyond them. */
  void install(Cluster cluster, MemberScope scope, List<ObjectNode> manifests) {
    Optional<RawObject> earlier = anchor(cluster);
    for (String dropped : Sets.difference(namespacesOf(earlier), scope.namespaces())) {
      removeRights(cluster, dropped);
    }
    if (earlier.filter(found -> !note(found, HubCredential.MEMBER).equals(member)).isPresent()) {
      removeWork(cluster);
    }
    for (ObjectNode manifest : manifests) {
      if (!isStoredCredential(cluster, manifest)) {
        cluster.apply(manifest);
      }
    }
  }

  /** After a renewal the Secret's fields are the agent's, and an apply would take them back. */
  private boolean isStoredCredential(Cluster cluster, ObjectNode manifest) {
    Optional<Credential> wanted = Credential.in(manifest);
    return wanted.isPresent()
        && cluster
            .getLive(Manifests.SECRET, secret())
            .flatMap(found -> Credential.in(found.tree()))
            .equals(wanted);
  }

  /** Removes all but the ClusterRole and the namespace. No placed object is touched. */
  void stop(Cluster cluster, Consumer<String> progress) {
    Manifests.delete(cluster, Manifests.SECRET, secret());
    Manifests.delete(cluster, DEPLOYMENT, deployment());
    // A Pod takes a while to end, so it loses its rights now.
    Manifests.delete(cluster, Manifests.CLUSTER_BINDING, Key.of(role()));
    namespacesOf(anchor(cluster)).forEach(each -> removeRights(cluster, each));
    removeRights(cluster, namespace);
    Manifests.delete(cluster, Manifests.SERVICE_ACCOUNT, deployment());
    Manifests.delete(cluster, NETWORK_POLICY, deployment());
    removeWork(cluster);
    Manifests.delete(cluster, Manifests.LEASE, deployment());
    progress.accept(
        "member: the agent " + deployment() + " is removed, with its rights and Secrets");
  }

  /** Removes the ClusterRole, once nothing needs to recognise the cluster any more. */
  void forget(Cluster cluster) {
    Manifests.delete(cluster, Manifests.CLUSTER_ROLE, Key.of(role()));
  }

  private void removeRights(Cluster cluster, String where) {
    Manifests.delete(cluster, Manifests.BINDING, Key.of(where, role()));
    Manifests.delete(cluster, Manifests.ROLE, Key.of(where, role()));
  }

  /** The agent's copy of its work. */
  private void removeWork(Cluster cluster) {
    for (int part = 0; part < PullNames.MOST_PARTS; part++) {
      Manifests.delete(cluster, Manifests.SECRET, Key.of(namespace, PullNames.work("lull", part)));
    }
  }

  private static Set<String> namespacesOf(Optional<RawObject> anchor) {
    return anchor.map(Grant::notedOn).orElse(Grant.NONE).namespacesOrAll();
  }
}
