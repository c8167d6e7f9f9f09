package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.access.ClusterAccess;
import dev.lull.internal.connection.Replacements;
import dev.lull.internal.http.ConnectionSettings;
import dev.lull.internal.thread.Scope;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.spi.Backend;
import dev.lull.spi.Timings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Manager.Builder} collected, but for the controllers.
 *
 * @param namespaces those at the start
 * @param lease null for no leader election; the group's name if it is sharded
 * @param fieldManager empty for each controller's name
 */
record ManagerSettings(
    Backend backend,
    Replacements replacements,
    ClusterAccess access,
    Namespaces namespaces,
    @Nullable Key lease,
    boolean sharded,
    String identity,
    String fieldManager,
    MeterRegistry meters,
    InstantSource clock,
    int workers,
    double requestsPerSecond,
    Timings timings) {

  ManagerSettings {
    if (lease != null) {
      Duration retry = timings.of(Timing.LEASE_RETRY);
      Duration deadline = timings.of(Timing.LEASE_RENEW_DEADLINE);
      checkArgument(
          retry.compareTo(deadline) < 0
              && deadline.compareTo(timings.of(Timing.LEASE_DURATION)) < 0,
          "LEASE_RETRY must be shorter than LEASE_RENEW_DEADLINE, and that than LEASE_DURATION");
    }
  }

  ConnectionSettings forCluster(String name, Scope scope, Runnable writeGate) {
    return new ConnectionSettings(
        name, scope, timings, clock, meters, requestsPerSecond, writeGate);
  }
}
