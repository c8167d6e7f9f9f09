package dev.lull.benchmarks.fleet;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.lull.testkit.CertificateAuthority;
import dev.lull.testkit.Kubeconfig;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** Light stand-ins for member clusters, each with TLS on a loopback port of its own. */
final class SimulatedMembers implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  static {
    // The JDK's server has no other settings. Without these it delays each reply by 40 ms, and
    // hangs up on an idle client far sooner than kube-apiserver does.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.idleInterval", "600");
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<HttpsServer> servers = new ArrayList<>();
  private final List<SimulatedApi> apis = new ArrayList<>();
  private final List<Kubeconfig> kubeconfigs = new ArrayList<>();

  SimulatedMembers(int count) throws IOException {
    CertificateAuthority authority = new CertificateAuthority();
    SSLContext tls = authority.server(HOST).sslContext();
    InetSocketAddress anyPort = new InetSocketAddress(InetAddresses.forString(HOST), 0);
    for (int index = 0; index < count; index++) {
      SimulatedApi api = new SimulatedApi();
      HttpsServer server = HttpsServer.create(anyPort, 0);
      server.setHttpsConfigurator(new HttpsConfigurator(tls));
      server.setExecutor(threads);
      server.createContext("/", api);
      server.start();
      apis.add(api);
      servers.add(server);
      URI url = URI.create("https://" + HOST + ":" + server.getAddress().getPort());
      kubeconfigs.add(new Kubeconfig("member-" + index, url, authority.certificatePem(), "any"));
    }
  }

  int size() {
    return servers.size();
  }

  List<Kubeconfig> kubeconfigs() {
    return kubeconfigs;
  }

  /** How many objects have been created or changed so far, on all members together. */
  long writes() {
    return apis.stream().mapToLong(SimulatedApi::writes).sum();
  }

  /** How many requests to create or change there have been, refused ones included. */
  long writeRequests() {
    return apis.stream().mapToLong(api -> api.requests("POST", "PUT", "PATCH")).sum();
  }

  long deleteRequests() {
    return apis.stream().mapToLong(api -> api.requests("DELETE")).sum();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    servers.forEach(server -> server.stop(0));
  }
}
