package dev.lull.spi;

import dev.lull.access.ClusterAccess;

/** Lull over one Kubernetes client. Found by {@code ServiceLoader}. */
public interface Backend {
  /** The name by which users pick it. */
  String name();

  /** Whether this is an instance of this backend's client. */
  boolean accepts(Object client);

  /**
   * Prepares HTTP to a cluster, without sending a request.
   *
   * @throws IllegalArgumentException if the access is unusable, naming the cause
   */
  Transport open(ClusterAccess access, Timings timings);

  /** Builds the services of one cluster on a transport from {@link #open}. */
  Connection connect(Transport transport, ConnectionSettings settings);
}
