package dev.lull.controllers.identity;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Accepts connections within the {@link Limits}, and gives each a thread for one request.
 *
 * <p>Every Pod in a cluster can reach this, so no one of them may be able to fill it. That is why
 * it is not the JDK's HttpServer, which shows a caller's address only after its headers have
 * arrived, and takes its limits from properties of the whole process.
 */
final class TokenServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(TokenServer.class);
  private static final Duration AFTER_FAILED_ACCEPT = Duration.ofMillis(250);

  private final ServerSocket listener;
  private final Limits limits;
  private final Exchange.Handler handler;
  private final Thread acceptor;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(work -> daemon(work, "lull-identity-serve"));
  private final Set<Socket> open = new HashSet<>();
  private final Multiset<InetAddress> callers = HashMultiset.create();

  private TokenServer(ServerSocket listener, Limits limits, Exchange.Handler handler) {
    this.listener = listener;
    this.limits = limits;
    this.handler = handler;
    this.acceptor = daemon(this::acceptAll, "lull-identity-accept");
  }

  static TokenServer start(InetSocketAddress address, Limits limits, Exchange.Handler handler) {
    ServerSocket listener = null;
    try {
      listener = new ServerSocket();
      listener.bind(address, limits.connections());
    } catch (IOException e) {
      closeQuietly(listener);
      throw new UncheckedIOException(
          "The token endpoint cannot listen on %s:%d: %s"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
    TokenServer server = new TokenServer(listener, limits, handler);
    server.acceptor.start();
    return server;
  }

  InetSocketAddress address() {
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  @Override
  public void close() {
    closeQuietly(listener);
    Uninterruptibles.joinUninterruptibly(acceptor);
    // With the acceptor gone, no socket or thread is added.
    synchronized (this) {
      open.forEach(TokenServer::closeQuietly);
    }
    // No waiting for them: one that reads from the API server may not notice the interrupt.
    workers.shutdownNow();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        Socket socket = listener.accept();
        if (admit(socket)) {
          workers.execute(() -> serve(socket));
        } else {
          turnAway(socket);
        }
      } catch (IOException e) {
        if (!listener.isClosed()) {
          log.warn("The token endpoint cannot accept a connection: {}", e.getMessage());
          Uninterruptibles.sleepUninterruptibly(AFTER_FAILED_ACCEPT);
        }
      }
    }
  }

  private synchronized boolean admit(Socket socket) {
    InetAddress caller = socket.getInetAddress();
    if (open.size() >= limits.connections()
        || callers.count(caller) >= limits.connectionsPerAddress()) {
      return false;
    }
    open.add(socket);
    callers.add(caller);
    return true;
  }

  private synchronized void release(Socket socket) {
    open.remove(socket);
    callers.remove(socket.getInetAddress());
  }

  private void serve(Socket socket) {
    try (socket) {
      new Exchange(socket, limits).run(handler);
    } catch (IOException | InterruptedException e) {
      // The caller has left or lingered, or the server is closing.
    } finally {
      release(socket);
    }
  }

  /** Never blocks, since so short an answer fits in a new socket's buffer. */
  private static void turnAway(Socket socket) {
    try (socket) {
      socket
          .getOutputStream()
          .write(Answer.Status.TOO_MANY_REQUESTS.because("Too many connections").bytes());
    } catch (IOException e) {
      // The caller has left.
    }
  }

  private static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  private static void closeQuietly(@Nullable Closeable socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException e) {
      log.debug("A socket failed to close", e);
    }
  }
}
