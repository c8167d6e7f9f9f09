package dev.lull.discovery;

/** One server's discovery documents. */
public interface DiscoverySource extends AutoCloseable {
  /** Cancels its requests and closes its connections. */
  @Override
  void close();
}
