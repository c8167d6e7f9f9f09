package dev.lull.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ServerSocketFactory;

/**
 * An HTTP and SOCKS5 proxy on loopback. It notes what it is asked for, and leads every tunnel to
 * one port on loopback.
 */
final class TunnelProxy implements AutoCloseable {
  private static final int SOCKS5 = 5;

  private final ServerSocket listener;
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final int targetPort;

  TunnelProxy(int targetPort) throws IOException {
    this(targetPort, ServerSocketFactory.getDefault());
  }

  TunnelProxy(int targetPort, ServerSocketFactory listeners) throws IOException {
    this.listener = listeners.createServerSocket(0, 0, InetAddress.getLoopbackAddress());
    this.targetPort = targetPort;
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            inBackground(() -> tunnel(client));
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** For HTTP the head of each CONNECT; for SOCKS each host name. */
  List<String> asked() {
    return List.copyOf(asked);
  }

  private long tunnel(Socket client) throws IOException {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
      DataInputStream in = new DataInputStream(client.getInputStream());
      int first = in.readUnsignedByte();
      if (first == SOCKS5) {
        in.skipNBytes(in.readUnsignedByte()); // Ways to log in.
        client.getOutputStream().write(new byte[] {SOCKS5, 0});
        in.skipNBytes(4); // Version, command, padding, and "a host name follows".
        asked.add(new String(in.readNBytes(in.readUnsignedByte()), UTF_8));
        in.skipNBytes(2); // The port.
        client.getOutputStream().write(new byte[] {SOCKS5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
      } else {
        StringBuilder head = new StringBuilder().append((char) first);
        while (head.indexOf("\r\n\r\n") < 0) {
          head.append((char) in.readUnsignedByte());
        }
        asked.add(head.toString());
        client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
      }
      inBackground(() -> server.getInputStream().transferTo(client.getOutputStream()));
      return in.transferTo(server.getOutputStream());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each task ends when its socket is closed.
  private void inBackground(Callable<?> task) {
    threads.submit(task);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
