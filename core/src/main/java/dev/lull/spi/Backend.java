package dev.lull.spi;

import dev.lull.access.ClusterAccess;

/**
 * Lull over one client. It is found by {@code ServiceLoader}, or given to the manager's builder.
 *
 * <p>For each cluster Lull calls {@link #open}, and then the four methods below it in the order in
 * which they stand. None of them may wait for the cluster. A service gets the earlier ones from the
 * {@link Connection}, because the application may have replaced them.
 */
public interface Backend {
  /** The name by which users pick it. */
  String name();

  /** Whether {@link #open} can use this client, which the application already has. */
  default boolean accepts(Object client) {
    return false;
  }

  /**
   * Prepares HTTP to a cluster, without sending a request. Lull closes the transport.
   *
   * @throws IllegalArgumentException if the access is unusable, naming the cause
   */
  Transport open(ClusterAccess access, Timings timings);

  /** Makes the cluster's discovery. */
  Discovery discovery(Connection connection);

  /** Makes the cluster's informers. */
  Informers informers(Connection connection);

  /** Makes the factory of the cluster's work queues. */
  WorkQueues workQueues(Connection connection);

  /** Makes the cluster's status patcher. */
  StatusPatcher statusPatcher(Connection connection);
}
