package dev.lull.benchmarks.runtime;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.testkit.Admin;
import dev.lull.testkit.Reply;
import dev.lull.testkit.TestCluster;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes objects as two field managers, so that their {@code managedFields} are true to life. */
record Loader(TestCluster cluster) {
  void namespace(String name) {
    cluster.admin().apply("{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}");
  }

  void teamNamespaces() {
    for (int team = 0; team < UniformPod.NAMESPACES; team++) {
      namespace("team-" + team);
    }
  }

  /** Defines a kind in {@code bench.lull.dev/v1} that takes any spec and status. */
  void define(String kind) {
    Admin admin = cluster.admin();
    admin.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %2$s.bench.lull.dev}
        spec:
          group: bench.lull.dev
          scope: Namespaced
          names: {kind: %1$s, plural: %2$s}
          versions:
          - name: v1
            served: true
            storage: true
            subresources: {status: {}}
            schema:
              openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
        """
            .formatted(kind, kind.toLowerCase(Locale.ROOT) + "s"));
    admin.list(admin.path("bench.lull.dev/v1", kind, "", "")); // Waits out the first 429s.
  }

  /** Creates an object, and then writes its status if it has one. */
  void create(ObjectNode object) {
    JsonNode status = object.remove("status");
    String path = cluster.admin().path(object);
    String collection = path.substring(0, path.lastIndexOf('/'));
    send("POST", collection + "?fieldManager=kube-controller-manager", "application/json", object);
    if (status != null) {
      patchStatus(object, "application/merge-patch+json", status);
    }
  }

  void patchStatus(JsonNode object, String contentType, Object status) {
    String path = cluster.admin().path(object) + "/status?fieldManager=kubelet";
    send("PATCH", path, contentType, "{\"status\":" + status + "}");
  }

  private void send(String method, String path, String contentType, Object body) {
    // The answer is not read, and protobuf costs the server less.
    Map<String, String> headers =
        Map.of(
            "Content-Type",
            contentType,
            "Accept",
            "application/vnd.kubernetes.protobuf, application/json");
    Reply reply = cluster.admin().request(method, path, headers, body.toString());
    checkState(reply.code() < 300, "%s %s gave %s: %s", method, path, reply.code(), reply.body());
  }
}
