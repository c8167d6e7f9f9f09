package com.example.sites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lull.access.ClusterAccess;
import dev.lull.server.Operator;
import dev.lull.testkit.Admin;
import dev.lull.testkit.SharedCluster;
import dev.lull.testkit.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/**
 * Installs the generated manifests on a real API server, and runs with the rights that they give.
 */
class InstallTest {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  @Test
  void servesBothVersions(@SharedCluster TestCluster cluster) throws Exception {
    Awaitility.setDefaultTimeout(LIMIT);
    Admin admin = cluster.admin();
    admin.apply(Files.readString(Path.of("target/manifests/install.yaml")));
    ClusterAccess ownRights = cluster.kubeconfig("sites", "site-operator").access();
    String yaml = Files.readString(Path.of("site.yaml"));
    String site = "/apis/example.com/v1/namespaces/default/sites/hello";
    String pages = admin.path("v1", "ConfigMap", "default", "hello-pages");

    try (Operator.Running running =
        Main.operator().local().manager(builder -> builder.access(ownRights)).start()) {
      running.manager().awaitReady(LIMIT);
      // The API server takes a moment to notice where the webhooks are.
      await().ignoreExceptions().until(() -> !admin.apply("default", yaml).isEmpty());
      assertThatThrownBy(() -> admin.apply("default", yaml.replace("hello", "1st")))
          .hasMessageContaining("must suit a Service");

      String old =
          "{apiVersion: example.com/v1alpha1, kind: Site, metadata: {name: old}, spec: {html: %s}}";
      admin.apply("default", old.formatted("First"));
      await().until(() -> admin.get(site.replace("hello", "old")).has("status"));
      admin.apply("default", old.formatted("Second"));
      assertThat(admin.get(site.replace("hello", "old")).at("/spec/pages/index.html").asString())
          .isEqualTo("Second");

      admin.patch(site.replace("/v1/", "/v1alpha1/"), "spec: {html: Edited}");
      await()
          .ignoreExceptions()
          .until(() -> admin.get(pages).at("/data/index.html").asString().equals("Edited"));
      assertThat(admin.get(pages).at("/data/about.html").asString()).isEqualTo("<h1>About</h1>");

      admin.patch(site, "spec: {tlsSecret: tls}");
      await().until(() -> admin.get(site).path("status").toString().contains("SecretMissing"));
      admin.apply(
          "default",
          "{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: '', tls.key: ''}}");
      await().until(() -> admin.get(site).path("status").toString().contains("Starting"));

      admin.delete(site);
      await().until(() -> admin.find(site).isEmpty());
    }
    assertThat(cluster.audit().requests()).isNotEmpty().noneMatch(request -> request.code() == 403);
  }
}
