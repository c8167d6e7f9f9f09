package dev.lull.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lull.access.ClusterAccess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a provider whose refresh tokens work once, and whose ID tokens last 100 seconds. */
class OidcProviderTest {
  private final List<String> forms = new CopyOnWriteArrayList<>();
  private volatile long now = 1000;
  private volatile int issued;
  private volatile boolean takesBasic = true;
  private HttpServer provider;
  private String issuer;

  @TempDir Path folder;

  @BeforeEach
  void start() throws IOException {
    provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer = "http://127.0.0.1:" + provider.getAddress().getPort() + "/realm";
    provider.createContext(
        "/realm/.well-known/openid-configuration",
        exchange -> reply(exchange, 200, "{'token_endpoint': '" + issuer + "/token'}"));
    provider.createContext("/realm/token", this::token);
    provider.start();
  }

  @AfterEach
  void stop() {
    provider.stop(0);
  }

  private void token(HttpExchange exchange) throws IOException {
    String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    forms.add(form);
    boolean known =
        takesBasic
            ? Users.basic("lull:a%26b")
                .equals(exchange.getRequestHeaders().getFirst("Authorization"))
            : form.endsWith("&client_id=lull&client_secret=a%26b");
    if (!form.startsWith("grant_type=refresh_token&refresh_token=s3cr3t-" + issued)) {
      reply(exchange, 400, "{'error': 'invalid_grant', 'error_description': '" + form + "'}");
    } else if (!known) {
      reply(exchange, 401, "{'error': 'invalid_client'}");
    } else {
      int next = issued + 1;
      issued = next;
      reply(
          exchange,
          200,
          "{'id_token': '%s', 'refresh_token': 's3cr3t-%s'}".formatted(jwt(now + 100), next));
    }
  }

  private static void reply(HttpExchange exchange, int code, String json) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(code, 0);
      exchange.getResponseBody().write(json.replace('\'', '"').getBytes(UTF_8));
    }
  }

  private static String jwt(long expiry) {
    byte[] claims = ("{\"exp\":" + expiry + "}").getBytes(UTF_8);
    return "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".s3cr3t";
  }

  private String kubeconfig(String tokens) {
    String config = "idp-issuer-url: '%s/', client-id: lull, client-secret: a&b, %s";
    return "# Keep s3cr3t-0.\n"
        + EndpointsTest.kubeconfig(
            "server: 'https://api.test'",
            "auth-provider: {name: oidc, config: {%s}}"
                .formatted(config.formatted(issuer, tokens)));
  }

  private CredentialProvider open(ClusterAccess access) {
    return new Endpoints(Map.of(), folder, Duration.ofSeconds(60), () -> Instant.ofEpochSecond(now))
        .resolve(access)
        .credentials();
  }

  private CredentialProvider open(String yaml) {
    return open(new ClusterAccess.KubeconfigText(yaml));
  }

  private static void assertSends(CredentialProvider credentials, long expiry) throws IOException {
    assertThat(credentials.current(() -> false).authorization()).contains("Bearer " + jwt(expiry));
  }

  @Test
  void refreshesOnlyWhenTheTokenIsAboutToExpire() throws IOException {
    CredentialProvider credentials =
        open(kubeconfig("refresh-token: s3cr3t-0, id-token: " + jwt(1011)));
    assertSends(credentials, 1011);
    credentials.rejected(credentials.current(() -> false));
    assertSends(credentials, 1011);
    assertThat(forms).isEmpty();

    now = 1001;
    assertSends(credentials, 1101);
    now = 2000;
    assertSends(credentials, 2100);
    assertThat(forms).hasSize(2);
  }

  @Test
  void sendsTheClientsLoginInTheFormIfTheHeaderIsRefused() throws IOException {
    takesBasic = false;
    assertSends(open(kubeconfig("refresh-token: s3cr3t-0")), 1100);
  }

  @Test
  void goesWithAClientCertificateButYieldsToAToken() throws IOException {
    String yaml = kubeconfig("refresh-token: s3cr3t-0");
    Path pem = Files.writeString(folder.resolve("tls.pem"), EndpointsTest.pem("rsa"));
    CredentialProvider both =
        open(
            yaml.replace(
                "auth-provider",
                "client-certificate: %1$s, client-key: %1$s, auth-provider".formatted(pem)));

    assertSends(both, 1100);
    assertThat(both.current(() -> false).certificate()).isPresent();
    assertThat(
            open(yaml.replace("auth-provider", "token: t, auth-provider"))
                .current(() -> false)
                .authorization())
        .contains("Bearer t");
  }

  @Test
  void sharesTokensThroughTheFileAndChangesNothingElseInIt() throws IOException {
    Path real = folder.resolve("real");
    Files.writeString(real, kubeconfig("refresh-token: s3cr3t-0, id-token: '" + jwt(1) + "'"));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("config"), real);
    CredentialProvider first = open(ClusterAccess.kubeconfig(link));
    CredentialProvider second = open(ClusterAccess.kubeconfig(link));

    assertSends(first, 1100);
    assertSends(second, 1100);
    now = 2000;
    assertSends(second, 2100);
    assertSends(first, 2100);

    assertThat(forms).hasSize(2);
    assertThat(real)
        .hasContent(kubeconfig("refresh-token: \"s3cr3t-2\", id-token: \"" + jwt(2100) + '"'));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-------");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("real", "config");
  }

  @Test
  void goesOnFromMemoryWhileTheFileCannotBeWritten() throws IOException {
    String yaml = kubeconfig("refresh-token: s3cr3t-0");
    Path file = Files.writeString(folder.resolve("config"), yaml);
    Path lock = Files.createFile(folder.resolve("config.lock"));
    CredentialProvider credentials = open(ClusterAccess.kubeconfig(file));

    assertSends(credentials, 1100);
    assertThat(file).hasContent(yaml);
    Files.delete(lock);
    now = 2000;
    assertSends(credentials, 2100);
    assertThat(file).hasContent(kubeconfig("refresh-token: \"s3cr3t-2\""));
  }

  @Test
  void saysWhyItHasNoTokenWithoutQuotingOne() {
    assertFails(kubeconfig("id-token: " + jwt(1)), "there is no refresh-token; log in again");
    assertFails(kubeconfig("refresh-token: s3cr3t-9"), "was refused: 400 invalid_grant");
    String usable = kubeconfig("refresh-token: s3cr3t-0");
    assertFails(usable.replace("/realm", "/other"), "was refused: 404");
    assertFails(usable.replace("127.0.0.1", "idp.test"), "must be https");
    provider.stop(0);
    assertFails(usable, "The OIDC provider 127.0.0.1 cannot be reached");
  }

  private void assertFails(String yaml, String message) {
    assertThatThrownBy(() -> open(yaml).current(() -> false))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(message)
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("s3cr3t"));
  }
}
