package dev.lull.testkit.contract;

/**
 * Something that an HTTP client cannot do. For each limit that a backend declares, {@link
 * TransportContract} checks the stated behaviour in place of the feature.
 */
public enum ClientLimit {
  /** Each open call takes a connection, and the transport does not claim to detect silence. */
  NO_HTTP_2,
  /** Opening refuses a {@code tls-server-name} that differs from the URL's host. */
  NO_TLS_SERVER_NAME,
  /** Opening refuses a SOCKS proxy. */
  NO_SOCKS_PROXY,
  /** Opening refuses an {@code https://} proxy. */
  NO_HTTPS_PROXY,
  /** Opening refuses a proxy with a login. */
  NO_PROXY_LOGIN
}
