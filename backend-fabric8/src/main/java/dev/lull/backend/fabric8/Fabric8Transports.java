package dev.lull.backend.fabric8;

import dev.lull.access.ClusterAccess;
import dev.lull.internal.kubeconfig.Endpoints;
import dev.lull.internal.wire.WireTransport;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** Opens transports over fabric8's {@code HttpClient}. */
final class Fabric8Transports {
  private Fabric8Transports() {}

  /** A transport over the application's client if there is one, else over a new one. */
  static Transport open(ClusterAccess access, Timings timings) {
    if (access instanceof ClusterAccess.ExistingClient existing
        && existing.client() instanceof KubernetesClient client) {
      return WireTransport.over(
          client.getMasterUrl().toString(),
          Optional.ofNullable(client.getNamespace()),
          () -> new BorrowedWire(client));
    }
    return WireTransport.to(
        Endpoints.resolve(access, timings), dialer -> new OwnedWire(dialer, timings));
  }
}
