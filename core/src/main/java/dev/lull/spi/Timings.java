package dev.lull.spi;

import dev.lull.model.Timing;
import java.time.Duration;
import java.util.Map;

/** The value in force for each {@link Timing}. */
public record Timings(Map<Timing, Duration> overrides) {
  /** Every timing at its default. */
  public static final Timings DEFAULT = new Timings(Map.of());

  /** Copies the map. */
  public Timings {
    overrides = Map.copyOf(overrides);
  }

  /** The override, or else the default. */
  public Duration of(Timing timing) {
    return overrides.getOrDefault(timing, timing.byDefault());
  }
}
