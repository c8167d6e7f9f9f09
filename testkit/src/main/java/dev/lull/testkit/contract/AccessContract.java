package dev.lull.testkit.contract;

import static dev.lull.testkit.contract.KubeconfigDraft.base64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.lull.access.ClusterAccess;
import dev.lull.model.Json;
import dev.lull.spi.Backend;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.testkit.CertificateAuthority;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** How a transport reaches a server and proves who is asking. Part of {@link TransportContract}. */
abstract class AccessContract {
  final TestCluster cluster = TestCluster.shared("hub");

  /** The backend under test. */
  protected abstract Backend backend();

  /** What its client cannot do. By default nothing. */
  protected Set<ClientLimit> limits() {
    return Set.of();
  }

  final Transport open(ClusterAccess access, Timings timings) {
    return backend().open(access, timings);
  }

  /**
   * Whether the backend has this limit. If so, it must refuse the kubeconfig and name the cause.
   */
  final boolean refuses(ClientLimit limit, KubeconfigDraft kubeconfig, String cause) {
    if (limits().contains(limit)) {
      assertThatThrownBy(() -> open(kubeconfig))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining(cause);
    }
    return limits().contains(limit);
  }

  final Transport open(KubeconfigDraft kubeconfig) {
    return open(kubeconfig.access(), Timings.DEFAULT);
  }

  final KubeconfigDraft asAdmin() {
    return KubeconfigDraft.of(cluster).user("token", cluster.kubeconfig().token());
  }

  private void assertReachesServer(KubeconfigDraft kubeconfig) throws IOException {
    try (Transport transport = open(kubeconfig)) {
      assertThat(Calls.code(transport, Calls.get("/api/v1/namespaces/default"))).isEqualTo(200);
    }
  }

