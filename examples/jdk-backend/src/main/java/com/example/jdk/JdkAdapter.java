package com.example.jdk;

import com.google.common.net.HostAndPort;
import dev.lull.spi.Transport;
import dev.lull.transport.Cancellation;
import dev.lull.transport.Dialer;
import dev.lull.transport.HttpAdapter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/**
 * Sends requests through one {@link HttpClient}. It uses HTTP/1.1, because this client cannot ping
 * an HTTP/2 connection, and one silent connection would then stall every watch at once.
 */
final class JdkAdapter implements HttpAdapter {
  private final URI server;
  private final ThreadGroup threads = new ThreadGroup("jdk-backend");
  private final HttpClient http;

  JdkAdapter(Dialer dialer) {
    this.server = dialer.server();
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(dialer.sslContext())
            .proxy(ProxySelector.of((InetSocketAddress) dialer.proxy().address()))
            .executor(Runnable::run);
    // The client's selector thread joins the group of the thread that builds it; see close().
    this.http =
        CompletableFuture.supplyAsync(builder::build, task -> new Thread(threads, task).start())
            .join();
  }

  /** Refuses what this client cannot do, rather than connect in a way that was not asked for. */
  static void checkSupported(Dialer dialer) {
    String host = HostAndPort.fromString(dialer.server().getHost()).getHost();
    refuseIf(!dialer.tlsServerName().equals(host), "tls-server-name");
    refuseIf(dialer.proxy().type() == Proxy.Type.SOCKS, "a SOCKS proxy");
    refuseIf(dialer.proxyUsesTls(), "an https:// proxy");
    refuseIf(dialer.proxyAuthorization().isPresent(), "a proxy login");
  }

  private static void refuseIf(boolean used, String feature) {
    if (used) {
      throw new IllegalArgumentException("The jdk backend does not support " + feature);
    }
  }

  @Override
  public Transport.Response send(Message message, Cancellation cancellation) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server + message.target()))
            .method(message.method(), HttpRequest.BodyPublishers.ofByteArray(message.body()));
    message.headers().forEach(request::header);
    if (message.body().length > 0) {
      request.header("Content-Type", message.contentType());
    }
    HttpResponse<InputStream> response =
        cancellation.await(
            http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()));
    cancellation.onCancel(() -> close(response.body()));
    return new Transport.Response(
        response.statusCode(), response.headers()::allValues, response.body());
  }

  private static void close(InputStream body) {
    try {
      body.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean detectsSilence() {
    return false;
  }

  /** Before Java 21 the client has no close method. It stops when its thread is interrupted. */
  @Override
  public void close() {
    threads.interrupt();
  }
}
