package dev.lull.maven;

import dev.lull.Manager;
import dev.lull.internal.runtime.ManagerBuilder;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a builder was told. */
record BuilderSettings(Manager.Builder builder) {
  List<Class<?>> controllers() {
    return ManagerBuilder.summaryOf(builder).controllers();
  }

  Optional<Key> lease() {
    return ManagerBuilder.summaryOf(builder).lease();
  }

  /** The longest that closing the manager takes. */
  Duration shutdown() {
    Timings timings = ManagerBuilder.summaryOf(builder).timings();
    return timings.of(Timing.SHUTDOWN_GRACE).plus(timings.of(Timing.SHUTDOWN_TIMEOUT));
  }
}
