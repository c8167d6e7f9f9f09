package dev.lull.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.access.ClusterAccess;
import java.io.File;
import java.io.IOException;
import java.net.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointsTest {
  private static final String SECRET = "s3cr3t";
  private static final String SERVER = "server: 'https://api.test'";

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  static String kubeconfig(String cluster, String user) {
    return """
        current-context: main
        contexts:
        - {name: main, context: {cluster: c, user: u}}
        clusters:
        - {name: c, cluster: {%s}}
        users:
        - {name: u, user: {%s}}
        """
        .formatted(cluster, user);
  }

  /** A certificate followed by its key, as OpenSSL wrote them. */
  static String pem(String name) throws IOException {
    return Resources.toString(Resources.getResource(EndpointsTest.class, name + ".pem"), UTF_8);
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private Endpoint resolve(ClusterAccess access) {
    environment.putIfAbsent("HOME", folder.toString());
    return new Endpoints(
            environment, folder.resolve("pod"), Duration.ofSeconds(60), InstantSource.system())
        .resolve(access);
  }

  private Endpoint resolve(String yaml) {
    return resolve(new ClusterAccess.KubeconfigText(yaml));
  }

  @CanIgnoreReturnValue
  private Path write(String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), content);
  }

  private static Credentials credentials(Endpoint endpoint) throws IOException {
    return endpoint.credentials().current(() -> false);
  }

  private static void assertRefused(Runnable resolve, String message) {
    assertThatThrownBy(resolve::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("\n")
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain(SECRET));
  }

  @ParameterizedTest
  @CsvSource({
    "https://api.test, https://api.test",
    "https://api.test:6443/, https://api.test:6443",
    "HTTPS://api.test/k8s/clusters/c-1/, https://api.test/k8s/clusters/c-1",
    "https://[fd00::1]:6443, https://[fd00::1]:6443",
    "http://api.test:8001, http://api.test:8001",
    "api.test:6443, https://api.test:6443"
  })
  void readsTheUsualServerUrls(String given, String meant) {
    String cluster = "insecure-skip-tls-verify: true, server: '" + given + "'";
    assertThat(resolve(kubeconfig(cluster, "")).server()).hasToString(meant);
  }

  @Test
  void mergesFilesFirstComeFirstServedWithPathsRelativeToEach() throws IOException {
    Path first =
        write(
            "a/config",
            """
            current-context: mine
            clusters: [{name: c, cluster: {server: 'https://first.test'}}]
            contexts: [{name: mine, context: {cluster: c, user: u, namespace: shop}}]
            """);
    Path second = write("b/config", kubeconfig(SERVER + ", tls-server-name: lost", "tokenFile: t"));
    write("b/t", "beside-b\n");
    Path empty = write("empty", "");
    environment.put(
        "KUBECONFIG",
        String.join(
            File.pathSeparator, folder + "/absent", empty + "", first + "", "", second + ""));

    Endpoint endpoint = resolve(ClusterAccess.standard());
    assertThat(endpoint.server()).hasHost("first.test");
    assertThat(endpoint.tlsServerName()).isEqualTo("first.test");
    assertThat(endpoint.namespace()).contains("shop");
    assertThat(credentials(endpoint).authorization()).contains("Bearer beside-b");
    assertThat(resolve(ClusterAccess.standard("main")).namespace()).isEmpty();
    assertRefused(
        () -> resolve(ClusterAccess.standard("other")), "no context 'other', only main, mine");
  }

  @Test
  void searchesTheVariableThenHomeThenThePod() throws IOException {
    assertRefused(() -> resolve(ClusterAccess.standard()), "No cluster is configured");
    assertRefused(() -> resolve(new ClusterAccess.InCluster()), "KUBERNETES_SERVICE_HOST");

    environment.putAll(
        Map.of("KUBERNETES_SERVICE_HOST", "fd00::1", "KUBERNETES_SERVICE_PORT", "443"));
    write("pod/ca.crt", pem("rsa"));
    assertRefused(() -> resolve(ClusterAccess.standard()), "token does not exist");
    write("pod/token", "mounted");
    write("pod/namespace", "shop\n");
    Endpoint pod = resolve(ClusterAccess.standard());
    assertThat(pod.server()).hasToString("https://[fd00::1]:443");
    assertThat(pod.namespace()).contains("shop");
    assertThat(pod.trust().getAcceptedIssuers()).hasSize(1);
    assertThat(credentials(pod).authorization()).contains("Bearer mounted");

    write(".kube/config", kubeconfig(SERVER, ""));
    assertThat(resolve(ClusterAccess.standard()).server()).hasHost("api.test");

    environment.put("KUBECONFIG", folder + "/absent");
    assertRefused(() -> resolve(ClusterAccess.standard()), "KUBECONFIG");
  }

  @Test
  void followsAliasesAndMergeKeys() throws IOException {
    Endpoint endpoint =
        resolve(
            """
            contexts: [{name: &name main, context: {cluster: *name, user: *name}}]
            current-context: *name
            clusters:
            - {name: other, cluster: &shared {server: 'https://other.test', tls-server-name: api}}
            - {name: *name, cluster: {<<: [*shared, {tls-server-name: b}], server: 'https://main.test'}}
            users:
            - {name: other, user: &user {token: 0123}}
            - {name: *name, user: *user}
            """);
    assertThat(endpoint.server()).hasHost("main.test");
    assertThat(endpoint.tlsServerName()).isEqualTo("api");
    assertThat(credentials(endpoint).authorization()).contains("Bearer 0123");
  }

  @Test
  void readsFilesAsWindowsSavesThem() throws IOException {
    write("both.pem", "\uFEFF" + pem("rsa").replace("\n", "\r\n"));
    write("token", "\uFEFFabc\r\n");
    String user = "tokenFile: token, client-certificate: both.pem, client-key: both.pem";
    Path file = write("config", "\uFEFF" + kubeconfig(SERVER, user).replace("\n", "\r\n"));
    Credentials sent = credentials(resolve(ClusterAccess.kubeconfig(file)));
    assertThat(sent.authorization()).contains("Bearer abc");
    assertThat(sent.certificate()).isPresent();

    Files.writeString(file, kubeconfig(SERVER, user), StandardCharsets.UTF_16);
    assertThat(credentials(resolve(ClusterAccess.kubeconfig(file)))).isEqualTo(sent);
    assertThat(resolve("\uFEFF" + kubeconfig(SERVER, "")).server()).hasHost("api.test");
  }

  @ParameterizedTest
  @CsvSource({"rsa, RSA", "p256, EC", "p521, EC", "ed25519, EdDSA"})
  void readsKeysInEachFormat(String name, String algorithm) throws IOException {
    String user =
        "client-certificate-data: %1$s, client-key-data: %1$s".formatted(base64(pem(name)));
    ClientCertificate read =
        credentials(resolve(kubeconfig(SERVER, user))).certificate().orElseThrow();
    assertThat(read.getPrivateKey("client").getAlgorithm()).isEqualTo(algorithm);
  }

  @Test
  void refusesTheKeyOfAnotherCertificate() throws IOException {
    String user =
        "client-certificate-data: %s, client-key-data: %s"
            .formatted(base64(pem("rsa")), base64(pem("p256")));
    assertRefused(
        () -> resolve(kubeconfig(SERVER, user)),
        "client-key-data is damaged, or is not the certificate's key");
  }

  @Test
  void keepsTheLastTokenWhileItsFileIsBeingReplaced() throws IOException {
    Path token = write("token", "one");
    Endpoint endpoint = resolve(kubeconfig(SERVER, "token: overruled, tokenFile: " + token));
    write("token", "");
    assertThat(credentials(endpoint).authorization()).contains("Bearer one");
    write("token", "two");
    assertThat(credentials(endpoint).authorization()).contains("Bearer two");
    assertThat(endpoint + " " + credentials(endpoint)).doesNotContain("two");
  }

  @Test
  void passesOverEmptyFieldsAndUnusedEntries() throws IOException {
    String yaml =
        kubeconfig(
                SERVER + ", extensions: [{name: x}], proxy-url: ''",
                "username: a, password: b, as-user-extra: {}, auth-provider: null")
            + "- {name: unused, user: {auth-provider: {name: gcp}}}\n---\n";
    assertThat(credentials(resolve(yaml)).authorization()).contains("Basic " + base64("a:b"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          "" | server is missing
          server: [a] | server must be text
          server: api.test | server must start with https://
          server: 'ftp://api.test' | server must start with https://
          server: 'https://me:s3cr3t@api.test' | server must have no user name
          server: 'https://me:s3cr3t @api.test' | server is not a URL
          server: 'https://api.test:99999' | server has no valid host and port
          server: 'http://api.test' | server must be https
          $, certificate-authority-data: 's3cr3t!' | certificate-authority-data is not base64
          $, certificate-authority-data: YWJj | certificate-authority-data holds no PEM certificate
          $, certificate-authority: absent.crt | absent.crt does not exist
          $, certificate-authority: a, certificate-authority-data: YWJj | cannot be set together
          $, certificate-authority: a, insecure-skip-tls-verify: true | cannot be set together
          $, insecure-skip-tls-verify: maybe | insecure-skip-tls-verify must be true or false
          $, tls-server-name: 'a b' | tls-server-name is not a host name
          $, proxy-url: 'ftp://me:s3cr3t@proxy.test' | proxy-url must start with http://, https:// or socks5://
          $, proxy-url: 'socks5://me:s3cr3t@proxy.test' | proxy-url cannot have a user name
          $, proxy_url: x | cluster 'c': proxy_url is not supported
          """)
  void namesTheFaultInACluster(String cluster, String message) {
    assertRefused(() -> resolve(kubeconfig(cluster.replace("$", SERVER), "token: t")), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          auth-provider: {name: gcp, config: {id-token: s3cr3t}} | user 'u', auth-provider: name must be oidc
          auth-provider: {name: oidc, config: {id-token: s3cr3t}} | config: idp-issuer-url is missing
          auth-provider: {name: oidc}, exec: {command: a} | exec cannot be set together with auth-provider
          token: "s3cr3t\\ns3cr3t" | token must be one line
          token: [s3cr3t] | token must be text
          token: s3cr3t, username: me | username cannot be set together with a token
          tokenFile: s3cr3t | tokenFile does not exist
          client-key-data: YWJj | client-certificate is missing
          as-groups: [a] | as-groups needs the field as
          exec: {command: a} | exec: apiVersion is missing
          exec: {apiVersion: client.authentication.k8s.io/v1alpha1} | apiVersion must be
          exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Always} | interactiveMode
          token: "s3cr3t | is not valid YAML, near line
          token: *s3cr3t | is not valid YAML, near line 7
          """)
  void namesTheFaultInAUser(String user, String message) {
    assertRefused(() -> resolve(kubeconfig(SERVER, user)), message);
  }

  @Test
  void namesTheFaultInAWholeFile() {
    String valid = kubeconfig(SERVER, "");
    assertRefused(() -> resolve(""), "current-context is missing");
    assertRefused(() -> resolve(SECRET), "is not a YAML mapping");
    assertRefused(() -> resolve(valid + "---\n" + valid), "more than one YAML document");
    assertRefused(() -> resolve(valid + "- {name: u}"), "users has two entries named 'u'");
    assertRefused(() -> resolve("a: " + "[".repeat(100_000)), "nested too deeply");
    assertRefused(() -> resolve("a: &a [*a]"), "contains itself");
    assertRefused(
        () -> resolve(ClusterAccess.kubeconfig(folder.resolve("no"))), "no does not exist");
    assertRefused(() -> resolve(ClusterAccess.kubeconfig(folder)), "cannot be read");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api.corp.test | other.test, .api.corp.test, rp.test | true
          api.corp.test | other.test, corp.test | false
          api.corp.test | *.corp.test | false
          api.corp.test | * | false
          api.corp.test | api.corp.test:443 | false
          api.corp.test:6443 | api.corp.test:443 | true
          10.96.0.1 | 10.96.0.0/12 | false
          10.112.0.1 | 10.96.0.0/12 | true
          [fd00::1] | fd00::/8 | false
          127.0.0.1 | other.test | false
          """)
  void takesAProxyFromTheEnvironment(String host, String noProxy, boolean proxied) {
    environment.putAll(Map.of("https_proxy", "proxy.test:3128", "NO_PROXY", noProxy));
    Endpoint endpoint = resolve(kubeconfig("server: 'https://" + host + "'", ""));
    assertThat(endpoint.proxy().proxy().type())
        .isEqualTo(proxied ? Proxy.Type.HTTP : Proxy.Type.DIRECT);
  }
}
