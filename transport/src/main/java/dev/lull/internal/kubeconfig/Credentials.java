package dev.lull.internal.kubeconfig;

import java.util.Optional;

/**
 * What one request presents to the server.
 *
 * @param authorization the value of the {@code Authorization} header
 */
public record Credentials(Optional<String> authorization, Optional<ClientCertificate> certificate) {
  /** Leaves out the token. */
  @Override
  public String toString() {
    return "credentials";
  }
}
