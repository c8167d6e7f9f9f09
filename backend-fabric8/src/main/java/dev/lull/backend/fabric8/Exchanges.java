package dev.lull.backend.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.lull.internal.wire.Cancellation;
import dev.lull.internal.wire.Wire;
import dev.lull.internal.wire.WireResponse;
import dev.lull.spi.Transport;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Sends a request through fabric8's asynchronous {@link HttpClient}, and waits for it. */
final class Exchanges {
  private Exchanges() {}

  /** Waits for the reply's headers. Its body is a {@link BodyStream}. */
  static Transport.Response send(
      HttpClient http, String server, Wire.Message message, Cancellation cancellation)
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
      return new WireResponse(response.code(), name -> header(response, name), body);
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

  private static Optional<String> header(HttpResponse<?> response, String name) {
    return response.headers().entrySet().stream()
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .flatMap(header -> header.getValue().stream())
        .findFirst();
  }
}
