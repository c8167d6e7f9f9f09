package dev.lull.testkit;

import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import javax.net.ssl.SSLContext;

/** The TLS server behind an HTTP relay's links, which gives each of them a {@link Session}. */
final class Interceptor implements Closeable {
  final Rules rules = new Rules();

  private final ServerSocket listener = Own.listen(0);
  private final SSLContext serving;
  private final SSLContext dialling;
  private final int clusterPort;

  Interceptor(TestCluster cluster) {
    serving = cluster.authority().server(Own.HOST, "localhost").sslContext();
    dialling = cluster.authority().sslContext();
    clusterPort = cluster.url().getPort();
  }

  /** Connects a link to a new session. One at a time, so that the two ends belong together. */
  synchronized Socket open(Link link) throws IOException {
    Socket near = link.own(Own.connect(listener.getLocalPort()));
    Socket far = link.own(listener.accept());
    far.setTcpNoDelay(true);
    link.spawn(
        () -> {
          // Closing this end alone lets the link deliver what it still holds.
          try (far) {
            Socket secure = serving.getSocketFactory().createSocket(far, null, true);
            Wire client = new Wire(far, secure.getInputStream(), secure.getOutputStream());
            new Session(link, client, rules, dialling, clusterPort).serve();
          }
        });
    return near;
  }

  @Override
  public void close() {
    Own.close(listener);
  }
}
