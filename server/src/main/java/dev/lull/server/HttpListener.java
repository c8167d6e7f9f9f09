package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFutureTask;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One port on Jetty, with its limits. Jetty's threads never block; workers of its own may. */
final class HttpListener implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HttpListener.class);
  private static final int WORKERS = 64;
  private static final int HEADER_BYTES = 32 << 10;

  /**
   * How many connections there may be, and how long each phase of one may last.
   *
   * @param arrival for the first request's headers
   * @param answer from then until the answer has been sent
   * @param keepAlive from then until the next request's headers
   * @param shutdown for the requests in progress at closing
   */
  record Limits(
      int connections, Duration arrival, Duration answer, Duration keepAlive, Duration shutdown) {
    static final Limits ROUTES = ofSeconds(64, 10, 30, 10, 0);

    // The API server keeps an idle connection for 90 s, and fails a call if it closes just then.
    static final Limits WEBHOOKS = ofSeconds(1024, 10, 30, 120, 5);

    private static Limits ofSeconds(
        int connections, int arrival, int answer, int keepAlive, int shutdown) {
      return new Limits(
          connections,
          Duration.ofSeconds(arrival),
          Duration.ofSeconds(answer),
          Duration.ofSeconds(keepAlive),
          Duration.ofSeconds(shutdown));
    }
  }

  /** How a request is to be answered. */
  sealed interface Plan {
    record Now(Response response) implements Plan {}

    /** With a limit of 0 the body is not read. */
    record OnWorker(int bodyLimit, Function<byte[], Response> answer) implements Plan {}
  }

  /** Decides from a request's headers, without blocking. */
  interface Planner {
    Plan plan(InetAddress peer, String method, Request request);
  }

  private final org.eclipse.jetty.server.Server jetty;
  private final Planner planner;
  private final ConnectionLimiter limiter;
  private final ThreadPoolExecutor workers;
  private final Semaphore bodyBudget =
      new Semaphore(Ints.saturatedCast(Runtime.getRuntime().maxMemory() / 8));
  private final int port;

  /** Starts to listen, or throws an {@link UncheckedIOException}. */
  HttpListener(
      String name,
      InetSocketAddress address,
      Limits limits,
      SslContextFactory.@Nullable Server tls,
      Planner planner) {
    this.planner = planner;
    workers =
        new ThreadPoolExecutor(
            WORKERS,
            WORKERS,
            5,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(limits.connections()),
            new ThreadFactoryBuilder().setNameFormat(name + "-worker-%d").setDaemon(true).build());
    workers.allowCoreThreadTimeOut(true);
    QueuedThreadPool threads = new QueuedThreadPool(16, 3);
    threads.setName(name);
    threads.setDaemon(true);
    jetty =
        new org.eclipse.jetty.server.Server(
            threads, new ScheduledExecutorScheduler(name + "-timer", true), null);
    jetty.setStopTimeout(limits.shutdown().toMillis());
    limiter = new ConnectionLimiter(limits, jetty.getScheduler());

    HttpConfiguration settings = new HttpConfiguration();
    settings.setRequestHeaderSize(HEADER_BYTES);
    settings.setSendServerVersion(false);
    if (tls != null) {
      // There is one certificate, so whether it names the host is the client's question.
      settings.addCustomizer(new SecureRequestCustomizer(false));
    }
    HttpConnectionFactory http = new HttpConnectionFactory(settings);
    http.addEventListener(limiter);
    ServerConnector connector =
        new ServerConnector(jetty, 1, 1, AbstractConnectionFactory.getFactories(tls, http));
    connector.setHost(
        address.isUnresolved() ? address.getHostString() : address.getAddress().getHostAddress());
    connector.setPort(address.getPort());
    connector.setAcceptQueueSize(4 * limits.connections());
    connector.setIdleTimeout(limits.answer().plus(limits.keepAlive()).toMillis());
    connector.setShutdownIdleTimeout(100);
    jetty.addConnector(connector);
    jetty.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(
              org.eclipse.jetty.server.Request in,
              org.eclipse.jetty.server.Response out,
              Callback done) {
            new Exchange(in, out, done).begin();
            return true;
          }
        });
    jetty.setErrorHandler(
        (in, out, done) -> {
          int status = out.getStatus();
          new Exchange(in, out, done).send(Response.text(status, HttpStatus.getMessage(status)));
          return true;
        });
    try {
      connector.open();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot listen on %s:%d: %s"
              .formatted(
                  address.getHostString(),
                  address.getPort(),
                  Throwables.getRootCause(e).getMessage()),
          e);
    }
    port = connector.getLocalPort();
    LifeCycle.start(jetty);
  }

  int port() {
    return port;
  }

  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    try {
      jetty.stop();
    } catch (Exception e) {
      log.warn("Requests in progress on port {} were cut off: {}", port, e.toString());
    }
    workers.shutdownNow();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(workers, Duration.ofSeconds(5))) {
      log.warn("A request on port {} ignores its interrupt, and is left running", port);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Exchange {
    private final org.eclipse.jetty.server.Request in;
    private final org.eclipse.jetty.server.Response out;
    private final Callback done;
    private final Connection connection;

    Exchange(
        org.eclipse.jetty.server.Request in, org.eclipse.jetty.server.Response out, Callback done) {
      this.in = in;
      this.out = out;
      this.done = done;
      this.connection = in.getConnectionMetaData().getConnection();
    }

    void begin() {
      limiter.requestArrived(connection);
      in.addIdleTimeoutListener(theLimiterDecides -> false);
      Plan plan = plan();
      if (plan instanceof Plan.Now now) {
        send(now.response());
      } else if (plan instanceof Plan.OnWorker work) {
        if (work.bodyLimit() == 0) {
          submit(work, new byte[0]);
        } else {
          new BodyReader(in, work.bodyLimit(), bodyBudget, body -> submit(work, body), this::send)
              .run();
        }
      }
    }

    private Plan plan() {
      Map<String, String> headers = new TreeMap<>();
      in.getHeaders()
          .forEach(
              header ->
                  headers.merge(
                      header.getLowerCaseName(),
                      header.getValue(),
                      (earlier, later) -> earlier + "," + later));
      InetSocketAddress peer =
          (InetSocketAddress) in.getConnectionMetaData().getRemoteSocketAddress();
      try {
        Request request = new Request(new URI(in.getHttpURI().getPathQuery()), headers);
        return planner.plan(peer.getAddress(), in.getMethod(), request);
      } catch (URISyntaxException e) {
        return new Plan.Now(Response.text(400, "The URL is malformed"));
      }
    }

    private void submit(Plan.OnWorker work, byte[] body) {
      ListenableFutureTask<Response> task =
          ListenableFutureTask.create(() -> work.answer().apply(body));
      task.addListener(
          () -> {
            bodyBudget.release(body.length);
            send(resultOf(task));
          },
          MoreExecutors.directExecutor());
      limiter.workOn(connection, task);
      try {
        workers.execute(task);
      } catch (RejectedExecutionException full) {
        task.cancel(false);
      }
    }

    private Response resultOf(ListenableFutureTask<Response> task) {
      try {
        return task.isCancelled()
            ? Response.text(503, "The server is too busy")
            : requireNonNull(Futures.getDone(task));
      } catch (ExecutionException e) {
        log.error("A request on port {} failed", port, e.getCause());
        return Response.text(500, "The request failed; the log says why");
      }
    }

    void send(Response response) {
      if (!connection.getEndPoint().isOpen()) {
        done.failed(new org.eclipse.jetty.server.Request.Handler.AbortException());
        return;
      }
      out.setStatus(response.status());
      out.getHeaders().put("X-Content-Type-Options", "nosniff");
      response.headers().forEach(out.getHeaders()::put);
      out.write(
          true,
          ByteBuffer.wrap(response.body().getBytes(UTF_8)),
          Callback.from(() -> limiter.answered(connection), done));
    }
  }
}
