package com.example.sites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Manager;
import dev.lull.model.Timing;
import dev.lull.testkit.Admin;
import dev.lull.testkit.ArchitectureRules;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.SharedCluster;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The operator runs as its ServiceAccount, which has the derived rights and no others. */
class SitesTest {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private static TestCluster cluster;
  private static Admin admin;

  private String namespace;
  private String site;
  private String deployment;
  private String listing;
  private AuditLog requests;

  @BeforeAll
  static void install(@SharedCluster TestCluster shared) throws IOException {
    cluster = shared;
    admin = shared.admin();
    admin.apply(Main.manifests());
    Awaitility.setDefaultTimeout(LIMIT);
  }

  @BeforeEach
  void createSite() throws IOException {
    namespace = admin.newNamespace();
    ObjectNode created = admin.apply(namespace, Files.readString(Path.of("site.yaml"))).get(0);
    site = admin.path(created);
    deployment = path("apps/v1", "Deployment");
    listing =
        admin.path("v1", "ConfigMap", "sites", "site-" + created.at("/metadata/uid").asString());
    requests = cluster.audit().mark();
  }

  @AfterEach
  void nothingWasForbidden() {
    assertThat(requests.requests()).noneMatch(request -> request.code() == 403);
  }

  @Test
  void servesASiteAndReportsWhenItIsReady() {
    try (Manager operator = start()) {
      awaitEvent("Starting");
      assertThat(field(path("v1", "ConfigMap"), "/data/index.html")).isEqualTo("<h1>Hello</h1>");
      assertThat(field(path("v1", "Service"), "/metadata/ownerReferences/0/kind"))
          .isEqualTo("Site");
      assertThat(field(deployment, "/spec/replicas")).isEqualTo("2");
      assertThat(field(site, "/status/url")).isEqualTo("http://hello." + namespace + ".svc");
      assertThat(field(site, "/status/conditions/0/status")).isEqualTo("False");

      admin.patchStatus(deployment, "{replicas: 2, readyReplicas: 2}");

      awaitEvent("Serving");
      assertThat(field(site, "/status/conditions/0/status")).isEqualTo("True");
    }
  }

  @Test
  void repairsDriftWithoutListing() {
    try (Manager operator = start()) {
      awaitEvent("Starting");
      AuditLog log = cluster.audit().mark();

      admin.patch(deployment, "spec: {replicas: 9}");
      awaitField(deployment, "/spec/replicas", "2");
      admin.delete(listing);
      awaitField(listing, "/data/name", "hello");

      log.assertNoLists();
    }
  }

  @Test
  void unlistsASiteThatWasDeletedWhileTheOperatorWasDown() {
    try (Manager operator = start()) {
      awaitEvent("Starting");
    }
    admin.delete(site);
    assertThat(admin.find(listing)).isPresent();

    try (Manager operator = start()) {
      await().until(() -> admin.find(site).isEmpty());
    }
    assertThat(admin.find(listing)).isEmpty();
  }

  @Test
  void aRestartWritesNothingAndLeavesNothing() throws InterruptedException {
    runUntilSettled();

    AuditLog log = cluster.audit().mark();
    Leaks leaks = Leaks.snapshot();
    runUntilSettled();

    log.assertNoWrites();
    leaks.assertNoNewThreads();
    leaks.assertNoNewSockets();
  }

  @Test
  void aStandbyTakesOver() throws InterruptedException {
    try (Manager first = start()) {
      awaitEvent("Starting");
      try (Manager second = start()) {
        second.awaitReady(LIMIT);
        assertThat(second.health().leading()).isFalse();

        first.close();
        admin.patch(site, "spec: {replicas: 3}");

        awaitField(deployment, "/spec/replicas", "3");
      }
    }
  }

  @Test
  void usesNoClientAndCannotList() {
    ArchitectureRules.checkControllers("com.example.sites");
  }

  private static Manager start() {
    return Main.operator()
        .access(cluster.kubeconfig(Sites.NAMESPACE, Main.NAME).access())
        .timing(Timing.LEASE_RETRY, Duration.ofMillis(200))
        .start();
  }

  private static void runUntilSettled() throws InterruptedException {
    try (Manager operator = start()) {
      operator.awaitIdle(LIMIT);
    }
  }

  private void awaitEvent(String reason) {
    String events = "/api/v1/namespaces/" + namespace + "/events?fieldSelector=reason=" + reason;
    await().until(() -> !admin.list(events).isEmpty());
  }

  private String path(String apiVersion, String kind) {
    return admin.path(apiVersion, kind, namespace, "hello");
  }

  private static void awaitField(String path, String pointer, String value) {
    await().untilAsserted(() -> assertThat(field(path, pointer)).isEqualTo(value));
  }

  private static String field(String path, String pointer) {
    return admin.find(path).map(object -> object.at(pointer).asString("")).orElse("");
  }
}
