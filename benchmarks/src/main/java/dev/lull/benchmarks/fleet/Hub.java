package dev.lull.benchmarks.fleet;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.benchmarks.harness.Run;
import dev.lull.controllers.fleet.api.FleetCrds;
import dev.lull.model.Json;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Reply;
import dev.lull.testkit.TestCluster;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A hub and its members. One cluster placement brings a namespace to them all, and each application
 * in it is a ConfigMap with a ResourcePlacement of the same name.
 */
final class Hub implements AutoCloseable {
  private static final String FLEET = "/apis/fleet.lull.dev/v1";
  private static final String MEMBERS = FLEET + "/memberclusters";
  private static final String CLUSTER_PLACEMENTS = FLEET + "/clusterresourceplacements";

  private final String id = "hub-" + UUID.randomUUID().toString().substring(0, 8);
  private final Servers server;
  private final Admin admin;
  private final int members;

  Hub(Run run, List<Kubeconfig> kubeconfigs) {
    server = Servers.start(run, "hub", 1);
    admin = cluster().admin();
    members = kubeconfigs.size();
    FleetCrds.all().forEach(admin::apply);
    for (String name : List.of(id, namespace())) {
      admin.create("/api/v1/namespaces", "metadata: {name: " + name + "}");
    }
    kubeconfigs.forEach(this::join);
    admin.apply(
        """
        apiVersion: fleet.lull.dev/v1
        kind: ClusterResourcePlacement
        metadata: {name: %1$s}
        spec:
          resourceSelectors:
          - {group: "", version: v1, kind: Namespace, name: %1$s, selectionScope: NamespaceOnly}
        """
            .formatted(namespace()));
  }

  private void join(Kubeconfig member) {
    ObjectNode secret = Json.object();
    secret.putObject("metadata").put("name", member.name());
    secret.putObject("stringData").put("kubeconfig", member.text());
    admin.create("/api/v1/namespaces/" + id + "/secrets", secret.toString());
    admin.create(
        MEMBERS,
        """
        apiVersion: fleet.lull.dev/v1
        kind: MemberCluster
        metadata: {name: %1$s}
        spec: {kubeconfigSecret: {name: %1$s}}
        """
            .formatted(member.name()));
  }

  TestCluster cluster() {
    return server.all().get(0);
  }

  /** Names the hub to its members, and is also the agent's namespace. */
  String id() {
    return id;
  }

  /** Where the applications are. */
  String namespace() {
    return id + "-apps";
  }

  /** Makes or changes an application's ConfigMap. */
  void write(String application, String edition) {
    write(cluster(), application, edition);
  }

  /** The same write, to any cluster. */
  void write(TestCluster cluster, String application, String edition) {
    ObjectNode configMap = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    configMap.putObject("metadata").put("name", application);
    ObjectNode data = configMap.putObject("data").put("edition", edition);
    for (int line = 0; line < 10; line++) {
      data.put("setting-" + line, "https://%s.example.com/path/%d".formatted(application, line));
    }
    String path = "/api/v1/namespaces/" + namespace() + "/configmaps/" + application;
    Map<String, String> headers = Map.of("Content-Type", "application/apply-patch+yaml");
    Reply reply =
        cluster.admin().request("PATCH", path + "?fieldManager=owner", headers, "" + configMap);
    checkState(reply.code() < 300, "%s gave %s: %s", path, reply.code(), reply.body());
  }

  /** Places an application on every member, with no pacing. */
  void place(String application) {
    admin.create(
        placements(),
        """
        apiVersion: fleet.lull.dev/v1
        kind: ResourcePlacement
        metadata: {name: %1$s}
        spec:
          resourceSelectors: [{group: "", version: v1, kind: ConfigMap, name: %1$s}]
          strategy: {rollingUpdate: {maxUnavailable: 100%%}}
        """
            .formatted(application));
  }

  void remove(String application) {
    admin.delete(placements() + "/" + application);
  }

  boolean isRemoved(String application) {
    return admin.find(placements() + "/" + application).isEmpty();
  }

  /** Whether an agent has looked at the namespace's placement. */
  boolean hasStatus() {
    return !admin.get(CLUSTER_PLACEMENTS + "/" + namespace()).at("/status/conditions").isEmpty();
  }

  /** The slots that each shard claims, by its {@code --replica-name}. */
  Map<String, BitSet> slotsByReplica() {
    Map<String, BitSet> slots = new HashMap<>();
    for (ObjectNode lease :
        admin.list("/apis/coordination.k8s.io/v1/namespaces/" + id + "/leases")) {
      String claims = lease.at("/metadata/annotations/shard.lull.dev~1slots").asString("");
      if (!claims.isEmpty()) {
        String holder = lease.at("/spec/holderIdentity").asString("");
        slots.put(
            holder.replaceFirst(":.*", ""), BitSet.valueOf(Base64.getDecoder().decode(claims)));
      }
    }
    return slots;
  }

  /** Whether status says that every member has the namespace. */
  boolean hasPlacedNamespace() {
    return isReady(admin.get(CLUSTER_PLACEMENTS + "/" + namespace()).path("status"), 1);
  }

  /** Whether status says that every member has this revision of the application. */
  boolean isReady(String application, int revision) {
    return isReady(admin.get(placements() + "/" + application).path("status"), revision);
  }

  private boolean isReady(JsonNode status, int revision) {
    return status.path("revision").asInt(0) == revision
        && status.at("/totals/updated").asInt(0) == members
        && status.at("/totals/ready").asInt(0) == members;
  }

  private String placements() {
    return FLEET + "/namespaces/" + namespace() + "/resourceplacements";
  }

  @Override
  public void close() {
    if (server.shared()) {
      List.of(placements(), CLUSTER_PLACEMENTS, MEMBERS).forEach(this::clear);
    }
    server.close();
  }

  private void clear(String collection) {
    for (ObjectNode object : admin.list(collection)) {
      admin.patch(admin.path(object), "metadata: {finalizers: null}");
    }
    admin.delete(collection);
  }
}
