package dev.lull.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.access.ClusterAccess;
import dev.lull.model.Json;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;

/**
 * A kubeconfig with one context, whose certificate authority and token are inline.
 *
 * @param name of the context, the cluster and the user
 * @param server the API server, or a relay in front of it
 * @param authorityPem the certificate that the server's must be signed by
 * @param token a bearer token
 */
public record Kubeconfig(String name, URI server, String authorityPem, String token) {
  /** The YAML. */
  public String text() {
    return """
        apiVersion: v1
        kind: Config
        current-context: %1$s
        contexts:
        - name: %1$s
          context:
            cluster: %1$s
            user: %1$s
        clusters:
        - name: %1$s
          cluster:
            server: %2$s
            certificate-authority-data: %3$s
        users:
        - name: %1$s
          user:
            token: %4$s
        """
        .formatted(
            Json.MAPPER.writeValueAsString(name),
            server,
            Base64.getEncoder().encodeToString(authorityPem.getBytes(UTF_8)),
            Json.MAPPER.writeValueAsString(token));
  }

  /** Writes the YAML to a new file, which lasts until the JVM ends. */
  public Path file() {
    return TempFolder.write(TempFolder.folder("kubeconfig").resolve("kubeconfig.yaml"), text());
  }

  /** This kubeconfig, as a manager or a backend takes it. */
  public ClusterAccess access() {
    return new ClusterAccess.KubeconfigText(text());
  }

  /** The same credentials for another address, such as a relay's. */
  public Kubeconfig withServer(URI otherServer) {
    return new Kubeconfig(name, otherServer, authorityPem, token);
  }

  /** The same server with another token. */
  public Kubeconfig withToken(String otherToken) {
    return new Kubeconfig(name, server, authorityPem, otherToken);
  }

  @Override
  public String toString() {
    return "kubeconfig of " + name + " at " + server;
  }
}
