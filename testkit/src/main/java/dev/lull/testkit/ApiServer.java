package dev.lull.testkit;

import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One kube-apiserver: its files, its flags, and the process that comes and goes on its port. */
final class ApiServer {
  private static final AtomicInteger STARTED = new AtomicInteger();

  final Kubeconfig kubeconfig;
  final Admin admin;
  final AuditFile audit;

  private final AdminConnections connections;
  private final List<String> command = new ArrayList<>();
  private final Path log;
  private @Nullable ChildProcess process;

  /** Starts it. */
  ApiServer(
      ClusterSpec.Settings settings,
      Programs programs,
      Etcd etcd,
      CertificateAuthority authority,
      Path folder) {
    int number = STARTED.getAndIncrement();
    int port = TestkitResources.freePort();
    String token = UUID.randomUUID().toString();
    URI url = URI.create("https://" + TestkitResources.HOST + ":" + port);
    kubeconfig = new Kubeconfig(settings.name(), url, authority.certificatePem(), token);
    connections = new AdminConnections(authority.sslContext(), kubeconfig);
    admin = new Admin(connections);
    Path auditFile = TempFolder.write(folder.resolve("audit.log"), "");
    audit = new AuditFile(auditFile);
    log = folder.resolve("kube-apiserver.log");

    CertificateAuthority.Issued serving = authority.server(TestkitResources.HOST, "localhost");
    CertificateAuthority.Issued signer = authority.client("service-account-issuer");
    Map<String, String> files =
        Map.of(
            "--tls-cert-file", serving.certificatePem(),
            "--tls-private-key-file", serving.keyPem(),
            "--client-ca-file", authority.certificatePem(),
            "--service-account-key-file", signer.certificatePem(),
            "--service-account-signing-key-file", signer.keyPem(),
            "--token-auth-file", token + ",admin,admin,system:masters\n",
            "--audit-policy-file", AuditFile.POLICY);
    Map<String, Object> flags = new TreeMap<>();
    files.forEach(
        (flag, text) -> flags.put(flag, TempFolder.write(folder.resolve(flag.substring(2)), text)));
    flags.put("--etcd-servers", etcd.url());
    flags.put("--etcd-prefix", "/cluster-" + number);
    flags.put("--bind-address", TestkitResources.HOST);
    flags.put("--advertise-address", TestkitResources.HOST);
    flags.put("--secure-port", port);
    flags.put("--endpoint-reconciler-type", "none");
    flags.put("--cert-dir", folder);
    flags.put("--service-account-issuer", "https://kubernetes.default.svc");
    flags.put("--authorization-mode", "RBAC");
    // On loopback, so that nothing dials another address.
    flags.put("--service-cluster-ip-range", "127." + (1 + number % 254) + ".0.0/16");
    flags.put("--disable-admission-plugins", "ServiceAccount");
    flags.put("--enable-priority-and-fairness", false);
    flags.put("--audit-log-path", auditFile);
    flags.put("--audit-log-mode", "blocking");
    // In megabytes: the file must never be rotated under its reader.
    flags.put("--audit-log-maxsize", 1_000_000);
    settings.flags().forEach(flag -> flags.remove(flag.replaceFirst("=.*", "")));

    command.add(programs.apiServer().toString());
    flags.forEach((flag, value) -> command.add(flag + "=" + value));
    command.addAll(settings.flags());
    start();
  }

  synchronized void start() {
    if (process == null) {
      process = ChildProcess.serve(command, log, this::isReady);
      audit.serverStarted(admin);
    }
  }

  synchronized void stop() {
    if (process != null) {
      process.close();
      process = null;
      connections.closeIdle();
      audit.serverStopped();
    }
  }

  private boolean isReady() {
    try {
      // The system namespaces appear a moment after the server calls itself ready.
      return Stream.of("/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system")
          .allMatch(path -> admin.request("GET", path, Map.of(), "").code() == 200);
    } catch (UncheckedIOException notListeningYet) {
      return false;
    }
  }
}
