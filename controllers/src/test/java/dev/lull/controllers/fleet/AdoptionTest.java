package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** What kubectl installed on a member follows the hub once it is adopted. */
class AdoptionTest extends FleetScenario {
  private static final String CONTAINER = "/spec/template/spec/containers/0";
  private static final String MANIFESTS =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        %s
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: web, %s}]}
      ---
      {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {kept: YQ==, %s}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: first}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: second}}
      """;

  @Test
  @Tag("long")
  void whatTheHubDropsGoesFromAnAdoptedObjectAndASettingPrunesTheObjectItself(@TempDir Path folder)
      throws IOException {
    String before =
        MANIFESTS.formatted(
            "",
            "env: [{name: KEPT, value: a}, {name: DROPPED, valueFrom: {fieldRef: {fieldPath: metadata.name}}}],"
                + " securityContext: {capabilities: {add: [NET_ADMIN]}}",
            "dropped: Yg==");
    east.createNamespace();
    Path file = Files.writeString(folder.resolve("app.yaml"), before);
    east.cluster().kubectl("apply", "--validate=false", "-n", namespace, "-f", file.toString());
    east.patch(
        "Deployment", "web", "spec: {template: {metadata: {annotations: {injected: here}}}}");
    String uid = east.text("Deployment", "web", "/metadata/uid");
    hub.apply(before);
    Placed placed = place(ON_EAST + ", " + applying(""), "Deployment", "Secret", "ConfigMap");
    placed.awaitCondition("Applied", "Applied", "");
    assertThat(east.get("Secret", "login").path("metadata").toString()).doesNotContain("Yg==");

    hub.patch("Deployment", "web", "spec: {strategy: {type: Recreate, rollingUpdate: null}}");
    hub.apply(
        MANIFESTS.formatted("strategy: {type: Recreate}", "env: [{name: KEPT, value: a}]", ""));

    east.awaitText("Secret", "login", "/data/dropped", "");
    east.awaitText("Deployment", "web", CONTAINER + "/env/1/name", "");
    ObjectNode web = east.get("Deployment", "web");
    assertThat(web.at(CONTAINER)).isEqualTo(hub.get("Deployment", "web").at(CONTAINER));
    assertThat(web.at("/spec/strategy")).hasToString("{\"type\":\"Recreate\"}");
    assertThat(web.at("/spec/template/metadata/annotations/injected").asString()).isEqualTo("here");
    assertThat(web.at("/metadata/uid").asString()).isEqualTo(uid);
    assertThat(east.text("Secret", "login", "/data/kept")).isEqualTo("YQ==");

    hub.delete("ConfigMap", "first");
    east.awaitReleased("ConfigMap", "first");
    placed.awaitMember(
        east,
        entry ->
            assertThat(entry.skippedPlacements())
                .extracting(left -> left.object().name() + " " + left.reason())
                .containsExactly("first Released"));
    assertRestartWritesNothing();

    placed.edit("strategy: {deleteStrategy: {deleteAdopted: true, cascade: true}}");
    placed.deleteAndWait();
    assertThat(east.has("ConfigMap", "second") || east.has("Deployment", "web")).isFalse();
    east.awaitReleased("Namespace", namespace);
  }
}
