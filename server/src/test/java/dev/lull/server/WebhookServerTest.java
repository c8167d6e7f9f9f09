package dev.lull.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WebhookServerTest {
  private static final String VALIDATE = "/validate.sites.v1.example.com";
  private static final String CONVERT = "/convert.sites.example.com";
  private static final String REVIEW =
      """
      {"request": {"uid": "7", "namespace": "%s", "operation": "CREATE",
       "object": {"metadata": {}, "spec": {"replicas": 11}}}}
      """;

  @AutoClose
  private final WebhookServer server =
      new WebhookServer(
          Http.ANY_PORT,
          Webhooks.of(
              List.of(
                  Webhook.validating(Site.class, Sites::validate),
                  Webhook.converting(
                      Site.Beta.class, Site.class, Site.Beta::toV1, Site.Beta::fromV1))),
          "watched"::equals,
          new SimpleMeterRegistry());

  private final SocketFactory tls;

  WebhookServerTest() throws Exception {
    Issuer.Issued issued = Issuer.issue(Set.of("127.0.0.1"), Instant.now());
    server.use(issued.serving());
    tls = Http.trusting(issued.authority());
  }

  @Test
  void judgesOnlyWatchedNamespaces() {
    assertThat(post(VALIDATE, REVIEW.formatted("watched")))
        .contains("\"allowed\":false", "\"uid\":\"7\"");
    assertThat(post(VALIDATE, REVIEW.formatted("other"))).contains("\"allowed\":true");
  }

  @Test
  void refusesWhatIsNoReview() {
    for (String body :
        List.of(
            "",
            "hunter2",
            "null",
            "[".repeat(5000),
            "{\"request\": {\"operation\": \"CREATE\", \"object\": 1}}",
            "{\"request\": {\"uid\": \"7\", \"desiredAPIVersion\": \"example.com/v1\"}}")) {
      assertThat(post(VALIDATE, body)).startsWith("HTTP/1.1 400").doesNotContain("hunter2");
      assertThat(post(CONVERT, body)).startsWith("HTTP/1.1 400").doesNotContain("hunter2");
    }
    assertThat(post("/other", "")).startsWith("HTTP/1.1 404");
  }

  @Test
  void enforcesTheBodyLimits() {
    int limit = WebhookServer.ADMISSION_BYTES;
    String review = REVIEW.formatted("other");

    assertThat(post(VALIDATE, review + " ".repeat(limit - review.length())))
        .startsWith("HTTP/1.1 200");
    assertThat(send(VALIDATE, "Content-Length: " + (limit + 1), "")).startsWith("HTTP/1.1 413");
    assertThat(send(CONVERT, "Content-Length: " + (WebhookServer.CONVERSION_BYTES + 1), ""))
        .startsWith("HTTP/1.1 413");
    String chunk = "%x\r\n%s".formatted(limit + 1, " ".repeat(limit + 1));
    assertThat(send(VALIDATE, "Transfer-Encoding: chunked", chunk)).startsWith("HTTP/1.1 413");
  }

  @Test
  void newConnectionsGetTheNewCertificate() {
    server.use(Issuer.issue(Set.of("127.0.0.1"), Instant.now()).serving());

    assertThatThrownBy(() -> post("/other", ""))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("PKIX");
  }

  private String post(String path, String body) {
    return send(path, "Content-Length: " + body.length(), body);
  }

  private String send(String path, String header, String body) {
    return Http.exchange(
        tls,
        server.port(),
        "POST %s HTTP/1.1\r\nHost: any\r\nConnection: close\r\n%s\r\n\r\n%s"
            .formatted(path, header, body));
  }
}
