package dev.lull.transport;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.net.HostAndPort;
import com.google.common.net.HttpHeaders;
import dev.lull.internal.kubeconfig.ClientCertificate;
import dev.lull.internal.kubeconfig.CredentialProvider;
import dev.lull.internal.kubeconfig.Credentials;
import dev.lull.internal.kubeconfig.Endpoint;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A transport over a backend's adapters. It adds credentials and impersonation to each request, and
 * cancels the open calls on closing.
 *
 * <p>New calls use the current adapter. A new one takes its place when it has 100 calls, when its
 * connections may be broken, or when the client certificate changes. The calls on the old adapter
 * go on, and the last of them closes it.
 */
public final class PooledTransport implements Transport {
  private static final int UNAUTHORIZED = 401;

  /**
   * The HTTP/2 streams that a server is expected to allow on one connection. OkHttp assumes no
   * limit until the server has stated one, so a larger burst on a new connection would have calls
   * reset.
   */
  private static final int MAX_CALLS_PER_ADAPTER = 100;

  private final URI server;
  private final Proxy proxy;
  private final Optional<String> namespace;
  private final CredentialProvider credentials;
  private final Consumer<ListMultimap<String, String>> adjustHeaders;
  private final Function<Optional<ClientCertificate>, HttpAdapter> newAdapter;
  private final Set<Pool> pools = new HashSet<>();
  private final Set<Exchange> exchanges = new HashSet<>();
  private @Nullable Pool current;
  private @Nullable PooledTransport reserved;
  private boolean closed;
  private volatile boolean detectsSilence;

  private PooledTransport(
      URI server,
      Proxy proxy,
      Optional<String> namespace,
      CredentialProvider credentials,
      Consumer<ListMultimap<String, String>> adjustHeaders,
      Function<Optional<ClientCertificate>, HttpAdapter> newAdapter) {
    this.server = server;
    this.proxy = proxy;
    this.namespace = namespace;
    this.credentials = credentials;
    this.adjustHeaders = adjustHeaders;
    this.newAdapter = newAdapter;
  }

  /**
   * A transport to the dialer's server. Each adapter gets a dialer of its own, which has the client
   * certificate of that moment.
   */
  public static Transport to(Dialer dialer, Function<Dialer, HttpAdapter> newAdapter) {
    Endpoint endpoint = dialer.endpoint();
    return new PooledTransport(
        endpoint.server(),
        dialer.proxy(),
        endpoint.namespace(),
        endpoint.credentials(),
        headers -> addEndpointHeaders(endpoint, headers),
        certificate -> newAdapter.apply(new Dialer(endpoint, certificate)));
  }

  /** A transport over an application's client, which brings its own TLS and credentials. */
  public static Transport over(
      String serverUrl, Optional<String> namespace, Supplier<HttpAdapter> newAdapter) {
    URI server = URI.create(serverUrl.replaceFirst("//[^/]*@", "//").replaceFirst("/+$", ""));
    return new PooledTransport(
        server,
        Proxy.NO_PROXY,
        namespace,
        CredentialProvider.NONE,
        headers -> {},
        certificate -> newAdapter.get());
  }

  /**
   * How often to send an HTTP/2 ping. A missed answer is seen at the next ping, so two intervals
   * fit into {@code Timing.SILENCE_LIMIT}.
   */
  public static Duration pingInterval(Timings timings) {
    return timings.of(Timing.SILENCE_LIMIT).multipliedBy(9).dividedBy(20);
  }

  private static void addEndpointHeaders(Endpoint endpoint, ListMultimap<String, String> headers) {
    headers.putAll(endpoint.impersonation());
    if (!endpoint.compression()) {
      headers.replaceValues(HttpHeaders.ACCEPT_ENCODING, List.of("identity"));
    }
    // Under https the proxy sees only the tunnel's CONNECT, and the server must not get this.
    if (endpoint.server().getScheme().equals("http")) {
      endpoint
          .proxy()
          .authorization()
          .ifPresent(value -> headers.put(HttpHeaders.PROXY_AUTHORIZATION, value));
    }
  }

  @Override
  public URI server() {
    return server;
  }

  @Override
  public Optional<String> namespace() {
    return namespace;
  }

  @Override
  public Call newCall(Request request) {
    checkArgument(request.target().startsWith("/"), "A request's target must start with a slash");
    return new Exchange(request);
  }

  @Override
  public boolean detectsSilence() {
    return detectsSilence;
  }

  @Override
  public void abandonConnections() {
    Pool retired;
    synchronized (this) {
      retired = current;
      current = null;
    }
    closeIfRetiredAndIdle(retired);
  }

  /**
   * An idle HTTP/1.1 connection shows that it is broken only when it is used. So when one breaks,
   * the whole pool is replaced; otherwise each of its connections would fail one request.
   */
  private synchronized void retireIfUnpinged(Pool pool) {
    if (pool == current && pool.answered && !pool.adapter.detectsSilence()) {
      current = null;
    }
  }

  @Override
  public synchronized Transport reserved() {
    if (reserved == null && !closed) {
      reserved =
          new PooledTransport(server, proxy, namespace, credentials, adjustHeaders, newAdapter);
    }
    return reserved == null ? this : reserved;
  }

