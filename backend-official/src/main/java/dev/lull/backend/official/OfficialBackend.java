package dev.lull.backend.official;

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
import io.kubernetes.client.openapi.ApiClient;
import java.util.Optional;

/** Lull over client-java. */
public final class OfficialBackend implements Backend {
  /** For {@code ServiceLoader}. */
  public OfficialBackend() {}

  @Override
  public String name() {
    return "official";
  }

  @Override
  public boolean accepts(Object client) {
    return client instanceof ApiClient;
  }

  @Override
  public Transport open(ClusterAccess access, Timings timings) {
    if (access instanceof ClusterAccess.ExistingClient existing
        && existing.client() instanceof ApiClient client) {
      return WireTransport.over(
          client.getBasePath(), Optional.empty(), () -> ApiClientWire.borrowing(client, timings));
    }
    return WireTransport.to(
        Endpoints.resolve(access, timings), dialer -> ApiClientWire.dialing(dialer, timings));
  }

  @Override
  public Connection connect(Transport transport, ConnectionSettings settings) {
    ApiCalls calls = new ApiCalls(transport, settings);
    OfficialDiscovery discovery = new OfficialDiscovery(calls);
    OfficialInformers informers = new OfficialInformers(calls, discovery);
    LiveObjects objects = new LiveObjects(calls, discovery, informers);
    return new Connection(
        informers,
        new OfficialWorkQueues(settings),
        new OfficialStatusPatcher(objects),
        discovery,
        new ComparingWriter(objects));
  }
}
