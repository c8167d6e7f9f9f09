package dev.lull.benchmarks.footprint;

import dev.lull.model.Json;
import dev.lull.testkit.Admin;
import dev.lull.testkit.TestCluster;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/**
 * A few members and placements that no agent has seen yet. Closing clears the hub for the next
 * agent, which may be of a release that cannot read this one's records.
 */
final class SmallFleet implements AutoCloseable {
  private static final int PLACEMENTS = 5;
  private static final String MEMBERS = "/apis/fleet.lull.dev/v1/memberclusters";
  private static final String PLACED = "/apis/fleet.lull.dev/v1/clusterresourceplacements";

  private final String id = "small-" + UUID.randomUUID().toString().substring(0, 8);
  private final TestCluster hub;
  private final Admin admin;
  private final int members;

  SmallFleet(TestCluster hub, List<TestCluster> members) {
    this.hub = hub;
    this.admin = hub.admin();
    this.members = members.size();
    admin.create("/api/v1/namespaces", "metadata: {name: " + id + "}");
    members.forEach(this::join);
    for (int index = 0; index < PLACEMENTS; index++) {
      place(id + "-" + index);
    }
  }

  /** The arguments of its agent. */
  List<String> run(String backend) {
    return List.of(
        "run",
        "--kubeconfig=" + hub.kubeconfig().file(),
        "--backend=" + backend,
        "--namespace=" + id,
        "--hub-id=" + id,
        "--http=127.0.0.1:0");
  }

  /** The arguments of {@code status}. */
  List<String> status(String backend) {
    return List.of("status", "--kubeconfig=" + hub.kubeconfig().file(), "--backend=" + backend);
  }

  boolean isReady() {
    return admin.list(PLACED).stream()
        .allMatch(placement -> placement.at("/status/totals/ready").asInt(0) == members);
  }

  @Override
  public void close() {
    for (String collection : List.of(PLACED, MEMBERS)) {
      for (ObjectNode object : admin.list(collection)) {
        admin.patch(admin.path(object), "metadata: {finalizers: null}");
      }
      admin.delete(collection);
    }
  }

  private void join(TestCluster member) {
    String name = member.kubeconfig().name();
    ObjectNode secret = Json.object();
    secret.putObject("metadata").put("name", name);
    secret.putObject("stringData").put("kubeconfig", member.kubeconfig().text());
    admin.create("/api/v1/namespaces/" + id + "/secrets", secret.toString());
    admin.create(
        MEMBERS,
        """
        apiVersion: fleet.lull.dev/v1
        kind: MemberCluster
        metadata: {name: %1$s}
        spec: {kubeconfigSecret: {name: %1$s}}
        """
            .formatted(name));
  }

  private void place(String namespace) {
    admin.create("/api/v1/namespaces", "metadata: {name: " + namespace + "}");
    String path = "/api/v1/namespaces/" + namespace;
    admin.create(path + "/configmaps", "{metadata: {name: web}, data: {greeting: hello}}");
    admin.create(path + "/secrets", "{metadata: {name: web}, stringData: {word: quiet}}");
    admin.create(path + "/serviceaccounts", "metadata: {name: web}");
    admin.create(
        PLACED,
        """
        apiVersion: fleet.lull.dev/v1
        kind: ClusterResourcePlacement
        metadata: {name: %1$s}
        spec:
          resourceSelectors: [{group: "", version: v1, kind: Namespace, name: %1$s}]
        """
            .formatted(namespace));
  }
}
