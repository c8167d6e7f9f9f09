package dev.lull.backend.fabric8;

import dev.lull.access.ClusterAccess;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.kubeconfig.Endpoints;
import dev.lull.internal.wire.WireTransport;
import dev.lull.internal.write.ComparingWriter;
import dev.lull.internal.write.LiveObjects;
import dev.lull.spi.Backend;
import dev.lull.spi.Connection;
import dev.lull.spi.ConnectionSettings;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** Lull over fabric8's client. */
public final class Fabric8Backend implements Backend {
  /** For {@code ServiceLoader}. */
  public Fabric8Backend() {}

  @Override
  public String name() {
    return "fabric8";
  }

  @Override
  public boolean accepts(Object client) {
    return client instanceof KubernetesClient;
  }

  @Override
  public Transport open(ClusterAccess access, Timings timings) {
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

  @Override
  public Connection connect(Transport transport, ConnectionSettings settings) {
    ApiCalls calls = new ApiCalls(transport, settings);
    Fabric8Discovery discovery = new Fabric8Discovery(calls);
    Fabric8Informers informers = new Fabric8Informers(calls, discovery);
    LiveObjects objects = new LiveObjects(calls, discovery, informers);
    return new Connection(
        informers,
        new Fabric8WorkQueues(settings),
        new Fabric8StatusPatcher(objects),
        discovery,
        new ComparingWriter(objects));
  }
}
