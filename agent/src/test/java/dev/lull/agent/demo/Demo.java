package dev.lull.agent.demo;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Throwables;
import dev.lull.agent.testing.AgentProcess;
import dev.lull.agent.testing.Result;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Programs;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** What {@code ./demo} runs. It lives among the tests because it needs the testkit. */
public final class Demo {
  private static final String PLACEMENT = "/apis/fleet.lull.dev/v1/clusterresourceplacements/shop";
  private static final String APPROVALS = "/apis/fleet.lull.dev/v1/clusterapprovalrequests";
  private static final String DEPLOYMENT = "/apis/apps/v1/namespaces/shop/deployments/web";
  private static final String SERVICE = "/api/v1/namespaces/shop/services/web";
  private static final String PAGE = "/api/v1/namespaces/shop/configmaps/page";
  private static final String GOOD_IMAGE = "nginx:1.28";
  private static final String BAD_IMAGE = "nginx:broken";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static volatile boolean stopping;

  private final String backend;
  private final TestCluster hub;
  private final TestCluster east;
  private final TestCluster west;
  private final List<Admin> members;
  private final Path hubKubeconfig;

  private Demo(String backend, List<TestCluster> clusters) {
    this.backend = backend;
    this.hub = clusters.get(0);
    this.east = clusters.get(1);
    this.west = clusters.get(2);
    this.members = List.of(east.admin(), west.admin());
    this.hubKubeconfig = hub.kubeconfig().file();
  }

