package dev.lull.backend.fabric8;

import com.google.common.net.HttpHeaders;
import com.google.common.net.InetAddresses;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.transport.Cancellation;
import dev.lull.transport.Dialer;
import dev.lull.transport.HttpAdapter;
import dev.lull.transport.PooledTransport;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClient;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.ProxyType;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.net.TrustOptions;
import io.vertx.ext.web.client.WebClientOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client that Lull builds on fabric8's Vert.x implementation, switched to HTTP/2.
 *
 * <p>Requests go to the Vert.x client inside it. fabric8's own interface hides the request and its
 * connection, and cancelling, pinging and {@code tls-server-name} need them.
 */
final class VertxAdapter implements HttpAdapter {
  private static final Logger log = LoggerFactory.getLogger(VertxAdapter.class);

  /** How much of one reply may be in flight or unread. */
  private static final int STREAM_WINDOW_BYTES = 4 << 20;

  /** More than all streams together, so that unread replies never hold up the others. */
  private static final int CONNECTION_WINDOW_BYTES = 1 << 30;

  private final Dialer dialer;
  private final Timings timings;
  private final boolean tls;
  private final HostAndPort server;
  private final Vertx vertx;
  private final Context eventLoop;
  private final Vertx5HttpClient<?> http;
  private final AtomicInteger failedConnects = new AtomicInteger();
  private volatile boolean pinged;

  /** The last ping of each open HTTP/2 connection. Only the event loop uses it. */
  private final Map<HttpConnection, Future<?>> lastPings = new HashMap<>();

  /** The requests that wait for a connection. Only the event loop uses it. */
  private final Set<Future<?>> connecting = new HashSet<>();

  /** The latest of those. Only the event loop uses it. */
  private Future<?> lastConnect = Future.succeededFuture();

  VertxAdapter(Dialer dialer, Timings timings) {
    this.dialer = dialer;
    this.timings = timings;
    URI url = dialer.server();
    this.tls = url.getScheme().equals("https");
    this.server =
        HostAndPort.create(url.getHost(), url.getPort() > 0 ? url.getPort() : tls ? 443 : 80);
    this.vertx = SharedVertx.acquire();
    try {
      this.eventLoop = vertx.getOrCreateContext();
      this.http = (Vertx5HttpClient<?>) Fabric8Calls.newClient(new Factory(), dialer);
    } catch (RuntimeException | Error e) {
      SharedVertx.release();
      throw e;
    }
  }

  @Override
  public Transport.Response send(Message message, Cancellation cancellation) throws IOException {
    RequestOptions options =
        new RequestOptions()
            .setServer(SocketAddress.inetSocketAddress(server.port(), addressToDial()))
            // Vert.x checks the certificate against this host. The Host header is set below.
            .setHost(tls ? dialer.tlsServerName() : server.host())
            .setPort(server.port())
            .setMethod(HttpMethod.valueOf(message.method()))
            .setURI(dialer.server().getRawPath() + message.target());
    message.headers().forEach(options::addHeader);
    if (message.body().length > 0) {
      options.putHeader(HttpHeaders.CONTENT_TYPE, message.contentType());
    }
    CompletableFuture<Transport.Response> reply = new CompletableFuture<>();
    cancellation.check();
    // On the event loop, so that no part of the reply arrives before its handlers are set.
    onEventLoop(
        () ->
            connect(options, reply)
                .compose(request -> start(request, message.body(), reply, cancellation))
                .onSuccess(response -> reply.complete(stream(response, cancellation)))
                .onFailure(reply::completeExceptionally));
    return cancellation.await(reply);
  }

  /**
   * Asks the JVM, because Vert.x's own resolver bypasses the system's. After a failed connect, a
   * name with several addresses gives the next one.
   */
  private String addressToDial() throws UnknownHostException {
    if (dialer.proxy().type() != Proxy.Type.DIRECT) {
      return server.host();
    }
    InetAddress[] addresses = InetAddress.getAllByName(server.host());
    return addresses[Math.floorMod(failedConnects.get(), addresses.length)].getHostAddress();
  }

  /**
   * Asks the pool for one connection at a time. It lets requests wait for a connection that is
   * being made, expecting HTTP/2. If that turns out to be HTTP/1.1, they would wait for a watch to
   * end.
   */
  private Future<HttpClientRequest> connect(RequestOptions options, CompletableFuture<?> reply) {
    Future<HttpClientRequest> request =
        lastConnect.transform(
            earlier ->
                reply.isCancelled()
                    ? Future.failedFuture("Cancelled")
                    : http.getHttpClient()
                        .request(options)
                        .onFailure(unreachable -> failedConnects.incrementAndGet()));
    lastConnect = request;
    connecting.add(request);
    return request.andThen(outcome -> connecting.remove(request));
  }

