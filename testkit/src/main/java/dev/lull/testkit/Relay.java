package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A loopback forwarder in front of a cluster, which breaks on request.
 *
 * <pre>{@code
 * try (Relay relay = Relay.http(cluster)) {
 *   Rule gone = relay.on(Match.watch("pods")).times(1).inject(Fault.errorEvent(410));
 *   startTheOperator(relay.kubeconfig());
 *   await().until(() -> gone.hits() == 1);
 * }
 * }</pre>
 */
public final class Relay implements AutoCloseable {
  private final TestCluster cluster;
  private final @Nullable TlsTerminator interceptor;
  private final RelayConnection.Conditions conditions = new RelayConnection.Conditions();
  private final Set<RelayConnection> links = ConcurrentHashMap.newKeySet();
  private final int port;
  private ServerSocket listener = TestkitResources.listen(0);
  private Thread acceptor;
  private boolean closed;

  private Relay(TestCluster cluster, @Nullable TlsTerminator interceptor) {
    this.cluster = cluster;
    this.interceptor = interceptor;
    port = listener.getLocalPort();
    acceptor = acceptOn(listener);
  }

  /** A relay that passes bytes untouched, so that TLS and HTTP/2 run from end to end. */
  public static Relay tcp(TestCluster cluster) {
    return new Relay(cluster, null);
  }

  /**
   * A relay that also reads requests, and so takes {@linkplain #on rules}. It ends TLS and speaks
   * HTTP/1.1; tokens pass through it, client certificates do not.
   */
  public static Relay http(TestCluster cluster) {
    return new Relay(cluster, new TlsTerminator(cluster));
  }

  /** The address to use in place of the cluster's. */
  public URI url() {
    return URI.create("https://" + TestkitResources.HOST + ":" + port);
  }

  /** The relay as a {@code proxy-url}. It tunnels to its cluster, whichever host is asked for. */
  public URI proxyUrl() {
    return URI.create("http://" + TestkitResources.HOST + ":" + port);
  }

  /** The cluster's admin credentials, through this relay. */
  public Kubeconfig kubeconfig() {
    return cluster.kubeconfig().withServer(url());
  }

  /** How many connections clients have open. */
  public int connections() {
    return (int) links.stream().filter(RelayConnection::isOpen).count();
  }

  /** Closes every open connection. New ones work. */
  public void cut() {
    links.forEach(RelayConnection::close);
  }

  /** Closes every open connection and refuses new ones, as a dead server does. */
  public synchronized void refuse() {
    TestkitResources.close(listener);
    TestkitResources.join(acceptor);
    cut();
  }

  /** Makes the open connections go silent without closing, as when a NAT forgets them. */
  public void stall() {
    links.forEach(link -> link.stall(true));
  }

  /** Makes open and new connections go silent, as a hung server does. */
  public void stallAll() {
    conditions.stalled = true;
  }

  /** Holds bytes back this long, in each direction. */
  public void delay(Duration latency) {
    conditions.latency = latency;
  }

  /** Limits each direction of each connection. */
  public void throttle(int bytesPerSecond) {
    checkArgument(bytesPerSecond > 0, "A rate must be positive; stallAll() passes nothing");
    conditions.bytesPerSecond = bytesPerSecond;
  }

  /** Ends refusing, stalling, delay and throttling, and removes every rule. */
  public synchronized void heal() {
    checkState(!closed, "The relay is closed");
    if (interceptor != null) {
      interceptor.rules.clear();
    }
    conditions.reset();
    links.forEach(link -> link.stall(false));
    if (listener.isClosed()) {
      listener = TestkitResources.listen(port);
      acceptor = acceptOn(listener);
    }
  }

  /** Begins a rule for the requests that {@linkplain Match match}. The oldest rule wins. */
  public Rule.Builder on(Predicate<Call> match) {
    return new Rule.Builder(rules(), match);
  }

  /** The last 10,000 requests that reached the relay, whatever became of them. */
  public List<Call> calls() {
    return rules().calls();
  }

  /** Closes its sockets and joins its threads. */
  @Override
  public synchronized void close() {
    closed = true;
    refuse();
    links.forEach(RelayConnection::join);
    if (interceptor != null) {
      interceptor.close();
    }
  }

  private RelayRules rules() {
    if (interceptor == null) {
      throw new IllegalStateException("A TCP relay cannot see requests; use Relay.http");
    }
    return interceptor.rules;
  }

  private Thread acceptOn(ServerSocket socket) {
    Thread thread =
        TestkitResources.thread(
            "relay-" + port,
            () -> {
              while (!socket.isClosed()) {
                try {
                  forward(socket.accept());
                } catch (IOException e) {
                  // Either the listener has closed, or one client is already gone.
                }
              }
            });
    thread.start();
    return thread;
  }

  private void forward(Socket client) {
    links.removeIf(RelayConnection::isDone);
    RelayConnection link = new RelayConnection(client, conditions);
    links.add(link);
    link.start(
        () ->
            interceptor == null
                ? TestkitResources.connect(cluster.url().getPort())
                : interceptor.open(link));
  }
}