  @Override
  public void close() {
    List<Exchange> open;
    List<Pool> closing;
    PooledTransport sibling;
    synchronized (this) {
      closed = true;
      sibling = reserved;
      current = null;
      open = List.copyOf(exchanges);
      closing = List.copyOf(pools);
      pools.clear();
    }
    open.forEach(Exchange::cancel);
    if (sibling != null) {
      sibling.close();
    }
    credentials.close();
    closing.forEach(pool -> pool.adapter.close());
  }

  private Pool enter(Exchange exchange, Optional<ClientCertificate> certificate)
      throws IOException {
    Pool previous;
    Pool pool;
    synchronized (this) {
      if (closed) {
        throw new IOException("The transport is closed");
      }
      previous = current;
      if (current == null
          || current.calls == MAX_CALLS_PER_ADAPTER
          || !current.certificate.equals(certificate)) {
        current = new Pool(newAdapter.apply(certificate), certificate);
        pools.add(current);
      }
      pool = current;
      pool.calls++;
      exchanges.add(exchange);
    }
    closeIfRetiredAndIdle(previous);
    return pool;
  }

  private void leave(Exchange exchange, Pool pool) {
    synchronized (this) {
      if (exchanges.remove(exchange)) {
        pool.calls--;
      }
    }
    closeIfRetiredAndIdle(pool);
  }

  private void closeIfRetiredAndIdle(@Nullable Pool pool) {
    synchronized (this) {
      if (pool == null || pool == current || pool.calls > 0 || !pools.remove(pool)) {
        return;
      }
    }
    pool.adapter.close();
  }

  /** An adapter and the number of calls on it. */
  private static final class Pool {
    final HttpAdapter adapter;
    final Optional<ClientCertificate> certificate;
    int calls;
    volatile boolean answered;

    Pool(HttpAdapter adapter, Optional<ClientCertificate> certificate) {
      this.adapter = adapter;
      this.certificate = certificate;
    }
  }

  /** A call, from asking for credentials until its response is closed. */
  private final class Exchange implements Call {
    private final Request request;
    private final Cancellation cancellation = new Cancellation();

    Exchange(Request request) {
      this.request = request;
    }

    @Override
    public Response execute() throws IOException {
      cancellation.check();
      Credentials sent = credentials.current(cancellation::isCancelled);
      Pool pool = enter(this, sent.certificate());
      try {
        Response response = pool.adapter.send(message(sent), cancellation);
        if (Thread.currentThread().isInterrupted()) {
          // A client that has its answer before it must wait does not notice an interrupt.
          cancellation.cancel();
          response.body().close();
          throw new InterruptedIOException("Interrupted");
        }
        pool.answered = true;
        detectsSilence = pool.adapter.detectsSilence();
        if (response.code() == UNAUTHORIZED) {
          credentials.rejected(sent);
        }
        return new Response(response.code(), response.headers(), new Body(response, pool));
      } catch (IOException | RuntimeException e) {
        failed(pool);
        leave(this, pool);
        if (proxy.address() instanceof InetSocketAddress address && isFailureToConnect(e)) {
          throw new IOException(
              "Cannot connect to the proxy %s: %s"
                  .formatted(
                      HostAndPort.fromParts(address.getHostString(), address.getPort()),
                      e.getMessage()),
              e);
        }
        throw e;
      }
    }

    private boolean isFailureToConnect(Exception failure) {
      return Throwables.getCausalChain(failure).stream()
          .anyMatch(it -> it instanceof ConnectException || it instanceof UnknownHostException);
    }

    private void failed(Pool pool) {
      if (!cancellation.isCancelled()) {
        retireIfUnpinged(pool);
      }
    }

    @Override
    public void cancel() {
      cancellation.cancel();
    }

    private HttpAdapter.Message message(Credentials sent) {
      ListMultimap<String, String> headers = LinkedListMultimap.create();
      request.headers().forEach(headers::put);
      if (!headers.containsKey(HttpHeaders.ACCEPT_ENCODING)) {
        // Clients otherwise ask for compression by themselves.
        headers.put(HttpHeaders.ACCEPT_ENCODING, "identity");
      }
      adjustHeaders.accept(headers);
      sent.authorization().ifPresent(value -> headers.put(HttpHeaders.AUTHORIZATION, value));
      String contentType =
          headers.removeAll(HttpHeaders.CONTENT_TYPE).stream()
              .findFirst()
              .orElse("application/json");
      return new HttpAdapter.Message(
          request.method(), request.target(), headers, contentType, request.body());
    }

    /** Fails once cancelled, even if the client has buffered more. */
    private final class Body extends FilterInputStream {
      private final Response response;
      private final Pool pool;

      Body(Response response, Pool pool) {
        super(response.body());
        this.response = response;
        this.pool = pool;
      }

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        cancellation.check();
        try {
          int count = in.read(into, offset, length);
          cancellation.check(); // Some clients report a cancel as the end of the body.
          return count;
        } catch (IOException e) {
          failed(pool);
          throw e;
        }
      }

      @Override
      public void close() throws IOException {
        try {
          response.close();
        } finally {
          leave(Exchange.this, pool);
        }
      }
    }
  }
}
