package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.lull.model.Json;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * A real kube-apiserver and etcd on loopback. There is no kubelet, so tests write the status of
 * workloads themselves. No process or file outlives the JVM, even if that is killed.
 *
 * <pre>{@code
 * TestCluster cluster = TestCluster.shared("hub");
 * String namespace = cluster.admin().newNamespace();
 * ClusterAccess access = cluster.kubeconfig().access();
 * }</pre>
 */
public final class TestCluster implements AutoCloseable {
  private final ClusterSpec.Settings settings;
  private final boolean shared;
  private final Programs programs;
  private final CertificateAuthority authority = new CertificateAuthority();
  private final Path folder;
  private final Etcd etcd;
  private final ApiServer server;

  /** What {@link #close} undoes, the latest first. */
  private final Deque<Runnable> undo = new ArrayDeque<>();

  TestCluster(ClusterSpec.Settings settings, boolean shared) {
    this.settings = settings;
    this.shared = shared;
    programs = Programs.find(settings.version());
    folder = TempFolder.folder(settings.name());
    undo.push(() -> TempFolder.delete(folder));
    try {
      etcd = settings.ownEtcd() ? Etcd.start(programs) : Etcd.shared(programs);
      if (settings.ownEtcd()) {
        undo.push(etcd::close);
      }
      server = ChildProcess.onFreePorts(this::newServer);
      undo.push(server::stop);
      if (settings.controllerManager()) {
        undo.push(startControllerManager()::close);
      }
    } catch (RuntimeException e) {
      undo.forEach(Runnable::run);
      throw e;
    }
  }

  /** Describes a cluster, to be started or shared. */
  public static ClusterSpec named(String name) {
    return new ClusterSpec(name);
  }

  /** This JVM's plain cluster of this name. Tests keep apart in it by namespace. */
  public static TestCluster shared(String name) {
    return named(name).shared();
  }

  /** As {@link #shared}, starting in parallel those that do not run yet. */
  public static List<TestCluster> sharedAll(String... names) {
    return ClusterSpec.inParallel(
        Stream.of(names).map(TestCluster::named).toList(), ClusterSpec::shared);
  }

  /** Starts new clusters in parallel, which the caller closes. */
  public static List<TestCluster> startAll(List<ClusterSpec> specs) {
    return ClusterSpec.inParallel(specs, ClusterSpec::start);
  }

  /** The name that it was given. */
  public String name() {
    return settings.name();
  }

  /** The API server's address. */
  public URI url() {
    return kubeconfig().server();
  }

  /** Signs the server's certificate, and any client certificate that the server accepts. */
  public CertificateAuthority authority() {
    return authority;
  }

  /** Credentials with every right. */
  public Kubeconfig kubeconfig() {
    return server.kubeconfig;
  }

  /** A new token, good for a day, of a ServiceAccount, which is created if it is absent. */
  public Kubeconfig kubeconfig(String namespace, String serviceAccount) {
    String accounts = "/api/v1/namespaces/" + namespace + "/serviceaccounts";
    String path = accounts + "/" + serviceAccount;
    if (admin().find(path).isEmpty()) {
      ObjectNode account = Json.object().put("apiVersion", "v1").put("kind", "ServiceAccount");
      account.putObject("metadata").put("namespace", namespace).put("name", serviceAccount);
      admin().apply(account);
    }
    ObjectNode granted = admin().create(path + "/token", "spec: {expirationSeconds: 86400}");
    return kubeconfig().withToken(granted.at("/status/token").asString());
  }

  /** A client for setting the scene. */
  public Admin admin() {
    return server.admin;
  }

  /** All that Lull has asked of this server. {@link AuditLog#mark} leaves the past out. */
  public AuditLog audit() {
    return new AuditLog(server.audit, 0, "lull/", request -> true);
  }

  /**
   * Runs kubectl with every right and returns its standard output.
   *
   * @throws IllegalStateException with kubectl's message, if it fails
   */
  public String kubectl(String... arguments) {
    List<String> command =
        Lists.newArrayList(
            programs.kubectl().toString(),
            "--kubeconfig=" + kubeconfig().file(),
            "--cache-dir=" + folder.resolve("kubectl"));
    command.addAll(List.of(arguments));
    return ChildProcess.run(command, Duration.ofMinutes(2));
  }

  /** Kills the API server. Its data stays. */
  public void stop() {
    server.stop();
  }

  /** Starts the API server again on the same port, first killing it if it runs. */
  public synchronized void restart() {
    checkState(!undo.isEmpty(), "Cluster %s is closed", name());
    server.stop();
    server.start();
  }

  /** A copy of etcd's data. */
  public interface Snapshot {
    /** Takes objects and resource versions back to the copy, and restarts the API server. */
    void restore();
  }

  /** Copies etcd's data without breaking any connection. Needs {@link ClusterSpec#withOwnEtcd}. */
  public Snapshot snapshot() {
    checkState(settings.ownEtcd(), "Cluster %s shares its etcd; start it withOwnEtcd()", name());
    Path copy = etcd.snapshot();
    return () -> {
      stop();
      etcd.restore(copy);
      restart();
    };
  }

  /** Ends its processes and removes its files. A shared cluster ignores this. */
  @Override
  public synchronized void close() {
    while (!shared && !undo.isEmpty()) {
      undo.pop().run();
    }
  }

  @Override
  public String toString() {
    return name();
  }

  private ApiServer newServer() {
    return new ApiServer(settings, programs, etcd, authority, folder);
  }

  private ChildProcess startControllerManager() {
    return ChildProcess.serve(
        List.of(
            programs.controllerManager().toString(),
            "--kubeconfig=" + kubeconfig().file(),
            "--secure-port=0",
            "--leader-elect=false",
            "--kube-api-qps=500",
            "--kube-api-burst=1000",
            "--controllers=namespace,garbagecollector,serviceaccount"),
        folder.resolve("kube-controller-manager.log"),
        () -> admin().find("/api/v1/namespaces/default/serviceaccounts/default").isPresent());
  }
}
