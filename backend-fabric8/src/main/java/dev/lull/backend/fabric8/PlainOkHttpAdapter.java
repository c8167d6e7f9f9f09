package dev.lull.backend.fabric8;

import com.google.common.net.HttpHeaders;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.transport.Cancellation;
import dev.lull.transport.Dialer;
import dev.lull.transport.HttpAdapter;
import dev.lull.transport.PooledTransport;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.Route;
import org.jspecify.annotations.Nullable;

/**
 * OkHttp without fabric8's module around it, for an application in which fabric8's Vert.x cannot
 * run. Depending on that module instead would move every application's own client to OkHttp.
 */
final class PlainOkHttpAdapter implements HttpAdapter {
  private final Dialer dialer;
  private final OkHttpClient http;
  private volatile boolean pinged;

  PlainOkHttpAdapter(Dialer dialer, Timings timings) {
    this.dialer = dialer;
    this.http =
        configure(new OkHttpClient.Builder(), dialer, timings, newPool())
            .proxy(dialer.proxy())
            .proxyAuthenticator(this::logInToProxy)
            .build();
  }

  static ConnectionPool newPool() {
    return new ConnectionPool(MAX_IDLE_CONNECTIONS, MAX_IDLE_SECONDS, TimeUnit.SECONDS);
  }

  /** Sets the dialer's sockets and TLS, and switches off retries, redirects and time limits. */
  static OkHttpClient.Builder configure(
      OkHttpClient.Builder okhttp, Dialer dialer, Timings timings, ConnectionPool pool) {
    return okhttp
        .socketFactory(dialer.sockets())
        .sslSocketFactory(dialer, dialer.trustManager())
        .hostnameVerifier(dialer.verifier())
        .connectionPool(pool)
        .pingInterval(PooledTransport.pingInterval(timings))
        .connectTimeout(Duration.ZERO)
        .readTimeout(Duration.ZERO)
        .writeTimeout(Duration.ZERO)
        .followRedirects(false)
        .retryOnConnectionFailure(false);
  }

  /** Adds the login to a CONNECT that lacks it. Any other request would carry it to the server. */
  private @Nullable Request logInToProxy(@Nullable Route route, Response challenge) {
    Request asked = challenge.request();
    if (!asked.method().equals("CONNECT")
        || asked.header(HttpHeaders.PROXY_AUTHORIZATION) != null) {
      return null;
    }
    return dialer
        .proxyAuthorization()
        .map(login -> asked.newBuilder().header(HttpHeaders.PROXY_AUTHORIZATION, login).build())
        .orElse(null);
  }

  @Override
  public Transport.Response send(Message message, Cancellation cancellation) throws IOException {
    RequestBody body =
        message.body().length == 0
            ? null
            : RequestBody.create(message.body(), MediaType.get(message.contentType()));
    Request.Builder request =
        new Request.Builder()
            .url(dialer.server() + message.target())
            .method(message.method(), body);
    message.headers().forEach(request::addHeader);
    Call call = http.newCall(request.build());
    cancellation.onCancel(call::cancel);
    try {
      return execute(call);
    } catch (InterruptedException e) {
      call.cancel();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    }
  }

  /** OkHttp is Kotlin, and throws InterruptedException without declaring it. */
  private Transport.Response execute(Call call) throws IOException, InterruptedException {
    Response response = call.execute();
    pinged = response.protocol() == Protocol.HTTP_2;
    return new Transport.Response(response.code(), response::headers, response.body().byteStream());
  }

  @Override
  public boolean detectsSilence() {
    return pinged;
  }

  @Override
  public void close() {
    dialer.sockets().close();
    http.connectionPool().evictAll();
  }
}
