package dev.lull.server;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Serves probes and metrics to anyone, and every other route only to loopback. */
final class AccessPolicy {
  private static final Set<String> OPEN_TO_ALL = Set.of("/healthz", "/readyz", "/metrics");

  private AccessPolicy() {}

  /** A 403 or 405, unless the request is allowed. */
  static Optional<Response> refusal(InetAddress peer, String method, Request request) {
    if (!OPEN_TO_ALL.contains(request.path())) {
      if (!peer.isLoopbackAddress()) {
        return Optional.of(
            Response.text(403, "Only /healthz, /readyz and /metrics are served off loopback"));
      }
      // Against DNS rebinding: a web page that resolves its name to loopback still sends that name.
      if (!namesLoopback(request.header("Host"))) {
        return Optional.of(Response.text(403, "The Host header must be localhost or 127.0.0.1"));
      }
    }
    return method.equals("GET") || method.equals("HEAD")
        ? Optional.empty()
        : Optional.of(new Response(405, Map.of("Allow", "GET, HEAD"), ""));
  }

  private static boolean namesLoopback(String header) {
    String host = header.replaceFirst(":\\d+$", "");
    return Ascii.equalsIgnoreCase(host, "localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }
}
