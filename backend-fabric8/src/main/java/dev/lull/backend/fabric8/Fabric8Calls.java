package dev.lull.backend.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.spi.Transport;
import dev.lull.transport.Cancellation;
import dev.lull.transport.Dialer;
import dev.lull.transport.HttpAdapter;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Sends a request through fabric8's asynchronous {@link HttpClient}, and waits for it. */
final class Fabric8Calls {
  private Fabric8Calls() {}

  /** A client that goes through the dialer's proxy, and neither logs nor retries. */
  static HttpClient newClient(HttpClient.Factory factory, Dialer dialer) {
    HttpClient.Builder builder =
        factory
            .newBuilder()
            .proxyAddress((InetSocketAddress) dialer.proxy().address())
            .proxyType(
                switch (dialer.proxy().type()) {
                  case DIRECT -> HttpClient.ProxyType.DIRECT;
                  case HTTP -> HttpClient.ProxyType.HTTP;
                  case SOCKS -> HttpClient.ProxyType.SOCKS5;
                });
    dialer.proxyAuthorization().ifPresent(builder::proxyAuthorization);
    return builder
        // At level TRACE it would log tokens and Secrets.
        .addOrReplaceInterceptor("HttpLogging", null)
        .tag(new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build())
        .build();
  }

  /** Waits for the reply's headers. Its body is a {@link BodyStream}. */
  static Transport.Response send(
      HttpClient http, String server, HttpAdapter.Message message, Cancellation cancellation)
      throws IOException {
    HttpRequest.Builder request = http.newHttpRequestBuilder().uri(server + message.target());
    boolean hasBody = message.body().length > 0;
    request.method(
        message.method(),
        hasBody ? message.contentType() : null,
        hasBody ? new String(message.body(), UTF_8) : null);
    message.headers().forEach(request::header);

    cancellation.check();
    if (http.isClosed()) {
      throw new IOException("The application has closed its KubernetesClient");
    }
    BodyStream body = new BodyStream();
    HttpResponse<AsyncBody> response =
        cancellation.await(
            http.consumeBytes(request.build(), (chunks, unused) -> body.add(chunks)));
    AsyncBody source = response.body();
    body.start(source::consume, source::cancel, source.done(), cancellation);
    return new Transport.Response(response.code(), name -> headers(response, name), body);
  }

  private static List<String> headers(HttpResponse<?> response, String name) {
    return response.headers().entrySet().stream()
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .flatMap(header -> header.getValue().stream())
        .toList();
  }
}
