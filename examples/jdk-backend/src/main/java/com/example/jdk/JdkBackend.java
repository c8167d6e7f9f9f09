package com.example.jdk;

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

/** Lull over the JDK's {@code HttpClient}. It has no model classes, so it needs no codec. */
public final class JdkBackend implements Backend {
  /** For {@code ServiceLoader}. */
  public JdkBackend() {}

  @Override
  public String name() {
    return "jdk";
  }

  @Override
  public Transport open(ClusterAccess access, Timings timings) {
    Dialer dialer = Dialer.of(access, timings);
    JdkAdapter.checkSupported(dialer);
    return PooledTransport.to(dialer, JdkAdapter::new);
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
