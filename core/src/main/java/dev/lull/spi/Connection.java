package dev.lull.spi;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;

/**
 * One open cluster, as Lull gives it to the services of that cluster. Requests and tasks that start
 * here end when the cluster closes.
 *
 * <p>Only Lull implements this interface, and may add methods to it.
 */
public interface Connection {
  /** The cluster's name in keys and metrics; empty for the manager's own. */
  String cluster();

  /** The manager's waits and time limits. */
  Timings timings();

  /** Where the manager publishes metrics. */
  MeterRegistry meters();

  /**
   * The discovery in use.
   *
   * @throws IllegalStateException while discovery itself is being made
   */
  Discovery discovery();

  /**
   * The informers in use.
   *
   * @throws IllegalStateException while discovery or the informers themselves are being made
   */
  Informers informers();

  /**
   * Sends a request over the backend's transport, under the cluster's rate limit. Any method but
   * GET is a write, and is refused unless this replica leads.
   *
   * @param request its body is JSON, or empty
   * @param timeout for the whole exchange, with the reading of the body
   * @return the reply, whatever its status, which the caller closes; its body is decompressed
   * @throws dev.lull.model.ApiException if it was not sent or got no answer; reads of the body
   *     throw it too
   */
  Transport.Response send(Transport.Request request, Duration timeout);

  /** Runs a task on a thread of its own, which closing interrupts and waits for. */
  void run(String name, Runnable task);
}
