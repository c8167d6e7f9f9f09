package dev.lull.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's connection through a relay. It owns every socket and thread that serves it. */
final class RelayConnection implements Closeable {
  /** The state of the network, shared by a relay's connections. */
  static final class Conditions {
    volatile boolean stalled;
    volatile Duration latency = Duration.ZERO;
    volatile int bytesPerSecond = Integer.MAX_VALUE;

    void reset() {
      stalled = false;
      latency = Duration.ZERO;
      bytesPerSecond = Integer.MAX_VALUE;
    }
  }

  interface Work {
    void run() throws IOException, InterruptedException;
  }

  interface Dial {
    Socket open() throws IOException;
  }

  private record Packet(ByteBuffer bytes, long arrived) {}

  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
  private static final int TICK_MILLIS = 10;

  /** Past this many waiting packets a sender is no longer read, and so is slowed down. */
  private static final int BACKLOG = 256;

  private final Socket client;
  private final Conditions conditions;
  private final Set<Closeable> sockets = ConcurrentHashMap.newKeySet();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private volatile boolean stalled;

  RelayConnection(Socket client, Conditions conditions) {
    this.client = client;
    this.conditions = conditions;
  }

  void start(Dial dial) {
    spawn(
        () -> {
          try (RelayConnection self = this) {
            client.setTcpNoDelay(true);
            InputStream fromClient = afterProxyGreeting();
            Socket server = own(dial.open());
            spawn(
                () -> {
                  try (RelayConnection same = this) {
                    pump(server, server.getInputStream(), client);
                  }
                });
            pump(client, fromClient, server);
          }
        });
  }

  synchronized <T extends Closeable> T own(T socket) {
    sockets.add(socket);
    if (!isOpen()) {
      TestkitResources.close(socket);
    }
    return socket;
  }

  void release(Closeable socket) {
    TestkitResources.close(socket);
    sockets.remove(socket);
  }

  synchronized void spawn(Work work) {
    if (isOpen()) {
      threads.removeIf(thread -> !thread.isAlive());
      Thread thread = TestkitResources.thread("relay-link-" + client.getPort(), () -> run(work));
      thread.start();
      threads.add(thread);
    }
  }

  void stall(boolean silent) {
    stalled = silent;
  }

  boolean isOpen() {
    return !client.isClosed();
  }

  boolean isDone() {
    return !isOpen() && threads.stream().noneMatch(Thread::isAlive);
  }

  @Override
  public synchronized void close() {
    TestkitResources.close(client);
    sockets.forEach(TestkitResources::close);
    threads.forEach(Thread::interrupt);
  }

  void join() {
    threads.forEach(TestkitResources::join);
  }

  private void run(Work work) {
    try {
      work.run();
    } catch (IOException | InterruptedException e) {
      LOG.trace("A relayed connection ended", e);
    } catch (RuntimeException e) {
      LOG.error("A relayed connection failed", e);
      close();
    }
  }

  /** Answers CONNECT, if the client begins with that and not with TLS. */
  private InputStream afterProxyGreeting() throws IOException {
    PushbackInputStream in = new PushbackInputStream(client.getInputStream());
    int first = in.read();
    if (first < 0) {
      throw new EOFException();
    }
    in.unread(first);
    if (first == 'C') {
      new Http1Connection(client, in, client.getOutputStream()).readHead();
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
    }
    return in;
  }

  /**
   * Copies one direction until it ends. It goes on reading while it holds bytes back, so that
   * delays do not add up and a client that gives up on a stalled connection is noticed.
   */
  private void pump(Socket from, InputStream in, Socket to)
      throws IOException, InterruptedException {
    Deque<Packet> waiting = new ArrayDeque<>();
    byte[] buffer = new byte[32 * 1024];
    boolean ended = false;
    while (!ended || !waiting.isEmpty() || isStalled()) {
      Packet next = waiting.peek();
      if (next != null && isDue(next)) {
        send(waiting, to);
      } else if (ended && from.equals(client) && isStalled()) {
        return;
      } else if (ended || waiting.size() >= BACKLOG) {
        Thread.sleep(TICK_MILLIS);
      } else {
        from.setSoTimeout(next == null ? 0 : TICK_MILLIS);
        int count = read(in, buffer);
        ended = count < 0;
        if (count > 0) {
          waiting.add(new Packet(ByteBuffer.wrap(Arrays.copyOf(buffer, count)), System.nanoTime()));
        }
      }
    }
  }

  /** Treats a reset as the end of the stream, so that a stall holds it back like any other end. */
  private static int read(InputStream in, byte[] buffer) {
    try {
      return in.read(buffer);
    } catch (SocketTimeoutException e) {
      return 0;
    } catch (IOException e) {
      return -1;
    }
  }

  /** Sends the first packet, or as much of it as the rate allows in a twentieth of a second. */
  private void send(Deque<Packet> waiting, Socket to) throws IOException, InterruptedException {
    ByteBuffer bytes = waiting.element().bytes();
    int rate = conditions.bytesPerSecond;
    int count = Math.min(bytes.remaining(), Math.max(1, rate / 20));
    if (rate != Integer.MAX_VALUE) {
      TimeUnit.MICROSECONDS.sleep(count * 1_000_000L / rate);
    }
    to.getOutputStream().write(bytes.array(), bytes.arrayOffset() + bytes.position(), count);
    if (!bytes.position(bytes.position() + count).hasRemaining()) {
      waiting.remove();
    }
  }

  private boolean isDue(Packet packet) {
    return !isStalled() && System.nanoTime() - packet.arrived() >= conditions.latency.toNanos();
  }

  private boolean isStalled() {
    return stalled || conditions.stalled;
  }
}
