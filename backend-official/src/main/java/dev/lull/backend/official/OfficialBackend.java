package dev.lull.backend.official;

import dev.lull.access.ClusterAccess;
import dev.lull.spi.Backend;
import dev.lull.spi.Connection;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.StatusPatcher;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.spi.WorkQueues;
import dev.lull.spi.support.BuildingBlocks;
import dev.lull.transport.Dialer;
import dev.lull.transport.PooledTransport;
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
      return PooledTransport.over(
          client.getBasePath(),
          Optional.empty(),
          () -> ApiClientAdapter.ofExistingClient(client, timings));
    }
    return PooledTransport.to(
        Dialer.of(access, timings), dialer -> ApiClientAdapter.ofNewClient(dialer, timings));
  }

  @Override
  public Discovery discovery(Connection connection) {
    return BuildingBlocks.cachedDiscovery(connection);
  }

  @Override
  public Informers informers(Connection connection) {
    return BuildingBlocks.sharedInformers(connection);
  }

  @Override
  public WorkQueues workQueues(Connection connection) {
    return BuildingBlocks.priorityQueues(connection);
  }

  @Override
  public StatusPatcher statusPatcher(Connection connection) {
    return BuildingBlocks.mergingStatusPatcher(connection);
  }
}
