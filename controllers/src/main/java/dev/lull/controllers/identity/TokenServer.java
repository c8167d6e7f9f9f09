package dev.lull.controllers.identity;

import com.google.common.base.Throwables;
import dev.lull.controllers.identity.TokenResponse.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a {@link TokenEndpoint}, one request a connection.
 *
 * <p>Every Pod can reach it, so each caller is limited from the moment it connects. That takes
 * Jetty: the JDK's server shows a caller's address only after its headers have arrived.
 */
final class TokenServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(TokenServer.class);

  private final Server server;
  private final InetSocketAddress address;

  /** Starts to listen, or throws an {@link UncheckedIOException}. */
  TokenServer(InetSocketAddress wanted, TokenServerLimits limits, TokenEndpoint endpoint) {
    // Each admitted call may block, and Jetty keeps a few threads for itself.
    QueuedThreadPool threads = new QueuedThreadPool(limits.connections() + 8, 2);
    threads.setName("lull-identity");
    threads.setDaemon(true);
    threads.setStopTimeout(500);
    server = new Server(threads, new ScheduledExecutorScheduler("lull-identity-timer", true), null);

    HttpConfiguration http = new HttpConfiguration();
    http.setRequestHeaderSize(limits.requestBytes());
    http.setPersistentConnectionsEnabled(false);
    http.setSendServerVersion(false);
    // Without a date, all denials are the same bytes.
    http.setSendDateHeader(false);
    ServerConnector connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
    connector.setHost(wanted.getAddress().getHostAddress());
    connector.setPort(wanted.getPort());
    connector.setAcceptQueueSize(limits.connections());
    // This ends the connection of a caller that has its answer and does not leave.
    connector.setIdleTimeout(limits.requestTime().plusSeconds(1).toMillis());
    ConnectionLimiter limiter = new ConnectionLimiter(limits, server.getScheduler());
    connector.addEventListener(limiter);
    server.addConnector(connector);

    server.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback done) {
            if (limiter.requestArrived(request.getConnectionMetaData().getConnection())) {
              answer(endpoint, request, response, done);
            } else {
              done.failed(new Request.Handler.AbortException());
            }
            return true;
          }
        });
    server.setErrorHandler(
        (request, response, done) -> {
          send(unreadable(response.getStatus(), limits), response, done);
          return true;
        });
    try {
      connector.open();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The token endpoint cannot listen on %s:%d: %s"
              .formatted(
                  wanted.getHostString(),
                  wanted.getPort(),
                  Throwables.getRootCause(e).getMessage()),
          e);
    }
    address = new InetSocketAddress(wanted.getAddress(), connector.getLocalPort());
    LifeCycle.start(server);
  }

  InetSocketAddress address() {
    return address;
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
  }

  private static void answer(
      TokenEndpoint endpoint, Request request, Response response, Callback done) {
    request.addIdleTimeoutListener(waitingForTheApiServer -> false);
    try {
      send(endpoint.answer(request), response, done);
    } catch (InterruptedException closing) {
      done.failed(new Request.Handler.AbortException());
    } catch (RuntimeException e) {
      log.error("The token endpoint failed", e);
      send(Status.SERVER_ERROR.because("See the agent's log"), response, done);
    }
  }

  private static TokenResponse unreadable(int jettysCode, TokenServerLimits limits) {
    return jettysCode == 414 || jettysCode == 431
        ? Status.REQUEST_TOO_LARGE.because("The limit is " + limits.requestBytes() + " bytes")
        : Status.INVALID_REQUEST.because("This is no HTTP/1 request, or it is malformed");
  }

  private static void send(TokenResponse answer, Response response, Callback done) {
    response.setStatus(answer.status().code());
    answer.headers().forEach(response.getHeaders()::put);
    response.write(true, ByteBuffer.wrap(answer.content()), done);
  }
}
