package dev.lull.backend.fabric8;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import dev.lull.internal.kubeconfig.ProxyRoute;
import dev.lull.internal.wire.Cancellation;
import dev.lull.internal.wire.Dialer;
import dev.lull.internal.wire.SharedThreads;
import dev.lull.internal.wire.Wire;
import dev.lull.internal.wire.WireTransport;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Connection;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.EventListener;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/**
 * An {@link HttpClient} that Lull builds, on fabric8's OkHttp implementation.
 *
 * <p>Its executor runs each task in the thread that submits it. So the thread that asks for a reply
 * also reads it, and a watch costs no second thread and no hand-over for each chunk.
 */
final class OwnedWire implements Wire {
  // OkHttp's own scheduler is process-wide and its threads linger; only internal API replaces it.
  private static final SharedThreads<TaskRunner> THREADS =
      new SharedThreads<>(
          threads ->
              new TaskRunner(new TaskRunner.RealBackend(threads), TaskRunner.Companion.getLogger()),
          runner -> ((TaskRunner.RealBackend) runner.getBackend()).getExecutor());

  /** fabric8 does not pass a cancel on to OkHttp, so each call is caught as it starts. */
  private static final ThreadLocal<Cancellation> STARTING = new ThreadLocal<>();

  private final Dialer dialer;
  private final ConnectionPool connections;
  private final HttpClient http;
  private volatile boolean pinged;

  OwnedWire(Dialer dialer, Timings timings) {
    this.dialer = dialer;
    TaskRunner runner = THREADS.acquire();
    this.connections =
        new ConnectionPool(
            MAX_IDLE_CONNECTIONS,
            MAX_IDLE_SECONDS,
            TimeUnit.SECONDS,
            runner,
            ConnectionListener.Companion.getNONE());
    HttpClient.Factory factory = new Factory(runner, WireTransport.pingInterval(timings));
    HttpClient.Builder builder = factory.newBuilder();
    route(builder, dialer.endpoint().proxy());
    this.http =
        builder
            // At level TRACE it would log tokens and Secrets.
            .addOrReplaceInterceptor("HttpLogging", null)
            .tag(new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build())
            .build();
  }

  private static void route(HttpClient.Builder builder, ProxyRoute route) {
    Proxy proxy = route.proxy();
    builder
        .proxyAddress((InetSocketAddress) proxy.address())
        .proxyType(
            switch (proxy.type()) {
              case DIRECT -> HttpClient.ProxyType.DIRECT;
              case HTTP -> HttpClient.ProxyType.HTTP;
              case SOCKS -> HttpClient.ProxyType.SOCKS5;
            });
    route.authorization().ifPresent(builder::proxyAuthorization);
  }

  @Override
  public Transport.Response send(Message message, Cancellation cancellation) throws IOException {
    STARTING.set(cancellation);
    try {
      return Exchanges.send(http, dialer.endpoint().server().toString(), message, cancellation);
    } finally {
      STARTING.remove();
    }
  }

  @Override
  public boolean detectsSilence() {
    return pinged;
  }

  @Override
  public void close() {
    dialer.sockets().close();
    connections.evictAll();
    THREADS.release();
  }

  private final class Factory extends OkHttpClientFactory {
    private final TaskRunner runner;
    private final Duration pingInterval;

    Factory(TaskRunner runner, Duration pingInterval) {
      this.runner = runner;
      this.pingInterval = pingInterval;
    }

    @Override
    protected Dispatcher initDispatcher() {
      Dispatcher inCallersThread = new Dispatcher(MoreExecutors.newDirectExecutorService());
      inCallersThread.setMaxRequests(Integer.MAX_VALUE);
      inCallersThread.setMaxRequestsPerHost(Integer.MAX_VALUE);
      return inCallersThread;
    }

    @Override
    protected void additionalConfig(OkHttpClient.Builder okhttp) {
      okhttp
          .socketFactory(dialer.sockets())
          .sslSocketFactory(dialer, dialer.endpoint().trust())
          .hostnameVerifier(dialer.verifier())
          .taskRunner$okhttp(runner)
          .connectionPool(connections)
          .pingInterval(pingInterval)
          .eventListener(new Listener())
          .connectTimeout(Duration.ZERO)
          .readTimeout(Duration.ZERO)
          .writeTimeout(Duration.ZERO)
          .followRedirects(false)
          .retryOnConnectionFailure(false);
    }
  }

  private final class Listener extends EventListener {
    @Override
    public void callStart(Call call) {
      requireNonNull(STARTING.get()).onCancel(call::cancel);
    }

    @Override
    public void connectionAcquired(Call call, Connection connection) {
      pinged = connection.protocol() == Protocol.HTTP_2;
    }
  }
}
