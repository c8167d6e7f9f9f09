package dev.lull.maven;

import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a builder was told. */
record BuilderSettings(Manager.Builder builder) {
  List<Class<?>> controllers() {
    return PrivateFields.read(builder, "controllers") instanceof List<?> added
        ? added.stream().<Class<?>>map(it -> ((Controller<?>) it).controllerClass()).toList()
        : List.of();
  }

  Optional<Key> lease() {
    return Optional.ofNullable((Key) PrivateFields.read(builder, "lease"));
  }

  /** The longest that closing the manager takes. */
  Duration shutdown() {
    return timing(Timing.SHUTDOWN_GRACE).plus(timing(Timing.SHUTDOWN_TIMEOUT));
  }

  private Duration timing(Timing timing) {
    return PrivateFields.read(builder, "timings") instanceof Map<?, ?> set
            && set.get(timing) instanceof Duration value
        ? value
        : timing.byDefault();
  }
}
