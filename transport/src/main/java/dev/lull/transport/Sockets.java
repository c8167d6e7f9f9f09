package dev.lull.transport;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.HashSet;
import java.util.Set;
import javax.net.SocketFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes sockets and remembers them. HTTP clients close only their idle connections; this closes
 * all, and beneath TLS, where closing cannot block.
 */
public final class Sockets extends SocketFactory implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Sockets.class);

  private final SocketFactory maker;
  private final Setup setup;
  private final Set<Socket> open = new HashSet<>();
  private boolean closed;

  /** Has {@code maker} make the sockets. */
  public Sockets(SocketFactory maker) {
    this(maker, socket -> {});
  }

  Sockets(SocketFactory maker, Setup setup) {
    this.maker = maker;
    this.setup = setup;
  }

  /** Sets a new socket's options. */
  interface Setup {
    void apply(Socket socket) throws IOException;
  }

  private Socket setUp(Socket socket) throws IOException {
    setup.apply(adopt(socket));
    return socket;
  }

  synchronized Socket adopt(Socket socket) throws IOException {
    if (closed) {
      socket.close();
      throw new SocketException("The transport is closed");
    }
    open.removeIf(Socket::isClosed);
    open.add(socket);
    return socket;
  }

  @Override
  public Socket createSocket() throws IOException {
    return setUp(maker.createSocket());
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return setUp(maker.createSocket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return setUp(maker.createSocket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort)
      throws IOException {
    return setUp(maker.createSocket(host, port, from, fromPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws IOException {
    return setUp(maker.createSocket(host, port, from, fromPort));
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (Socket socket : open) {
      try {
        socket.close();
      } catch (IOException e) {
        log.debug("Closing a socket failed", e);
      }
    }
    open.clear();
  }
}
