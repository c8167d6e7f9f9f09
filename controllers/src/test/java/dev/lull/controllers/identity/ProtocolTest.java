package dev.lull.controllers.identity;

import static dev.lull.controllers.identity.AgentScenario.LOOPBACK;
import static dev.lull.controllers.identity.AgentScenario.OTHER;
import static dev.lull.controllers.identity.AgentScenario.THIRD;
import static dev.lull.controllers.identity.AgentScenario.VAULT;
import static dev.lull.controllers.identity.AgentScenario.WEB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.controllers.identity.Caller.Response;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The endpoint without a cluster: a request that passes every check gets as far as 503. */
class ProtocolTest {
  private static final int PASSED = 503;

  private PodIdentity identity = listening(LOOPBACK, Duration.ofSeconds(60), 64, 64);

  @AfterEach
  void close() {
    identity.close();
  }

  @Test
  void takesRequestsAsClientsSpellThem() {
    for (String request :
        List.of(
            Caller.request(VAULT),
            Caller.request(VAULT).replace("/v1", "http://lull/v1"),
            Caller.request(VAULT + "&identity=", "Content-Length: 0", "User-Agent: caf\u0145"),
            "GET /v1/token?identity=a&audience=api://x?y=z& HTTP/1.0\nlull-identity:True \n\n")) {
      assertThat(from(WEB).send(request).code()).as(request).isEqualTo(PASSED);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Forwarded: for=127.0.0.12",
        "X-Forwarded-For: 127.0.0.12",
        "x-forwarded-host: a",
        "X-FORWARDED-PROTO:",
        "X-Real-IP: 127.0.0.12",
        "True-Client-IP: 127.0.0.12",
        "Via: 1.1 proxy"
      })
  void refusesAForwardedRequest(String header) {
    Response response = from(WEB).ask(VAULT, header);
    assertThat(response.code()).isEqualTo(403);
    assertThat(response.description()).contains("Forwarded");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /v1/token?audience=a HTTP/1.1, Accept: */*, 400, Lull-Identity: true",
    "GET /v1/token?audience=a HTTP/1.1, Lull-Identity: false, 400, Lull-Identity: true",
    "GET /v1/token HTTP/1.1, Lull-Identity: true, 400, audience=",
    "GET /v1/token?audience= HTTP/1.1, Lull-Identity: true, 400, audience=",
    "GET /v1/token?audience=a&identiy=b HTTP/1.1, Lull-Identity: true, 400, identity=",
    "GET /v1/token?audience=a&audience=b HTTP/1.1, Lull-Identity: true, 400, twice",
    "GET /v1/token?audience=%zz HTTP/1.1, Lull-Identity: true, 400, escape",
    "GET /v1/token?audience=a HTTP/1.1, Forwarded : x, 400, malformed",
    "hello, Lull-Identity: true, 400, HTTP/1",
    "GET /v1/token/x?audience=a HTTP/1.1, Lull-Identity: true, 404, /v1/token",
    "GET http://127.0.0.1/other?audience=a HTTP/1.1, Lull-Identity: true, 404, /v1/token",
    "GET http://other.test/v1/token?audience=a HTTP/1.1, Lull-Identity: true, 400, malformed",
    "POST /v1/token?audience=a HTTP/1.1, Lull-Identity: true, 405, GET",
    "GET /v1/token?audience=a HTTP/1.1, Content-Length: 1000000000, 413, body",
    "GET /v1/token?audience=a HTTP/1.1, Transfer-Encoding: chunked, 413, body"
  })
  void saysWhatIsWrongWithARequest(String line, String header, int code, String advice) {
    Response response = from(WEB).send(line + "\r\nHost: 127.0.0.1\r\n" + header + "\r\n\r\n");
    assertThat(response.code()).isEqualTo(code);
    assertThat(response.description()).contains(advice);
  }

  @Test
  void limitsTheSizeOfARequest() {
    String fits = VAULT + "x".repeat(8192 - Caller.request(VAULT).length());
    assertThat(from(WEB).ask(fits).code()).isEqualTo(PASSED);
    assertThat(from(WEB).ask(fits + "x").code()).isEqualTo(431);
  }

  @Test
  void aTrickleOfBytesBuysNoMoreTime() throws IOException {
    restart(Duration.ofMillis(200), 64, 64);
    try (Socket slow = from(WEB).begin("GET /")) {
      Tenant.soon()
          .ignoreExceptionsInstanceOf(IOException.class)
          .until(
              () -> {
                if (slow.getInputStream().available() > 0) {
                  return true;
                }
                slow.getOutputStream().write('x');
                return false;
              });
      assertThat(Response.from(slow).code()).isEqualTo(408);
    }
  }

  @Test
  void oneCallerCannotTakeEveryConnection() throws IOException {
    restart(Duration.ofSeconds(60), 3, 2);
    try (Socket first = from(WEB).begin("");
        Socket second = from(WEB).begin("")) {
      assertTurnedAway(WEB);
      try (Socket third = from(OTHER).begin("")) {
        assertTurnedAway(THIRD);
        third.getOutputStream().write(Caller.request(VAULT).getBytes(UTF_8));
        assertThat(Response.from(third).code()).isEqualTo(PASSED);
      }
    }
    from(WEB).awaitCode(PASSED, VAULT);
  }

  @Test
  void aCallerThatStaysAfterItsAnswerLosesItsPlace() throws IOException {
    restart(Duration.ofMillis(500), 1, 1);
    try (Socket staying = from(WEB).begin(Caller.request(VAULT))) {
      Response.from(staying);
      from(OTHER).awaitCode(PASSED, VAULT);
    }
  }

  @Test
  void listensOnlyWhereAskedAndNeverAfterClosing() {
    assertThat(new PodIdentity(IdentitySettings.DEFAULT).listen()).isEmpty();
    InetSocketAddress taken = identity.listen().orElseThrow();
    assertThatThrownBy(() -> listening(taken, Duration.ofSeconds(1), 1, 1))
        .hasMessageContaining("cannot listen on")
        .hasMessageContaining(":" + taken.getPort());
    identity.close();
    assertThatThrownBy(identity::listen).hasMessageContaining("closed");
  }

  private void assertTurnedAway(String ip) {
    Response response = from(ip).send("");
    assertThat(response.code()).isEqualTo(429);
    assertThat(response.head()).contains("Retry-After: ");
  }

  private Caller from(String ip) {
    return new Caller(ip, identity.listen().orElseThrow());
  }

  private void restart(Duration requestTime, int connections, int perAddress) {
    identity.close();
    identity = listening(LOOPBACK, requestTime, connections, perAddress);
  }

  private static PodIdentity listening(
      InetSocketAddress address, Duration requestTime, int connections, int perAddress) {
    PodIdentity identity =
        new PodIdentity(
            new IdentitySettings(Set.of(), Optional.of(address), Optional.empty()),
            new TokenServerLimits(connections, perAddress, 8192, requestTime, Duration.ZERO));
    identity.listen();
    return identity;
  }
}