  /** Takes the backend, the folder of examples, and whether to check and exit. */
  public static void main(String[] arguments) throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopping = true));
    try {
      step("Starting a hub and two members (the first run installs etcd and kube-apiserver)");
      new Demo(arguments[0], TestCluster.sharedAll("hub", "east", "west"))
          .run(Path.of(arguments[1]), Boolean.parseBoolean(arguments[2]));
    } catch (RuntimeException | IOException e) {
      // Ctrl-C reaches the agent and the servers too, and may fail a step before this JVM hears it.
      Thread.sleep(500);
      if (!stopping) {
        System.err.println("The demo failed: " + Throwables.getRootCause(e));
        System.exit(1);
      }
    }
  }

  private void run(Path examples, boolean check) throws InterruptedException, IOException {
    step("Installing the CRDs and the agent's namespace");
    hub.admin().apply("{apiVersion: v1, kind: Namespace, metadata: {name: lull-system}}");
    hub.admin().apply(AgentProcess.run(Map.of(), "crds").output());

    step("Running the agent on the " + backend + " backend");
    try (AgentProcess agent =
        AgentProcess.start(settings(), Demo::show, "run", "--http", "127.0.0.1:0")) {
      String statusPage = agent.url() + "/";
      Path eastKubeconfig = join(east, "region=us");
      Path westKubeconfig = join(west, "region=eu");

      Path application = examples.resolve("fleet/application.yaml").toAbsolutePath();
      step("kubectl apply -f examples/bundle/override.yaml");
      show(hub.kubectl("apply", "-f", examples.resolve("bundle/override.yaml").toString()));
      step("lull apply shop -f examples/fleet/application.yaml");
      show(AgentProcess.run(settings(), "apply", "shop", "-f", application).output());
      await(
          "The placement is ready (these clusters have no nodes, so the demo reports Deployments as available)",
          this::isReady);
      show(AgentProcess.run(settings(), "status").output());

      stopABadRelease(examples, application);

      if (check) {
        check(application);
        checkState(agent.stop().code() == 0, "The agent did not stop cleanly");
        step("The demo passed on the " + backend + " backend");
      } else {
        suggest(statusPage, eastKubeconfig, westKubeconfig, application);
        playNodes();
      }
    }
  }

  private Map<String, String> settings() {
    return Map.of("KUBECONFIG", hubKubeconfig.toString(), "LULL_BACKEND", backend);
  }

  private Path join(TestCluster member, String label) {
    step("Joining " + member.name());
    Path kubeconfig = member.kubeconfig().file();
    show(
        AgentProcess.run(
                settings(),
                "join",
                member.name(),
                "--member-kubeconfig",
                kubeconfig,
                "--label",
                label)
            .output());
    return kubeconfig;
  }

  private boolean isReady() {
    return hub.admin()
        .get(PLACEMENT)
        .at("/status/conditions")
        .valueStream()
        .anyMatch(
            condition ->
                condition.path("type").asString().equals("Ready")
                    && condition.path("status").asString().equals("True"));
  }

  private void stopABadRelease(Path examples, Path application)
      throws InterruptedException, IOException {
    step("kubectl apply --server-side -f examples/bundle/stages.yaml");
    show(
        hub.kubectl(
            "apply", "--server-side", "-f", examples.resolve("bundle/stages.yaml").toString()));
    Path broken = hubKubeconfig.resolveSibling("broken-application.yaml");
    Files.writeString(broken, Files.readString(application).replace(GOOD_IMAGE, BAD_IMAGE));

    step("A bad release: lull apply shop -f broken-application.yaml; lull wait shop");
    lull("apply", "shop", "-f", broken).output();
    Result waited = lull("wait", "shop", "--timeout", "2m");
    checkState(
        waited.code() == 1 && waited.err().contains("member east: Deployment shop/web"),
        "lull wait did not fail with the cause");
    await(
        "The release stopped at the canary",
        () -> image(east).equals(BAD_IMAGE) && image(west).equals(GOOD_IMAGE));

    step("lull rollout undo shop --wait");
    lull("rollout", "undo", "shop", "--wait").output();
    await(
        "One undo restored the fleet",
        () -> image(east).equals(GOOD_IMAGE) && image(west).equals(GOOD_IMAGE));
  }

  /** Runs a command and shows what it printed. Meanwhile, the members' workloads start. */
  private Result lull(Object... arguments) throws InterruptedException {
    CompletableFuture<Result> running =
        CompletableFuture.supplyAsync(() -> AgentProcess.run(settings(), arguments));
    while (!running.isDone()) {
      reportWorkloads();
      Thread.sleep(200);
    }
    show(running.join().out() + running.join().err());
    return running.join();
  }

  private static String image(TestCluster member) {
    return member.admin().get(DEPLOYMENT).at("/spec/template/spec/containers/0/image").asString();
  }

  private void check(Path application) throws InterruptedException, IOException {
    step("Checking");
    await(
        "Nothing of the application is on the hub",
        () -> hub.admin().find("/api/v1/namespaces/shop").isEmpty());
    await(
        "Both members have the Service",
        () -> members.stream().allMatch(each -> each.find(SERVICE).isPresent()));
    await(
        "east runs 2 replicas, and the override gives west 3",
        () -> replicas(east) == 2 && replicas(west) == 3);

    Path edited = hubKubeconfig.resolveSibling("edited-application.yaml");
    Files.writeString(
        edited, Files.readString(application).replace("<h1>The shop is open</h1>", "Closed today"));
    show(AgentProcess.run(settings(), "apply", "shop", "-f", edited).output());
    await(
        "The edit waits for approval after the canary",
        () -> !hub.admin().list(APPROVALS).isEmpty());
    lull("rollout", "approve", "shop").output();
    await(
        "Once it is approved, both members have it",
        () ->
            members.stream()
                .allMatch(
                    each ->
                        each.get(PAGE).at("/data/index.html").asString().equals("Closed today")));

    east.admin().delete(SERVICE);
    await("A Service deleted on a member comes back", () -> east.admin().find(SERVICE).isPresent());

    hub.admin().delete(PLACEMENT);
    await(
        "Deleting the placement clears the members",
        () ->
            hub.admin().find(PLACEMENT).isEmpty()
                && members.stream().allMatch(each -> each.find(DEPLOYMENT).isEmpty()));
  }

  private static int replicas(TestCluster member) {
    JsonNode deployment = member.admin().get(DEPLOYMENT);
    return deployment.at("/spec/replicas").asInt();
  }

  private void suggest(
      String statusPage, Path eastKubeconfig, Path westKubeconfig, Path application) {
    step("The status page is at " + statusPage);
    step("In another terminal, paste this");
    show(
        """
        export KUBECONFIG=%s PATH=%s:%s:"$PATH"
        east() { kubectl --kubeconfig %s "$@"; }
        west() { kubectl --kubeconfig %s "$@"; }
        app=%s
        """
            .formatted(
                quoted(hubKubeconfig),
                quoted(Path.of("bin").toAbsolutePath()),
                quoted(Programs.find().kubectl().getParent()),
                quoted(eastKubeconfig),
                quoted(westKubeconfig),
                quoted(application)));
    step("Then try these");
    show(
        """
        kubectl get fleet -A
        west -n shop get deployments,services,configmaps
        sed s/1.28/1.29/ "$app" | lull plan shop -f -
        sed s/1.28/1.29/ "$app" | lull apply shop -f -; lull status shop
        lull rollout diff shop; lull rollout approve shop; lull wait shop
        lull rollout history shop
        east -n shop delete service web; east -n shop get services
        lull explain crp/shop
        """);
    step("Press Ctrl-C to stop everything and clean up");
  }

  private void playNodes() throws InterruptedException {
    while (!stopping) {
      reportWorkloads();
      Thread.sleep(1000);
    }
  }

  private void await(String outcome, BooleanSupplier reached) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!reached.getAsBoolean()) {
      checkState(Instant.now().isBefore(deadline), "This did not come true: %s", outcome);
      reportWorkloads();
      Thread.sleep(200);
    }
    show("ok: " + outcome);
  }

  private void reportWorkloads() {
    try {
      Workloads.report(members);
    } catch (IllegalStateException changedMeanwhile) {
      // Such as a Deployment deleted since it was listed. The next round sees what is there.
    }
  }

  private static String quoted(Path path) {
    return "'" + path.toString().replace("'", "'\\''") + "'";
  }

  private static void step(String title) {
    System.out.println("\n==> " + title);
  }

  private static void show(String text) {
    if (!stopping) {
      System.out.print(text.indent(4));
    }
  }
}
