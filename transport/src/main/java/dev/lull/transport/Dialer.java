package dev.lull.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import dev.lull.access.ClusterAccess;
import dev.lull.internal.kubeconfig.ClientCertificate;
import dev.lull.internal.kubeconfig.Endpoint;
import dev.lull.internal.kubeconfig.Endpoints;
import dev.lull.internal.kubeconfig.Tls;
import dev.lull.spi.Timings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.SocketFactory;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;

/**
 * How to connect to one server: its URL, TLS and proxy, under one client certificate.
 *
 * <p>A client on blocking sockets takes {@link #sockets}, this as its TLS socket factory, and
 * {@link #verifier}. A client on {@code SSLEngine} takes {@link #sslContext} or the two managers,
 * and must check the server's certificate against {@link #tlsServerName} itself.
 */
public final class Dialer extends SSLSocketFactory {
  private final Endpoint endpoint;
  private final Sockets sockets;
  private final Optional<X509KeyManager> keyManager;
  private final Supplier<SSLContext> tls;

  Dialer(Endpoint endpoint, Optional<ClientCertificate> certificate) {
    this.endpoint = endpoint;
    this.keyManager = certificate.map(X509KeyManager.class::cast);
    this.tls = Suppliers.memoize(() -> Tls.context(endpoint.trust(), certificate));
    this.sockets =
        endpoint.proxy().tls()
            ? new Sockets(tls.get().getSocketFactory(), Dialer::prepareForProxy)
            : new Sockets(SocketFactory.getDefault());
  }

  /**
   * Reads and checks a kubeconfig or the Pod's ServiceAccount. It runs no program and opens no
   * connection.
   *
   * @throws IllegalArgumentException with one line that names the fault and quotes no secret
   */
  public static Dialer of(ClusterAccess access, Timings timings) {
    return new Dialer(Endpoints.resolve(access, timings), Optional.empty());
  }

  private static void prepareForProxy(Socket socket) throws IOException {
    SSLSocket toProxy = (SSLSocket) socket;
    SSLParameters parameters = toProxy.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    toProxy.setSSLParameters(parameters);
    // Otherwise closing a TLS socket waits for any write that is stuck.
    toProxy.setSoLinger(true, 0);
  }

  Endpoint endpoint() {
    return endpoint;
  }

  /** The server's URL, without a trailing slash. Any path in it prefixes every request. */
  public URI server() {
    return endpoint.server();
  }

  /** The proxy, or {@link Proxy#NO_PROXY}. Its address is unresolved. */
  public Proxy proxy() {
    return endpoint.proxy().proxy();
  }

  /**
   * Whether the proxy is an {@code https://} one. {@link #sockets} then speak TLS to it. A client
   * that cannot use them must do so itself or refuse such a proxy, or its login would be sent in
   * the clear.
   */
  public boolean proxyUsesTls() {
    return endpoint.proxy().tls();
  }

  /** The {@code Proxy-Authorization} header for the proxy's CONNECT request. */
  public Optional<String> proxyAuthorization() {
    return endpoint.proxy().authorization();
  }

  /** The name to expect in the server's certificate: {@code tls-server-name}, or the URL's host. */
  public String tlsServerName() {
    return endpoint.tlsServerName();
  }

  /** Decides which servers to trust. */
  public X509TrustManager trustManager() {
    return endpoint.trust();
  }

  /** Presents the client certificate, if there is one. */
  public Optional<X509KeyManager> keyManager() {
    return keyManager;
  }

  /** TLS with those two managers. */
  public SSLContext sslContext() {
    return tls.get();
  }

  /** The factory of sockets to the server or its proxy. An adapter that uses it must close it. */
  public Sockets sockets() {
    return sockets;
  }

  /**
   * Replaces the client's check of the URL's host. The handshake has already checked the
   * certificate against {@link #tlsServerName}, which may differ.
   */
  public HostnameVerifier verifier() {
    return (host, session) -> tlsServerName().equals(session.getPeerHost());
  }

  /** Changes and returns the parameters, so that the handshake sends and checks the name. */
  private SSLParameters checkingServerName(SSLParameters parameters) {
    String name = tlsServerName();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    if (!InetAddresses.isInetAddress(name)) {
      // The JDK would leave out a name that has no dot, such as "kubernetes".
      parameters.setServerNames(
          List.of(new SNIHostName(CharMatcher.is('.').trimTrailingFrom(name).getBytes(UTF_8))));
    }
    return parameters;
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    plain.setTcpNoDelay(true);
    SSLSocketFactory factory = sslContext().getSocketFactory();
    SSLSocket socket =
        (SSLSocket) factory.createSocket(sockets.adopt(plain), tlsServerName(), port, autoClose);
    socket.setSSLParameters(checkingServerName(socket.getSSLParameters()));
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
    return sslContext().getSocketFactory().getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return sslContext().getSocketFactory().getSupportedCipherSuites();
  }
}