  private void assertDistrustsServer(KubeconfigDraft kubeconfig) {
    try (Transport transport = open(kubeconfig)) {
      assertThatThrownBy(() -> Calls.user(transport)).isInstanceOf(SSLException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({"RSA, 2048", "EC, 256", "EC, 384", "Ed25519, 255"})
  void presentsAClientCertificate(String algorithm, int bits) throws Exception {
    KeyPairGenerator keys = KeyPairGenerator.getInstance(algorithm);
    keys.initialize(bits);
    CertificateAuthority.Issued ada = cluster.authority().client(keys.generateKeyPair(), "ada");
    try (Transport transport =
        open(
            KubeconfigDraft.of(cluster)
                .user("client-certificate-data", base64(ada.certificatePem()))
                .user("client-key-data", base64(ada.keyPem())))) {
      assertThat(Calls.user(transport)).isEqualTo("ada");
      assertThat(transport.namespace()).contains("shop");
    }
  }

  @Test
  void followsCertificateFilesAsTheyRotate(@TempDir Path folder) throws IOException {
    KubeconfigDraft draft =
        KubeconfigDraft.of(cluster)
            .user("client-certificate", "tls.crt")
            .user("client-key", "tls.key");
    Path file = Files.writeString(folder.resolve("config"), draft.text());
    CertificateAuthority.Issued before = cluster.authority().client("before");
    CertificateAuthority.Issued after = cluster.authority().client("after");
    Files.writeString(folder.resolve("tls.crt"), before.certificatePem());
    Files.writeString(folder.resolve("tls.key"), before.keyPem());
    try (Transport transport = open(ClusterAccess.kubeconfig(file), Timings.DEFAULT)) {
      assertThat(Calls.user(transport)).isEqualTo("before");
      Files.writeString(folder.resolve("tls.crt"), after.certificatePem());
      assertThat(Calls.user(transport)).as("half replaced").isEqualTo("before");
      Files.writeString(folder.resolve("tls.key"), after.keyPem());
      assertThat(Calls.user(transport)).isEqualTo("after");
    }
  }

  @Test
  void followsATokenFileAsItRotates(@TempDir Path folder) throws IOException {
    Path token = Files.writeString(folder.resolve("token"), "expired\n");
    try (Transport transport =
        open(KubeconfigDraft.of(cluster).user("tokenFile", token.toString()))) {
      assertThat(Calls.code(transport, Calls.watch("default"))).isEqualTo(401);
      Files.writeString(token, cluster.kubeconfig().token() + "\r\n");
      try (Transport.Response watch = transport.newCall(Calls.watch("default")).execute()) {
        assertThat(watch.code()).isEqualTo(200);
      }
    }
  }

  @Test
  void asksAPluginAgainOnceItsTokenIsRejected(@TempDir Path folder) throws IOException {
    Path reply = grant(folder, Json.object().put("token", "revoked"));
    try (Transport transport = open(KubeconfigDraft.of(cluster).plugin("cat " + reply))) {
      assertThat(Calls.code(transport, Calls.get("/api"))).isEqualTo(401);
      grant(folder, Json.object().put("token", cluster.kubeconfig().token()));
      assertThat(Calls.code(transport, Calls.get("/api"))).isEqualTo(200);
      Files.delete(reply);
      assertThat(Calls.code(transport, Calls.get("/api"))).as("kept").isEqualTo(200);
    }
  }

  @Test
  void replacesAPluginsExpiredCertificateWithoutEndingWatches(@TempDir Path folder)
      throws IOException {
    String namespace = cluster.admin().newNamespace();
    Path reply =
        grant(folder, certificate("old").put("expirationTimestamp", "2001-01-01T00:00:00Z"));
    try (Transport transport = open(KubeconfigDraft.of(cluster).plugin("cat " + reply));
        Transport.Response watch = transport.newCall(Calls.watch(namespace)).execute()) {
      assertThat(Calls.user(transport)).isEqualTo("old");
      grant(folder, certificate("new"));
      assertThat(Calls.user(transport)).isEqualTo("new");
      Calls.createConfigMap(cluster, namespace, "later");
      assertThat(Calls.nextName(watch)).isEqualTo("later");
    }
  }

  private ObjectNode certificate(String user) {
    CertificateAuthority.Issued issued = cluster.authority().client(user, "system:masters");
    return Json.object()
        .put("clientCertificateData", issued.certificatePem())
        .put("clientKeyData", issued.keyPem());
  }

  private static Path grant(Path folder, ObjectNode status) throws IOException {
    ObjectNode reply =
        Json.object()
            .put("apiVersion", "client.authentication.k8s.io/v1")
            .put("kind", "ExecCredential");
    return Files.writeString(folder.resolve("reply"), reply.set("status", status).toString());
  }

  @Test
  void getsATokenFromAnOidcProviderThatItCanVerify() throws IOException {
    HttpsServer provider =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    CertificateAuthority authority = new CertificateAuthority();
    String issuer = "https://127.0.0.1:" + provider.getAddress().getPort();
    // One reply serves as the discovery document and as the grant.
    ObjectNode reply =
        Json.object().put("token_endpoint", issuer).put("id_token", cluster.kubeconfig().token());
    provider.setHttpsConfigurator(
        new HttpsConfigurator(authority.server("127.0.0.1").sslContext()));
    provider.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(Json.MAPPER.writeValueAsBytes(reply));
          }
        });
    provider.start();
    ObjectNode oidc = Json.object().put("name", "oidc");
    ObjectNode config =
        oidc.putObject("config")
            .put("idp-issuer-url", issuer)
            .put("client-id", "lull")
            .put("refresh-token", "once");
    try (Transport untrusting = open(KubeconfigDraft.of(cluster).user("auth-provider", oidc))) {
      assertThatThrownBy(() -> Calls.user(untrusting)).hasMessageContaining("cannot be reached");
      config.put("idp-certificate-authority-data", base64(authority.certificatePem()));
      assertReachesServer(KubeconfigDraft.of(cluster).user("auth-provider", oidc));
    } finally {
      provider.stop(0);
    }
  }

  @Test
  void impersonates() throws IOException {
    try (Transport transport =
        open(
            asAdmin()
                .user("as", "ada")
                .user("as-uid", "7")
                .user("as-groups", List.of("red", "blue"))
                .user("as-user-extra", Map.of("example.com/scope", List.of("a", "b"))))) {
      assertThat(Calls.identity(transport))
          .isEqualTo(
              Json.object(
                  """
                  {"username": "ada", "uid": "7", "groups": ["red", "blue", "system:authenticated"],
                   "extra": {"example.com/scope": ["a", "b"]}}
                  """));
    }
  }

  @Test
  void checksTheServersAuthorityUnlessToldNotTo() throws IOException {
    String stranger = base64(new CertificateAuthority().certificatePem());
    assertDistrustsServer(asAdmin().cluster("certificate-authority-data", stranger));
    assertDistrustsServer(asAdmin().cluster("certificate-authority-data", null));
    try (TunnelProxy proxy = new TunnelProxy(cluster.url().getPort())) {
      assertReachesServer(
          underAnotherName(proxy)
              .cluster("certificate-authority-data", null)
              .cluster("insecure-skip-tls-verify", true));
    }
  }

