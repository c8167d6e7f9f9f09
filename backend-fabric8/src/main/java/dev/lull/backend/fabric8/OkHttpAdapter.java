package dev.lull.backend.fabric8;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.transport.Cancellation;
import dev.lull.transport.Dialer;
import dev.lull.transport.HttpAdapter;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.io.IOException;
import okhttp3.Call;
import okhttp3.Connection;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.EventListener;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/**
 * An {@link HttpClient} that Lull builds, on fabric8's OkHttp implementation.
 *
 * <p>Its executor runs each task in the thread that submits it. So the thread that asks for a reply
 * also reads it, and a watch costs no second thread and no hand-over for each chunk.
 */
final class OkHttpAdapter implements HttpAdapter {
  /** fabric8 does not pass a cancel on to OkHttp, so each call is caught as it starts. */
  private static final ThreadLocal<Cancellation> STARTING = new ThreadLocal<>();

  private final Dialer dialer;
  private final Timings timings;
  private final ConnectionPool connections = PlainOkHttpAdapter.newPool();
  private final HttpClient http;
  private volatile boolean pinged;

  OkHttpAdapter(Dialer dialer, Timings timings) {
    this.dialer = dialer;
    this.timings = timings;
    this.http = Fabric8Calls.newClient(new Factory(), dialer);
  }

  @Override
  public Transport.Response send(Message message, Cancellation cancellation) throws IOException {
    STARTING.set(cancellation);
    try {
      return Fabric8Calls.send(http, dialer.server().toString(), message, cancellation);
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
  }

  private final class Factory extends OkHttpClientFactory {
    @Override
    protected Dispatcher initDispatcher() {
      Dispatcher inCallersThread = new Dispatcher(MoreExecutors.newDirectExecutorService());
      inCallersThread.setMaxRequests(Integer.MAX_VALUE);
      inCallersThread.setMaxRequestsPerHost(Integer.MAX_VALUE);
      return inCallersThread;
    }

    @Override
    protected void additionalConfig(OkHttpClient.Builder okhttp) {
      PlainOkHttpAdapter.configure(okhttp, dialer, timings, connections)
          .eventListener(new Listener());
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
