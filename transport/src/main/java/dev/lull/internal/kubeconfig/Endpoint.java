package dev.lull.internal.kubeconfig;

import com.google.common.collect.ImmutableListMultimap;
import java.net.URI;
import java.util.Optional;
import javax.net.ssl.X509TrustManager;

/**
 * All that a backend needs to reach one server.
 *
 * @param server without a trailing slash; any path in it prefixes every request
 * @param namespace the context's or the Pod's
 * @param tlsServerName the name to ask for, and to expect in the server's certificate
 * @param compression whether replies may be compressed
 * @param impersonation the {@code Impersonate-*} headers
 */
public record Endpoint(
    URI server,
    Optional<String> namespace,
    X509TrustManager trust,
    String tlsServerName,
    ProxyRoute proxy,
    boolean compression,
    ImmutableListMultimap<String, String> impersonation,
    CredentialProvider credentials) {}