  /** The server under a name that its certificate lacks. */
  private KubeconfigDraft underAnotherName(TunnelProxy proxy) {
    return asAdmin()
        .cluster("server", "https://api.test/")
        .cluster("proxy-url", "http://" + proxy.address());
  }

  @Test
  void checksTheServersNameOrTheOneGiven() throws IOException {
    try (TunnelProxy proxy = new TunnelProxy(cluster.url().getPort())) {
      assertDistrustsServer(underAnotherName(proxy));
      KubeconfigDraft wrongName = asAdmin().cluster("tls-server-name", "other.test");
      if (!refuses(ClientLimit.NO_TLS_SERVER_NAME, wrongName, "tls-server-name")) {
        assertDistrustsServer(wrongName);
        assertReachesServer(underAnotherName(proxy).cluster("tls-server-name", "localhost"));
      }
      assertThat(proxy.asked())
          .isNotEmpty()
          .allMatch(head -> head.startsWith("CONNECT api.test:443"));
    }
  }

  @Test
  void goesThroughAnHttpProxyAndLogsIn() throws IOException {
    try (TunnelProxy proxy = new TunnelProxy(cluster.url().getPort())) {
      KubeconfigDraft login =
          asAdmin().cluster("proxy-url", "http://ada:p%40ss@" + proxy.address());
      if (!refuses(ClientLimit.NO_PROXY_LOGIN, login, "proxy login")) {
        assertReachesServer(login);
        assertThat(proxy.asked())
            .singleElement()
            .asString()
            .startsWith("CONNECT " + cluster.url().getAuthority())
            .containsPattern("(?i:Proxy-Authorization): Basic " + base64("ada:p@ss"))
            .doesNotContain(cluster.kubeconfig().token());
      }
    }
  }

  @Test
  void namesAProxyThatIsDown() throws IOException {
    String address;
    try (TunnelProxy proxy = new TunnelProxy(cluster.url().getPort())) {
      address = proxy.address();
    }
    try (Transport transport = open(asAdmin().cluster("proxy-url", "http://" + address))) {
      assertThatThrownBy(() -> Calls.user(transport)).hasMessageContaining("the proxy " + address);
    }
  }

  @Test
  void goesThroughAnHttpsProxyThatItCanVerify() throws IOException {
    KubeconfigDraft any = asAdmin().cluster("proxy-url", "https://127.0.0.1:1");
    if (refuses(ClientLimit.NO_HTTPS_PROXY, any, "https:// proxy")) {
      return;
    }
    try (TunnelProxy proxy = httpsProxy(cluster.authority().server("127.0.0.1"))) {
      assertReachesServer(asAdmin().cluster("proxy-url", "https://ada:pw@" + proxy.address()));
      assertThat(proxy.asked()).singleElement().asString().contains(base64("ada:pw"));
    }
    for (CertificateAuthority.Issued wrong :
        List.of(
            cluster.authority().server("other.test"),
            new CertificateAuthority().server("127.0.0.1"))) {
      try (TunnelProxy proxy = httpsProxy(wrong)) {
        assertDistrustsServer(asAdmin().cluster("proxy-url", "https://ada:pw@" + proxy.address()));
        assertThat(proxy.asked()).isEmpty();
      }
    }
  }

  private TunnelProxy httpsProxy(CertificateAuthority.Issued identity) throws IOException {
    return new TunnelProxy(cluster.url().getPort(), identity.sslContext().getServerSocketFactory());
  }

  @Test
  void leavesItToASocksProxyToFindTheHost() throws IOException {
    try (TunnelProxy proxy = new TunnelProxy(cluster.url().getPort())) {
      KubeconfigDraft socks =
          asAdmin()
              .cluster("server", "https://localhost:" + cluster.url().getPort())
              .cluster("proxy-url", "socks5://" + proxy.address());
      if (!refuses(ClientLimit.NO_SOCKS_PROXY, socks, "SOCKS")) {
        assertReachesServer(socks);
        assertThat(proxy.asked()).containsExactly("localhost");
      }
    }
  }

  @Test
  void refusesAClientOfAnotherKind() {
    assertThatThrownBy(() -> open(new ClusterAccess.ExistingClient("text"), Timings.DEFAULT))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("cannot use the application's String");
  }
}
