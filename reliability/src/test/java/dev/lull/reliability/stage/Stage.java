package dev.lull.reliability.stage;

import static dev.lull.reliability.oracle.Address.DEFINITION;
import static dev.lull.reliability.oracle.World.HUB;
import static dev.lull.reliability.oracle.World.MEMBERS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.World;
import dev.lull.testkit.Admin;
import dev.lull.testkit.ClusterSpec;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/**
 * A hub with Lull's CRDs, and three members, each with Kubernetes' own controllers. They last as
 * long as the JVM, and the trials take turns on them.
 */
public final class Stage {
  /** The agent's namespace. */
  public static final String SYSTEM = "lull-system";

  /** Longer than any back-off that a trial can cause, on a busy machine too. */
  public static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final String FLEET = "/apis/fleet.lull.dev/v1/";
  private static final Supplier<Stage> SHARED = Suppliers.memoize(Stage::new);

  private final Etcd hubEtcd;
  private final Etcd membersEtcd;
  private final Journal journal;
  private final Map<String, TestCluster> clusters;
  private final Map<String, ControllerManager> controllers;
  private final Set<String> stopped = new HashSet<>();
  private String definitions = "";

  private Stage() {
    Path policy = ownFile("audit-policy.yaml");
    try {
      hubEtcd = new Etcd();
      membersEtcd = new Etcd();
      Files.writeString(policy, ControllerManager.AUDIT_POLICY);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    journal = new Journal(hubEtcd, membersEtcd);
    List<ClusterSpec> specs =
        Stream.concat(Stream.of(HUB), MEMBERS.stream())
            .map(
                name ->
                    TestCluster.named(name)
                        .flags(
                            "--etcd-servers=" + (name.equals(HUB) ? hubEtcd : membersEtcd).url(),
                            "--etcd-prefix=/" + name,
                            "--storage-media-type=application/json",
                            "--audit-policy-file=" + policy))
            .toList();
    clusters = Maps.uniqueIndex(TestCluster.startAll(specs), TestCluster::name);
    hub().create("/api/v1/namespaces", "metadata: {name: " + SYSTEM + "}");
    installDefinitions(Release.CURRENT);
    controllers = Maps.toMap(clusters.keySet(), name -> new ControllerManager(cluster(name)));
  }

  /** Gives the hub the CRDs of this release, and takes away those that it does not know. */
  private void installDefinitions(Release release) {
    String wanted = release.print("crds");
    if (!wanted.equals(definitions)) {
      Set<Address> known =
          hub().apply(wanted).stream().map(it -> Address.of(HUB, it)).collect(toSet());
      journal
          .now(
              it ->
                  it.cluster().equals(HUB)
                      && it.kind().equals(DEFINITION)
                      && it.name().endsWith(".fleet.lull.dev"))
          .objects()
          .keySet()
          .stream()
          .filter(address -> !known.contains(address))
          .forEach(
              it -> hub().delete(hub().path("apiextensions.k8s.io/v1", DEFINITION, "", it.name())));
      definitions = wanted;
    }
  }

  /** Installs a release's CRDs and roles, and returns the kubeconfig that its Pod would have. */
  public Kubeconfig install(Release release, boolean sharded) {
    installDefinitions(release);
    hub().apply(sharded ? release.print("rbac", "--shard") : release.print("rbac"));
    return cluster(HUB).kubeconfig(SYSTEM, "lull");
  }

  /** This JVM's stage, started on first use. */
  public static Stage shared() {
    return SHARED.get();
  }

  /** Waits on the calling thread. Conditions read the journal, so polling them costs little. */
  public static ConditionFactory patiently(String what) {
    return await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .dontCatchUncaughtExceptions()
        .pollInSameThread();
  }

  /** A file that is kept after the run. */
  public static Path report(String name) {
    try {
      return Files.createDirectories(Path.of("target", "reports").toAbsolutePath()).resolve(name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link #report}, under a name that the other backend's JVM does not use. */
  public static Path ownFile(String name) {
    return report(ProcessHandle.current().pid() + "-" + name);
  }

  public Journal journal() {
    return journal;
  }

  public TestCluster cluster(String name) {
    return clusters.get(name);
  }

  public Collection<TestCluster> clusters() {
    return clusters.values();
  }

  public Admin hub() {
    return cluster(HUB).admin();
  }

  public Etcd hubEtcd() {
    return hubEtcd;
  }

  /** The one that the members share. */
  public Etcd membersEtcd() {
    return membersEtcd;
  }

  /** Kills a cluster's API server. */
  public void stopServer(String cluster) {
    stopped.add(cluster);
    cluster(cluster).stop();
  }

  /** Starts those that were killed. */
  public void startServers() {
    stopped.forEach(name -> cluster(name).restart());
    stopped.clear();
  }

  public void snapshotHub() {
    hubEtcd.takeSnapshot();
  }

  /** Takes the hub back to its snapshot. Its control plane restarts, as Kubernetes advises. */
  public void restoreHub() {
    controllers.get(HUB).stop();
    stopServer(HUB);
    journal.restoreHub();
    startServers();
    controllers.get(HUB).start();
  }

  /** Writes the Secret that the MemberCluster of this name reads. */
  public void storeKubeconfig(String member, String kubeconfig) {
    hub()
        .apply(
            SYSTEM,
            "{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: {kubeconfig: '%s'}}"
                .formatted(member, Base64.getEncoder().encodeToString(kubeconfig.getBytes(UTF_8))));
  }

  public void deleteKubeconfig(String member) {
    hub().delete("/api/v1/namespaces/" + SYSTEM + "/secrets/" + member);
  }

  /** Makes a MemberCluster, or resets it, for a kubeconfig that is stored under its name. */
  public void enrol(String member) {
    hub()
        .apply(
            """
            apiVersion: fleet.lull.dev/v1
            kind: MemberCluster
            metadata: {name: %1$s}
            spec: {kubeconfigSecret: {name: %1$s}, taints: []}
            """
                .formatted(member));
  }

  public void join(String member, Kubeconfig kubeconfig) {
    storeKubeconfig(member, kubeconfig.text());
    enrol(member);
  }

  /**
   * Runs {@code lull join --pull}, and returns the kubeconfig that the agent's Pod would have.
   *
   * @param hubServer where that agent is to find the hub
   */
  public Kubeconfig joinPulling(String member, URI hubServer, String backend) {
    Release.CURRENT.run(
        "join",
        member,
        "--pull",
        "--backend=" + backend,
        "--kubeconfig=" + cluster(HUB).kubeconfig().file(),
        "--member-kubeconfig=" + cluster(member).kubeconfig().file(),
        "--hub-server=" + hubServer);
    return cluster(member).kubeconfig(SYSTEM, "lull-member");
  }

  /** As {@link #enrol}, for a member that has joined to pull. */
  public void enrolPulling(String member) {
    hub()
        .apply(
            """
            apiVersion: fleet.lull.dev/v1
            kind: MemberCluster
            metadata: {name: %s}
            spec: {mode: Pull, taints: []}
            """
                .formatted(member));
  }

  public void leave(String member) {
    hub().delete(FLEET + "memberclusters/" + member);
  }

  /** Waits until a MemberCluster or a ClusterResourcePlacement is Ready. */
  public void awaitReady(String kind, String name) {
    Address address = new Address(HUB, kind, "", name);
    patiently(address + " is Ready")
        .until(() -> journal.find(address).filter(World::isReady).isPresent());
  }

  /** Takes away what would set the next trial's agent to work. No agent may be running. */
  public void clear() {
    hubEtcd.disarm();
    membersEtcd.disarm();
    startServers();
    installDefinitions(Release.CURRENT);
    hub().delete(FLEET + "memberclusters");
    for (String kind : List.of("clusterresourceplacements", "resourceplacements")) {
      for (String path : hub().list(FLEET + kind).stream().map(hub()::path).toList()) {
        hub().patch(path, "metadata: {finalizers: []}");
        hub().delete(path);
      }
    }
    for (TestCluster cluster : clusters()) {
      cluster.admin().delete("/api/v1/namespaces/" + SYSTEM + "/secrets");
      cluster.admin().delete("/apis/coordination.k8s.io/v1/namespaces/" + SYSTEM + "/leases");
    }
  }

  /** A port on loopback that nothing listens on. */
  public static URI freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return URI.create("http://127.0.0.1:" + socket.getLocalPort());
    }
  }
}
