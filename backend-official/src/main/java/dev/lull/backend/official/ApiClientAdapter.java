package dev.lull.backend.official;

import com.google.common.base.CharMatcher;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.transport.Cancellation;
import dev.lull.transport.Dialer;
import dev.lull.transport.HttpAdapter;
import dev.lull.transport.PooledTransport;
import dev.lull.transport.Sockets;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.logging.HttpLoggingInterceptor;
import org.jspecify.annotations.Nullable;

/**
 * Requests that an {@link ApiClient} builds, sent over a pool of connections that is Lull's own.
 */
final class ApiClientAdapter implements HttpAdapter {
  private static final String[] AUTHENTICATIONS = {"BearerToken"};

  private final ApiClient api;
  private final Sockets sockets;
  private final OkHttpClient http;
  private volatile boolean pinged;

  private ApiClientAdapter(ApiClient api, Sockets sockets, Timings timings) {
    this.api = api;
    this.sockets = sockets;
    OkHttpClient.Builder copy = api.getHttpClient().newBuilder();
    // The client's debug logging reads each body to its end, which a watch does not have.
    copy.interceptors().removeIf(HttpLoggingInterceptor.class::isInstance);
    copy.networkInterceptors().removeIf(HttpLoggingInterceptor.class::isInstance);
    this.http =
        copy.connectionPool(
                new ConnectionPool(MAX_IDLE_CONNECTIONS, MAX_IDLE_SECONDS, TimeUnit.SECONDS))
            .socketFactory(sockets)
            .pingInterval(PooledTransport.pingInterval(timings))
            .cache(null)
            .retryOnConnectionFailure(false)
            .followRedirects(false)
            .callTimeout(Duration.ZERO)
            .connectTimeout(Duration.ZERO)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .build();
  }

  /** Over the application's client, whose TLS settings, credentials and interceptors apply. */
  static HttpAdapter ofExistingClient(ApiClient api, Timings timings) {
    return new ApiClientAdapter(api, new Sockets(api.getHttpClient().socketFactory()), timings);
  }

  /** Over a new client. */
  static HttpAdapter ofNewClient(Dialer dialer, Timings timings) {
    return new ApiClientAdapter(newClient(dialer), dialer.sockets(), timings);
  }

  private static ApiClient newClient(Dialer dialer) {
    Optional<String> proxyLogin = dialer.proxyAuthorization();
    OkHttpClient http =
        new OkHttpClient.Builder()
            .sslSocketFactory(dialer, dialer.trustManager())
            .hostnameVerifier(dialer.verifier())
            .proxy(dialer.proxy())
            .proxyAuthenticator(
                (route, challenge) -> withProxyLogin(challenge.request(), proxyLogin))
            .build();
    return new ApiClient(http).setBasePath(dialer.server().toString());
  }

  /** Offers the login to the proxy once, and never inside the tunnel. */
  private static @Nullable Request withProxyLogin(Request asked, Optional<String> login) {
    return login
        .filter(
            any -> asked.method().equals("CONNECT") && asked.header("Proxy-Authorization") == null)
        .map(value -> asked.newBuilder().header("Proxy-Authorization", value).build())
        .orElse(null);
  }

  @Override
  public Transport.Response send(Message message, Cancellation cancellation) throws IOException {
    okhttp3.Call call = http.newCall(request(message));
    cancellation.onCancel(call::cancel);
    Response response;
    try {
      response = execute(call);
    } catch (InterruptedException e) {
      call.cancel();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    }
    pinged = response.protocol() == Protocol.HTTP_2;
    return new Transport.Response(response.code(), response::headers, response.body().byteStream());
  }

  /** OkHttp is Kotlin, and throws InterruptedException without declaring it. */
  private static Response execute(okhttp3.Call call) throws IOException, InterruptedException {
    return call.execute();
  }

  private Request request(Message message) throws IOException {
    boolean hasBody = message.body().length > 0;
    try {
      Request.Builder request =
          api.buildRequest(
                  CharMatcher.is('/').trimTrailingFrom(api.getBasePath()),
                  message.target(),
                  message.method(),
                  List.of(),
                  List.of(),
                  hasBody ? message.body() : null,
                  new HashMap<>(hasBody ? Map.of("Content-Type", message.contentType()) : Map.of()),
                  new HashMap<>(),
                  Map.of(),
                  AUTHENTICATIONS,
                  null)
              .newBuilder();
      message.headers().keySet().forEach(request::removeHeader);
      message.headers().forEach(request::addHeader);
      return request.build();
    } catch (ApiException e) {
      throw new IOException("The ApiClient cannot build " + message, e);
    }
  }

  @Override
  public boolean detectsSilence() {
    return pinged;
  }

  @Override
  public void close() {
    sockets.close();
    http.connectionPool().evictAll();
  }
}
