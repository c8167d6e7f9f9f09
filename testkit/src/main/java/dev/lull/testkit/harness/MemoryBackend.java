package dev.lull.testkit.harness;

import dev.lull.access.ClusterAccess;
import dev.lull.spi.Backend;
import dev.lull.spi.Connection;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.StatusPatcher;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.spi.WorkQueue;
import dev.lull.spi.WorkQueues;
import dev.lull.spi.support.BuildingBlocks;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Connects a manager to one harness's objects, and to nothing else. */
final class MemoryBackend implements Backend {
  private final MemoryDiscovery discovery;
  private final MemoryStore store;
  private final MemoryTransport transport;
  private final AtomicBoolean opened = new AtomicBoolean();

  MemoryBackend(MemoryDiscovery discovery, MemoryStore store, MemoryTransport transport) {
    this.discovery = discovery;
    this.store = store;
    this.transport = transport;
  }

  @Override
  public String name() {
    return "harness";
  }

  /** Accepts every client, so that none is handed to a backend that would really connect. */
  @Override
  public boolean accepts(Object client) {
    return true;
  }

  @Override
  public Transport open(ClusterAccess access, Timings timings) {
    if (opened.getAndSet(true)) {
      throw new UnsupportedOperationException(
          "The harness has no other clusters; use a TestCluster");
    }
    return transport;
  }

  @Override
  public Discovery discovery(Connection connection) {
    return discovery;
  }

  @Override
  public Informers informers(Connection connection) {
    return new MemoryInformers(discovery, store);
  }

  @Override
  public WorkQueues workQueues(Connection connection) {
    return NeverDue::new;
  }

  @Override
  public StatusPatcher statusPatcher(Connection connection) {
    return BuildingBlocks.mergingStatusPatcher(connection);
  }

  /** Drops every key, since only the test decides when to reconcile. */
  private static final class NeverDue<K> implements WorkQueue<K> {
    @Override
    public void add(K key, Priority priority, Duration delay) {}

    @Override
    public void retry(K key, Priority priority, Duration atLeast) {}

    @Override
    public void forget(K key) {}

    @Override
    public Optional<Work<K>> poll() {
      return Optional.empty();
    }

    @Override
    public void done(K key) {}

    @Override
    public int depth() {
      return 0;
    }

    @Override
    public boolean onlyLowIsDue() {
      return false;
    }

    @Override
    public Optional<Duration> nextDue() {
      return Optional.empty();
    }
  }
}
