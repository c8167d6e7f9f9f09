package dev.lull.agent.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;

/** HTTP by hand, since the JDK's clients will not send another Host header. */
public final class Http {
  private Http() {}

  /** The whole response: status line, headers and body. */
  public static String get(URI server, String target) {
    return get(server, target, server.getAuthority());
  }

  public static String get(URI server, String target, String host) {
    return send(server, "GET " + target, host);
  }

  public static String send(URI server, String methodAndTarget, String host) {
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      socket.setSoTimeout(60_000);
      String request =
          methodAndTarget + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
