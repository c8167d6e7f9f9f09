package com.example.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.model.RawObject;
import dev.lull.testkit.Admin;
import dev.lull.testkit.ArchitectureRules;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import dev.lull.testkit.SharedCluster;
import dev.lull.testkit.TestCluster;
import dev.lull.testkit.harness.Harness;
import dev.lull.testkit.harness.Pass;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The code of docs/testing.md. It is compiled and not run. */
abstract class TestingPage {
  String manifests;
  Controller<?> sites;

  static final class Sites implements Controller<RawObject> {
    @Override
    public Outcome reconcile(RawObject site, Context<RawObject> context) {
      return Outcome.done();
    }
  }

  void withNoCluster(Object secret, Object site) {
    try (Harness harness = Harness.of(new Sites())) {
      Pass pass = harness.given(secret).reconcile(site);

      assertThat(pass.written()).containsExactly("apply ConfigMap default/hello");
      harness.assertSecondPassWritesNothing();
    }
  }

  @Test
  void aRestartWritesNothing(@SharedCluster TestCluster cluster) throws Exception {
    cluster.admin().apply(cluster.admin().newNamespace(), manifests);
    Manager.Builder operator = Manager.builder().add(sites).access(cluster.kubeconfig().access());
    try (Manager first = operator.start()) {
      first.awaitIdle(Duration.ofMinutes(1));
    }

    AuditLog log = cluster.audit().mark();
    Leaks leaks = Leaks.snapshot();
    try (Manager second = operator.start()) {
      second.awaitIdle(Duration.ofMinutes(1));
    }

    log.assertNoWrites();
    leaks.assertNoNewThreads();
  }

  void setTheScene(TestCluster cluster, String namespace, String yaml) {
    Admin admin = cluster.admin();
    admin.apply(namespace, yaml); // several documents; waits until each CRD is served
    String web = admin.path("apps/v1", "Deployment", namespace, "web");
    admin.patch(web, "spec: {replicas: 2}");
    admin.patchStatus(web, "{replicas: 2, readyReplicas: 2}");
    await().until(() -> admin.find(web).isEmpty());
  }

  void breakThings(Relay relay) {
    Rule.Builder laterPages = relay.on(Match.list("pods").and(Match.query("continue")));
    try (Rule busy = laterPages.times(2).inject(Fault.tooManyRequests(1))) {
      await().until(() -> busy.hits() == 2);
    }
  }

  @Test
  void controllersStayQuiet() {
    ArchitectureRules.checkControllers("com.example.sites");
  }
}
