package dev.lull.internal.kubeconfig;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The proxy on the way to a server, or {@link Proxy#NO_PROXY}.
 *
 * @param tls whether the proxy itself is spoken to over TLS
 * @param authorization the value of the {@code Proxy-Authorization} header
 */
public record ProxyRoute(Proxy proxy, boolean tls, Optional<String> authorization) {
  private static final ProxyRoute DIRECT = new ProxyRoute(Proxy.NO_PROXY, false, Optional.empty());

  /** The cluster's {@code proxy-url}, or else what the usual variables say, as for kubectl. */
  static ProxyRoute choose(Section cluster, URI server, Map<String, String> environment) {
    return cluster.has("proxy-url")
        ? parse(cluster, "proxy-url", cluster.required("proxy-url"))
        : fromEnvironment(cluster, server, environment);
  }

  /** By {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. Errors name the section. */
  static ProxyRoute fromEnvironment(Section section, URI server, Map<String, String> environment) {
    String name = server.getScheme().toUpperCase(Locale.ROOT) + "_PROXY";
    String url = variable(environment, name);
    String host = HostAndPort.fromString(server.getHost()).getHost().toLowerCase(Locale.ROOT);
    int port = server.getPort() > 0 ? server.getPort() : name.equals("HTTP_PROXY") ? 80 : 443;
    if (url.isEmpty()
        || isLoopback(host)
        || Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(variable(environment, "NO_PROXY").toLowerCase(Locale.ROOT))
            .anyMatch(rule -> exempts(rule, host, port))) {
      return DIRECT;
    }
    return parse(section, name, url.contains("://") ? url : "http://" + url);
  }

  /** Whether what is sent to a URL is encrypted, or stays on this machine. */
  static boolean keepsSecrets(URI url) {
    return "https".equals(url.getScheme())
        || isLoopback(HostAndPort.fromString(url.getHost()).getHost());
  }

  private static boolean isLoopback(String host) {
    return host.equalsIgnoreCase("localhost")
        || (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress());
  }

  private static String variable(Map<String, String> environment, String name) {
    return environment.getOrDefault(
        name, environment.getOrDefault(name.toLowerCase(Locale.ROOT), ""));
  }

  private static boolean exempts(String rule, String host, int port) {
    if (rule.contains("/")) {
      return inNetwork(rule, host);
    }
    String name =
        CharMatcher.anyOf("[]")
            .removeFrom(rule.replaceFirst(":" + port + "$", "").replace("*.", "."));
    return name.equals("*")
        || host.equals(name)
        || host.endsWith(name.startsWith(".") ? name : "." + name);
  }

  private static boolean inNetwork(String cidr, String host) {
    String base = cidr.substring(0, cidr.indexOf('/'));
    Integer prefix = Ints.tryParse(cidr.substring(cidr.indexOf('/') + 1));
    if (prefix == null
        || !InetAddresses.isInetAddress(base)
        || !InetAddresses.isInetAddress(host)) {
      return false;
    }
    byte[] network = InetAddresses.forString(base).getAddress();
    byte[] address = InetAddresses.forString(host).getAddress();
    return network.length == address.length
        && new BigInteger(1, network).xor(new BigInteger(1, address)).bitLength()
            <= network.length * Byte.SIZE - prefix;
  }

  private static ProxyRoute parse(Section cluster, String field, String text) {
    URI url;
    try {
      url = new URI(text.strip());
    } catch (URISyntaxException e) {
      throw cluster.invalid(field, "is not a URL");
    }
    boolean socks = "socks5".equalsIgnoreCase(url.getScheme());
    boolean tls = "https".equalsIgnoreCase(url.getScheme());
    cluster.check(
        socks || tls || "http".equalsIgnoreCase(url.getScheme()),
        field,
        "must start with http://, https:// or socks5://");
    cluster.check(
        url.getHost() != null && url.getPort() <= 0xFFFF, field, "has no valid host and port");
    cluster.check(
        !socks || url.getUserInfo() == null, field, "cannot have a user name with socks5://");
    int port = url.getPort() > 0 ? url.getPort() : socks ? 1080 : tls ? 443 : 80;
    String host = HostAndPort.fromString(url.getHost()).getHost();
    return new ProxyRoute(
        new Proxy(
            socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
            InetSocketAddress.createUnresolved(host, port)),
        tls,
        Optional.ofNullable(url.getUserInfo())
            .map(user -> Users.basic(user.contains(":") ? user : user + ":")));
  }

  @Override
  public String toString() {
    return proxy.toString();
  }
}
