package dev.lull.backend.fabric8;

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
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** Lull over fabric8's client. */
public final class Fabric8Backend implements Backend {
  private final HttpImplementation implementation;

  /** For {@code ServiceLoader}. */
  public Fabric8Backend() {
    this(HttpImplementation.firstWith(HttpImplementation::isPresent));
  }

  Fabric8Backend(HttpImplementation implementation) {
    this.implementation = implementation;
  }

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
      return PooledTransport.over(
          client.getMasterUrl().toString(),
          Optional.ofNullable(client.getNamespace()),
          () -> new ExistingClientAdapter(client));
    }
    return PooledTransport.to(
        Dialer.of(access, timings), dialer -> implementation.newAdapter(dialer, timings));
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
