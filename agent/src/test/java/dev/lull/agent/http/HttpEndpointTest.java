package dev.lull.agent.http;

import static dev.lull.agent.testing.Http.get;
import static dev.lull.agent.testing.Http.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HttpEndpointTest {
  private static final Route ECHO =
      request ->
          switch (request.path()) {
            case "/echo" -> Optional.of(Response.text(200, request.parameter("word")));
            case "/broken" -> throw new IllegalStateException("hunter2");
            default -> Optional.empty();
          };

  @AutoClose private final HttpEndpoint endpoint;
  private final URI url;

  HttpEndpointTest() throws IOException {
    endpoint = new HttpEndpoint(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    url = URI.create("http://127.0.0.1:" + endpoint.port());
  }

  @Test
  void isUnavailableUntilItHasRoutes() {
    assertThat(get(url, "/readyz")).startsWith("HTTP/1.1 503");
  }

  @Test
  void givesAdmittedRequestsToItsRoutes() {
    endpoint.serve(List.of(ECHO));

    assertThat(get(url, "/echo?x=1&word=caf%C3%A9"))
        .startsWith("HTTP/1.1 200")
        .contains("nosniff")
        .endsWith("café\n");
    assertThat(send(url, "HEAD /echo?word=a", "localhost"))
        .startsWith("HTTP/1.1 200")
        .endsWith("\r\n\r\n");
    assertThat(get(url, "/echo?word=a", "example.com")).startsWith("HTTP/1.1 403");
    assertThat(get(url, "/other")).startsWith("HTTP/1.1 404");
    assertThat(get(url, "/broken")).startsWith("HTTP/1.1 500").doesNotContain("hunter2");
  }

  @Test
  void peersThatStallKeepNoProbeWaiting() throws IOException {
    endpoint.serve(List.of(ECHO));
    try (Closer sockets = Closer.create()) {
      for (int i = 0; i < 100; i++) {
        sockets
            .register(new Socket(url.getHost(), url.getPort()))
            .getOutputStream()
            .write("GET /ec".getBytes(UTF_8));
      }

      assertThat(get(url, "/echo?word=ok")).endsWith("ok\n");
    }
  }
}
