package dev.lull.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Striped;
import dev.lull.internal.kubeconfig.RefreshingCredentials.Expiring;
import dev.lull.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The {@code oidc} auth provider: an ID token that a refresh token renews when it expires. */
final class OidcProvider {
  /** A refresh token may work only once, so connections that share a login refresh in turn. */
  private static final Striped<Lock> LOGINS = Striped.lock(16);

  private final Section config;
  private final OidcTokens tokens;
  private final String issuer;
  private final String clientId;
  private final X509TrustManager trust;
  private final Map<String, String> environment;
  private final Duration timeout;
  private final InstantSource clock;

  OidcProvider(
      OidcTokens tokens, Map<String, String> environment, Duration timeout, InstantSource clock) {
    this.config = tokens.config();
    this.tokens = tokens;
    this.issuer = config.required("idp-issuer-url").replaceFirst("/$", "");
    this.clientId = config.required("client-id");
    this.trust = Tls.trusting(config, "idp-certificate-authority");
    this.environment = environment;
    this.timeout = timeout;
    this.clock = clock;
  }

  /** The ID token, to be sent with the user's client certificate. */
  Expiring issue(Optional<ClientCertificate> certificate) throws IOException, InterruptedException {
    Lock login = LOGINS.get(issuer + " " + clientId);
    login.lockInterruptibly();
    try {
      tokens.reload();
      if (!clock.instant().isBefore(expiry(tokens.id()))) {
        refresh();
      }
      String bearer = Users.bearer(config, "id-token", tokens.id());
      return new Expiring(new Credentials(Optional.of(bearer), certificate), expiry(tokens.id()));
    } finally {
      login.unlock();
    }
  }

  /** Ten seconds early, so that the token outlives its request. The server checks the rest. */
  private static Instant expiry(String jwt) {
    try {
      String claims = Iterables.get(Splitter.on('.').split(jwt), 1, "");
      JsonNode expiry = Json.MAPPER.readTree(Base64.getUrlDecoder().decode(claims)).path("exp");
      return Instant.ofEpochSecond(expiry.asLong(0)).minusSeconds(10);
    } catch (IllegalArgumentException | JacksonException e) {
      return Instant.MIN;
    }
  }

  private void refresh() throws IOException {
    config.check(
        !tokens.refresh().isEmpty(),
        "id-token",
        "is missing or has expired, and there is no refresh-token; log in again");
    String endpoint =
        call(issuer + "/.well-known/openid-configuration", "", "").required("token_endpoint");
    String form = "grant_type=refresh_token&refresh_token=" + encode(tokens.refresh());
    String secret = encode(config.text("client-secret").orElse(""));
    Section reply;
    try {
      reply = call(endpoint, form, Users.basic(encode(clientId) + ":" + secret));
    } catch (IllegalArgumentException refused) {
      // Some providers take the client's login only in the form. kubectl tries both ways too.
      String login = encode(clientId) + (secret.isEmpty() ? "" : "&client_secret=" + secret);
      reply = call(endpoint, form + "&client_id=" + login, "");
    }
    tokens.store(
        reply.text("id_token").orElse(tokens.id()),
        reply.text("refresh_token").orElse(tokens.refresh()));
    reply.check(reply.has("id_token"), "id_token", "is missing; the login needs the scope openid");
  }

  /** A GET, or a POST of the form. A refusal is an {@link IllegalArgumentException}. */
  private Section call(String address, String form, String authorization) throws IOException {
    URI url = URI.create(address);
    config.check(
        url.getHost() != null && ProxyRoute.keepsSecrets(url),
        "idp-issuer-url",
        "and its token endpoint must be https URLs");
    ProxyRoute proxy = ProxyRoute.fromEnvironment(config, url, environment);
    config.check(
        !proxy.tls() && proxy.authorization().isEmpty(),
        "idp-issuer-url",
        "cannot be reached through an https:// proxy or one with a login; add it to NO_PROXY");
    HttpURLConnection http = (HttpURLConnection) url.toURL().openConnection(proxy.proxy());
    String provider = "The OIDC provider " + url.getHost();
    try {
      if (http instanceof HttpsURLConnection https) {
        https.setSSLSocketFactory(Tls.context(trust, Optional.empty()).getSocketFactory());
      }
      http.setConnectTimeout((int) timeout.toMillis());
      http.setReadTimeout((int) timeout.toMillis());
      http.setRequestProperty("Accept", "application/json");
      http.setRequestProperty("Connection", "close");
      if (!authorization.isEmpty()) {
        http.setRequestProperty("Authorization", authorization);
      }
      if (!form.isEmpty()) {
        http.setInstanceFollowRedirects(false);
        http.setDoOutput(true);
        http.getOutputStream().write(form.getBytes(UTF_8));
      }
      int code = http.getResponseCode();
      JsonNode body = json(code < 400 ? http.getInputStream() : http.getErrorStream());
      Section reply = new Section(provider, Optional.empty(), body);
      String error = reply.text("error").filter(text -> text.matches("[a-z_]{1,40}")).orElse("");
      reply.check(code == 200, "the refresh", "was refused: %d %s".formatted(code, error).strip());
      return reply;
    } catch (IOException e) {
      throw new IOException(provider + " cannot be reached: " + e.getMessage(), e);
    } finally {
      http.disconnect();
    }
  }

  /** An empty object unless it is JSON, since the parser's message could quote a token. */
  private static JsonNode json(@Nullable InputStream body) throws IOException {
    try {
      return body == null ? Json.object() : Json.MAPPER.readTree(body.readNBytes(1 << 20));
    } catch (JacksonException e) {
      return Json.object();
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
