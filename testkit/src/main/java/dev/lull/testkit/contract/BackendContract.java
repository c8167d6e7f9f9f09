package dev.lull.testkit.contract;

import org.junit.jupiter.api.Nested;

/**
 * What Lull promises on every backend, tested against a real API server. A backend's module extends
 * this with an empty test class, and has that backend alone on its classpath.
 */
public abstract class BackendContract {
  /** For the backend's test class. */
  protected BackendContract() {}

  @Nested
  class Controllers extends ControllerContract {}

  @Nested
  class Children extends OwnershipContract {}

  @Nested
  class Caches extends CacheContract {}

  @Nested
  class WatchFaults extends WatchFaultContract {}

  @Nested
  class Writes extends WriteContract {}

  @Nested
  class Statuses extends StatusContract {}

  @Nested
  class Lifetimes extends LifetimeContract {}

  @Nested
  class Leaders extends LeaderContract {}
}
