package dev.lull.backend.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.lull.spi.Transport;
import dev.lull.spi.support.Cancellation;
import dev.lull.spi.support.Dialer;
import dev.lull.spi.support.HttpAdapter;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Sends a request through fabric8's asynchronous {@link HttpClient}, and waits for it. */
final class Exchanges {
  private Exchanges() {}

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
    CompletableFuture<HttpResponse<AsyncBody>> pending = http.consumeBytes(request.build(), body);
    cancellation.onCancel(() -> pending.cancel(true));
    try {
      HttpResponse<AsyncBody> response = pending.get();
      body.start(response.body(), cancellation);
      return new Transport.Response(response.code(), name -> headers(response, name), body);
    } catch (InterruptedException e) {
      cancellation.cancel();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    } catch (ExecutionException | CancellationException e) {
      throw asIoException(e);
    }
  }

  /** The first {@code IOException} behind fabric8's wrappers, so that its message is kept. */
  static IOException asIoException(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof IOException io) {
        return io;
      }
    }
    Throwable root = Throwables.getRootCause(failure);
    return new IOException(
        root instanceof CancellationException ? "Cancelled" : root.toString(), failure);
  }

  private static List<String> headers(HttpResponse<?> response, String name) {
    return response.headers().entrySet().stream()
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .flatMap(header -> header.getValue().stream())
        .toList();
  }
}
