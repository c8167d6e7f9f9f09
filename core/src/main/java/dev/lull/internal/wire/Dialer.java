package dev.lull.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import dev.lull.internal.kubeconfig.ClientCertificate;
import dev.lull.internal.kubeconfig.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import javax.net.SocketFactory;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** Makes one wire's sockets, and lays the endpoint's TLS over them. */
public final class Dialer extends SSLSocketFactory {
  private final Endpoint endpoint;
  private final Sockets sockets = new Sockets(SocketFactory.getDefault());
  private final SSLSocketFactory tls;

  Dialer(Endpoint endpoint, Optional<ClientCertificate> certificate) {
    this.endpoint = endpoint;
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          certificate.stream().toArray(KeyManager[]::new),
          new TrustManager[] {endpoint.trust()},
          null);
      this.tls = context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM has no TLS", e);
    }
  }

  /** Where this dials. */
  public Endpoint endpoint() {
    return endpoint;
  }

  /** The plain sockets, which the wire must close. */
  public Sockets sockets() {
    return sockets;
  }

  /**
   * Replaces the client's check of the URL's host. The handshake has already checked the
   * certificate against the endpoint's TLS server name, which may differ.
   */
  public HostnameVerifier verifier() {
    return (host, session) -> endpoint.tlsServerName().equals(session.getPeerHost());
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    String name = endpoint.tlsServerName();
    plain.setTcpNoDelay(true);
    SSLSocket socket = (SSLSocket) tls.createSocket(sockets.adopt(plain), name, port, autoClose);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    if (!InetAddresses.isInetAddress(name)) {
      // The JDK would leave out a name that has no dot, such as "kubernetes".
      parameters.setServerNames(
          List.of(new SNIHostName(CharMatcher.is('.').trimTrailingFrom(name).getBytes(UTF_8))));
    }
    socket.setSSLParameters(parameters);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(sockets.createSocket(host, port), host, port, true);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket(host.getHostAddress(), port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort)
      throws IOException {
    return createSocket(sockets.createSocket(host, port, from, fromPort), host, port, true);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws IOException {
    return createSocket(host.getHostAddress(), port, from, fromPort);
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return tls.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return tls.getSupportedCipherSuites();
  }
}
