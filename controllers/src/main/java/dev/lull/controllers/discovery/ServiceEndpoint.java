package dev.lull.controllers.discovery;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.lull.access.ClusterAccess;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * How an APIService's server is reached and verified. APIServices with equal endpoints share
 * fetches. The TLS settings are part of it, so that none is given an answer that it would not have
 * trusted.
 *
 * @param host empty while the Service does not exist
 * @param caBundle in base64; empty for the system's authorities
 */
record ServiceEndpoint(
    Key service, int port, Optional<String> host, String caBundle, boolean insecure) {
  static ServiceEndpoint of(ApiService.Spec spec, Optional<Service> backing) {
    ApiService.ServiceReference reference = requireNonNull(spec.service());
    Key service = Key.of(reference.namespace(), reference.name());
    return new ServiceEndpoint(
        service,
        reference.port() == 0 ? 443 : reference.port(),
        backing.map(found -> found.externalName().orElse(nameInCluster(service))),
        spec.caBundle(),
        spec.insecureSkipTLSVerify());
  }

  /**
   * A kubeconfig built from this endpoint alone, so the agent's credentials are never sent to it.
   */
  ClusterAccess.KubeconfigText access(DiscoverySettings settings) {
    checkArgument(host.isPresent(), "The Service %s does not exist", service);
    String name = service.toString();
    ObjectNode config = Json.object().put("current-context", name);
    entry(config, "context", name).put("cluster", name).put("user", name);
    ObjectNode cluster =
        entry(config, "cluster", name)
            .put("server", "https://" + host.get() + ":" + port)
            .put("tls-server-name", nameInCluster(service));
    if (!caBundle.isEmpty()) {
      cluster.put("certificate-authority-data", caBundle);
    } else if (insecure) {
      cluster.put("insecure-skip-tls-verify", true);
    }
    ObjectNode user = entry(config, "user", name);
    settings.clientCertificate().ifPresent(file -> user.put("client-certificate", file.toString()));
    settings.clientKey().ifPresent(file -> user.put("client-key", file.toString()));
    return new ClusterAccess.KubeconfigText(config.toString());
  }

  private static ObjectNode entry(ObjectNode config, String section, String name) {
    return config.putArray(section + "s").addObject().put("name", name).putObject(section);
  }

  private static String nameInCluster(Key service) {
    return service.name() + "." + service.namespace() + ".svc";
  }
}
