package dev.lull.testkit;

import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import javax.net.ssl.SSLContext;

/** Ends TLS for an HTTP relay's connections, and gives each of them a {@link RelaySession}. */
final class TlsTerminator implements Closeable {
  final RelayRules rules = new RelayRules();

  private final ServerSocket listener = TestkitResources.listen(0);
  private final SSLContext serving;
  private final SSLContext dialling;
  private final int clusterPort;

  TlsTerminator(TestCluster cluster) {
    serving = cluster.authority().server(TestkitResources.HOST, "localhost").sslContext();
    dialling = cluster.authority().sslContext();
    clusterPort = cluster.url().getPort();
  }

  /**
   * Joins a connection to a new session. Synchronized, so the socket accepted is the one dialled.
   */
  synchronized Socket open(RelayConnection link) throws IOException {
    Socket near = link.own(TestkitResources.connect(listener.getLocalPort()));
    Socket far = link.own(listener.accept());
    far.setTcpNoDelay(true);
    link.spawn(
        () -> {
          // Only this end is closed, so the connection still delivers the bytes that it holds.
          try (far) {
            Socket secure = serving.getSocketFactory().createSocket(far, null, true);
            Http1Connection client =
                new Http1Connection(far, secure.getInputStream(), secure.getOutputStream());
            new RelaySession(link, client, rules, dialling, clusterPort).serve();
          }
        });
    return near;
  }

  @Override
  public void close() {
    TestkitResources.close(listener);
  }
}
