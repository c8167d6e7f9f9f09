package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** HTTP on loopback by hand, since the JDK's clients will not send a faulty request. */
final class Http {
  static final InetAddress LOOPBACK = InetAddresses.forString("127.0.0.1");
  static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

  private Http() {}

  /** The whole response: status line, headers and body. */
  static String get(int port, String target) {
    return send(port, "GET " + target, "localhost");
  }

  static String send(int port, String methodAndTarget, String host) {
    return exchange(
        SocketFactory.getDefault(),
        port,
        methodAndTarget + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n");
  }

  static String exchange(SocketFactory sockets, int port, String request) {
    try (Socket socket = sockets.createSocket(LOOPBACK, port)) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** TLS that trusts this certificate alone. */
  static SocketFactory trusting(X509Certificate authority)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry("ca", authority);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context.getSocketFactory();
  }
}