  private Future<HttpClientResponse> start(
      HttpClientRequest request,
      byte[] body,
      CompletableFuture<?> reply,
      Cancellation cancellation) {
    // The same failures reach the caller through the reply. Without a handler Vert.x logs them.
    request.authority(server).exceptionHandler(failure -> {});
    keepPinging(request.connection());
    if (reply.isCancelled()) {
      request.reset();
      return Future.failedFuture("Cancelled");
    }
    cancellation.onCancel(() -> onEventLoop(request::reset));
    return body.length == 0 ? request.send() : request.send(Buffer.buffer(body));
  }

  private Transport.Response stream(HttpClientResponse response, Cancellation cancellation) {
    BodyStream body = new BodyStream();
    CompletableFuture<Void> done = new CompletableFuture<>();
    response
        .pause()
        .handler(chunk -> body.add(List.of(ByteBuffer.wrap(chunk.getBytes()))))
        .exceptionHandler(done::completeExceptionally)
        .endHandler(done::complete);
    body.start(
        () -> onEventLoop(() -> response.fetch(1)),
        () -> onEventLoop(response.request()::reset),
        done,
        cancellation);
    return new Transport.Response(response.statusCode(), response.headers()::getAll, body);
  }

  /** Closes an HTTP/2 connection that has not answered one ping by the time of the next. */
  private void keepPinging(HttpConnection connection) {
    connection.exceptionHandler(failure -> log.debug("A connection to {} failed", server, failure));
    pinged = connection.protocolVersion() == HttpVersion.HTTP_2;
    if (!pinged || lastPings.putIfAbsent(connection, Future.succeededFuture()) != null) {
      return;
    }
    long timer =
        vertx.setPeriodic(
            Math.max(1, PooledTransport.pingInterval(timings).toMillis()),
            tick -> {
              if (lastPings.getOrDefault(connection, Future.succeededFuture()).succeeded()) {
                lastPings.put(connection, connection.ping(Buffer.buffer().appendLong(tick)));
              } else {
                connection.close();
              }
            });
    connection.closeHandler(
        closed -> {
          vertx.cancelTimer(timer);
          lastPings.remove(connection);
        });
  }

  private void onEventLoop(Runnable action) {
    try {
      eventLoop.runOnContext(nothing -> action.run());
    } catch (RejectedExecutionException stopped) {
      log.debug("Vert.x has stopped, and has closed its connections", stopped);
    }
  }

  @Override
  public boolean detectsSilence() {
    return pinged;
  }

  /** Lets connects end first, because Vert.x leaks a socket that it opens while it stops. */
  @Override
  public void close() {
    onEventLoop(
        () ->
            Future.join(List.copyOf(connecting))
                .timeout(2, TimeUnit.SECONDS)
                .eventually(() -> http.getHttpClient().close())
                .onComplete(
                    outcome -> {
                      http.close();
                      SharedVertx.release();
                    }));
  }

  private final class Factory extends Vertx5HttpClientFactory {
    Factory() {
      super(VertxAdapter.this.vertx);
    }

    @Override
    protected void additionalConfig(
        WebClientOptions options, WebSocketClientOptions unused, PoolOptions pool) {
      // Cancelling cannot end a connect or a handshake in Vert.x, so these limits do.
      int connectMillis = (int) Math.min(timings.of(Timing.REQUEST_TIMEOUT).toMillis(), 1 << 30);
      options
          .setConnectTimeout(connectMillis)
          .setSslHandshakeTimeout(connectMillis)
          .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS)
          .setKeepAliveTimeout(MAX_IDLE_SECONDS)
          .setHttp2KeepAliveTimeout(MAX_IDLE_SECONDS)
          .setMaxChunkSize(1 << 16)
          .setMaxHeaderSize(1 << 18);
      pool.setHttp2MaxSize(1);
      ClientSSLOptions identity =
          new ClientSSLOptions().setTrustOptions(TrustOptions.wrap(dialer.trustManager()));
      dialer.keyManager().map(KeyCertOptions::wrap).ifPresent(identity::setKeyCertOptions);
      // fabric8 has set the proxy's address, but knows no https:// proxy.
      if (dialer.proxyUsesTls()) {
        options.getProxyOptions().setType(ProxyType.HTTPS).setSslOptions(identity);
      }
      if (tls) {
        options
            .setSsl(true)
            .setSslEngineOptions(new JdkSSLEngineOptions())
            .setTrustOptions(identity.getTrustOptions())
            .setKeyCertOptions(identity.getKeyCertOptions())
            .setForceSni(!InetAddresses.isInetAddress(dialer.tlsServerName()))
            .setProtocolVersion(HttpVersion.HTTP_2)
            .setUseAlpn(true)
            .setInitialSettings(
                new Http2Settings()
                    .setInitialWindowSize(STREAM_WINDOW_BYTES)
                    .setMaxHeaderListSize(1 << 18))
            .setHttp2ConnectionWindowSize(CONNECTION_WINDOW_BYTES);
      }
    }
  }
}
