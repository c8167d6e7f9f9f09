package dev.lull.benchmarks.runtime;

import static dev.lull.benchmarks.harness.Contender.LULL_FABRIC8;
import static dev.lull.benchmarks.harness.Contender.LULL_OFFICIAL;
import static dev.lull.benchmarks.harness.Contender.SDK;
import static dev.lull.benchmarks.harness.Goal.atMost;
import static org.awaitility.Awaitility.await;

import dev.lull.benchmarks.contender.LullSites;
import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Jvm;
import dev.lull.benchmarks.harness.Program;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.benchmarks.probe.Sites;
import dev.lull.model.Json;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An operator starts over settled {@link Sites}. A new Site is made as soon as it has begun to
 * reconcile. When all is quiet again some Sites are edited, so that each needs a status write.
 */
final class Operating implements Workload {
  private static final int SITES = 5_000;
  private static final int EDITS = 1_000;
  private static final int DEPLOYMENTS = 20;
  private static final String PATH = "/apis/bench.lull.dev/v1/namespaces/sites/sites";
  private static final String NEW = "new";
  private static final String RESTART = "Restart over %,d settled objects: ";
  private static final Row WRITES = new Row(RESTART + "writes", SITES, "", atMost(0));
  private static final Row WAIT =
      new Row(RESTART + "a new object waits", SITES, "s", atMost(1).times(SDK));
  private static final Row RESTART_CPU =
      new Row(RESTART + "CPU", SITES, "s", atMost(0.7).times(SDK));
  private static final Row RECONCILE_CPU =
      new Row("%,d edits: CPU from event to status write", EDITS, "ms each", atMost(1).times(SDK));

  private final PodCluster server;
  private int loaded;
  private int edition;

  /** Uses the Pods' server, but none of its Pods. */
  Operating(PodCluster server) {
    this.server = server;
  }

  @Override
  public String suite() {
    return RuntimeWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "operator";
  }

  @Override
  public void measure(Run run) throws IOException {
    TestCluster cluster = server.cluster();
    load(run, new Loader(cluster));
    for (Contender contender : run.turns(List.of(LULL_OFFICIAL, LULL_FABRIC8, SDK))) {
      Program program =
          contender == SDK ? Program.ofSdk("SdkSites") : Program.of(LullSites.class, contender);
      AuditLog needless =
          cluster
              .audit()
              .from("")
              .where(request -> request.namespace().equals(Sites.NAMESPACE))
              .where(request -> !request.name().equals(NEW))
              .where(request -> !request.userAgent().equals(Admin.USER_AGENT))
              .mark();
      try (Jvm operator =
          run.start(program, cluster.kubeconfig().file().toString(), contender.backend())) {
        operator.ask("reconciled", 1);
        double waited = secondsToServeANewSite(cluster);
        operator.ask("reconciled", loaded + 1L);
        double cpu = operator.cpuSeconds();
        run.record(WRITES, contender, needless.writes().size());
        run.record(WAIT, contender, waited);
        run.record(RESTART_CPU, contender, cpu);
        run.record(RECONCILE_CPU, contender, millisPerEdit(run, cluster.admin(), operator));
      }
      cluster.admin().delete(PATH + "/" + NEW);
    }
  }

  private void load(Run run, Loader loader) {
    if (loaded == 0) {
      loader.namespace(Sites.NAMESPACE);
      loader.define("Site");
      for (int index = 0; index < DEPLOYMENTS; index++) {
        ObjectNode deployment = VariedObjects.deployment(new Dice(index), "web-" + index);
        deployment.withObject("metadata").put("namespace", Sites.NAMESPACE);
        deployment.putObject("status").put("replicas", 2).put("readyReplicas", 2);
        loader.create(deployment);
      }
    }
    int count = run.size(SITES);
    run.forEach("loading", loaded, count, index -> loader.create(settled(index)));
    loaded = count;
  }

  private static double secondsToServeANewSite(TestCluster cluster) {
    new Loader(cluster).create(site(NEW, 0));
    long made = System.nanoTime();
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(5))
        .until(() -> isSettled(cluster.admin().get(PATH + "/" + NEW)));
    return (System.nanoTime() - made) / 1e9;
  }

  private double millisPerEdit(Run run, Admin admin, Jvm operator) throws IOException {
    int edits = run.size(EDITS);
    String edit = "{spec: {title: Edition " + ++edition + "}}";
    double before = operator.cpuSeconds();
    run.forEach("editing", 0, edits, index -> admin.patch(PATH + "/site-" + index, edit));
    operator.ask("wrote", edits + 1L);
    await()
        .atMost(Duration.ofMinutes(5))
        .until(() -> admin.list(PATH).stream().allMatch(Operating::isSettled));
    return (operator.cpuSeconds() - before) * 1000 / edits;
  }

  private static boolean isSettled(JsonNode site) {
    return site.at("/status/observedGeneration").equals(site.at("/metadata/generation"));
  }

  private static ObjectNode settled(int index) {
    ObjectNode site = site("site-" + index, index);
    Sites.Spec spec = Json.MAPPER.treeToValue(site.path("spec"), Sites.Spec.class);
    return site.set("status", Json.MAPPER.valueToTree(Sites.Status.of(1, spec, 2)));
  }

  private static ObjectNode site(String name, int index) {
    return Json.object(
        """
        {"apiVersion": "bench.lull.dev/v1", "kind": "Site",
         "metadata": {"namespace": "%s", "name": "%s"},
         "spec": {"deployment": "web-%d", "host": "%2$s.example.com", "title": "Welcome"}}
        """
            .formatted(Sites.NAMESPACE, name, index % DEPLOYMENTS));
  }
}
