package dev.lull.testkit;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Makes the testkit's own threads and sockets, so that leak checks can tell them from a test's. */
final class TestkitResources {
  static final String THREAD_PREFIX = "testkit-";
  static final String HOST = "127.0.0.1";

  private static final Set<Socket> SOCKETS = ConcurrentHashMap.newKeySet();
  private static final Set<ServerSocket> LISTENERS = ConcurrentHashMap.newKeySet();

  private TestkitResources() {}

  static Thread thread(String name, Runnable work) {
    Thread thread = new Thread(work, THREAD_PREFIX + name);
    thread.setDaemon(true);
    return thread;
  }

  static void join(Thread thread) {
    Uninterruptibles.joinUninterruptibly(thread);
  }

  static Socket connect(int port) throws IOException {
    Socket socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.setTcpNoDelay(true);
      socket.connect(new InetSocketAddress(InetAddresses.forString(HOST), port));
    } catch (IOException e) {
      socket.close();
      throw e;
    }
    SOCKETS.removeIf(Socket::isClosed);
    SOCKETS.add(socket);
    return socket;
  }

  /** Listens on loopback; on a free port if given 0. */
  static ServerSocket listen(int port) {
    try {
      ServerSocket listener = new ServerSocket(port, 1024, InetAddresses.forString(HOST));
      LISTENERS.removeIf(ServerSocket::isClosed);
      LISTENERS.add(listener);
      return listener;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot listen on port " + port, e);
    }
  }

  static int freePort() {
    ServerSocket probe = listen(0);
    close(probe);
    return probe.getLocalPort();
  }

  /** Whether the socket between these ports is one that the testkit opened or accepted. */
  static boolean isSocket(int localPort, int remotePort) {
    return LISTENERS.stream().anyMatch(it -> !it.isClosed() && it.getLocalPort() == localPort)
        || SOCKETS.stream()
            .anyMatch(
                it ->
                    !it.isClosed() && it.getLocalPort() == localPort && it.getPort() == remotePort);
  }

  static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // A socket that fails to close is broken already, and needs nothing more.
    }
  }

  static void pause(Duration duration) {
    try {
      TimeUnit.NANOSECONDS.sleep(duration.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted", e);
    }
  }

  /** Checks on the calling thread until the condition holds; false if the limit passes first. */
  static boolean eventually(Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    for (long millis = 2; !condition.getAsBoolean(); millis = Math.min(millis * 2, 100)) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      pause(Duration.ofMillis(millis));
    }
    return true;
  }
}
