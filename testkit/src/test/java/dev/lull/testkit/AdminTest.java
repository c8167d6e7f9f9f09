package dev.lull.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class AdminTest {
  private final TestCluster cluster;
  private final Admin admin;
  private final String namespace;

  AdminTest(@SharedCluster TestCluster cluster) {
    this.cluster = cluster;
    admin = cluster.admin();
    namespace = admin.newNamespace();
  }

  @Test
  void appliesACrdAndItsObjectFromOneFileAsPeopleSaveIt() {
    String yaml =
        """
        \uFEFF# Widgets
        ---
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Widget, plural: widgets}
          versions:
          - name: v1
            served: true
            storage: true
            subresources: {status: {}}
            schema:
              openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
        ---
        # Nothing here.
        ---
        apiVersion: example.com/v1
        kind: Widget
        metadata: {name: one}
        spec: {size: 1, colour: grün}
        ---
        """;
    List<ObjectNode> applied = admin.apply(namespace, yaml.replace("\n", "\r\n"));
    assertThat(applied).hasSize(2);
    String path = admin.path(applied.get(1));
    assertThat(path).isEqualTo("/apis/example.com/v1/namespaces/" + namespace + "/widgets/one");

    admin.patch(path, "spec: {size: null}");
    admin.patchStatus(path, "ready: true");
    ObjectNode widget = admin.get(path);
    assertThat(widget.path("spec").toString()).isEqualTo("{\"colour\":\"grün\"}");
    assertThat(widget.at("/status/ready").asBoolean()).isTrue();
    assertThat(admin.list(admin.path("example.com/v1", "Widget", "", ""))).containsExactly(widget);

    admin.delete(path);
    assertThat(admin.find(path)).isEmpty();
  }

  @Test
  void namesTheCauseOfARefusal() {
    assertThatThrownBy(() -> admin.apply("{apiVersion: v1, kind: Nope, metadata: {name: a}}"))
        .hasMessageContaining("no kind Nope in v1");
    assertThatThrownBy(() -> admin.apply("{apiVersion: v1, kind: Secret}"))
        .hasMessageContaining("/metadata/name");
    assertThatThrownBy(() -> admin.get("/api/v1/namespaces/absent"))
        .hasMessageContainingAll("404", "not found");
  }

  @Test
  void kubectlAcceptsTheKubeconfigs() {
    assertThat(cluster.kubectl("get", "namespace", namespace, "-o", "name"))
        .isEqualTo("namespace/" + namespace + "\n");
    Kubeconfig robot = cluster.kubeconfig(namespace, "robot");
    assertThatThrownBy(() -> cluster.kubectl("--kubeconfig=" + robot.file(), "get", "secrets"))
        .hasMessageContainingAll("forbidden", "system:serviceaccount:" + namespace + ":robot");
    assertThat(robot.toString()).doesNotContain(robot.token());
  }
}
