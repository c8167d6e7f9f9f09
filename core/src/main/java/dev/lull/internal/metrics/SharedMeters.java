package dev.lull.internal.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.internal.thread.Scope;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Registers meters, and removes them when a scope closes. Two owners can name the same series, as
 * two connections to one host do, so a series goes only with its last owner.
 */
public final class SharedMeters {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 60_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);
  private static final Map<MeterRegistry, Multiset<Meter.Id>> OWNERS = new WeakHashMap<>();

  private final MeterRegistry registry;
  private final Scope scope;
  private final Map<List<Object>, Meter> mine = new ConcurrentHashMap<>();

  /** Meters that last as long as the scope. */
  public SharedMeters(MeterRegistry registry, Scope scope) {
    this.registry = registry;
    this.scope = scope;
  }

  /** A counter, with tag names and values in turn. */
  @CanIgnoreReturnValue
  public Counter counter(String name, String... tags) {
    return (Counter) meter(name, tags, Counter.builder(name).tags(tags)::register);
  }

  /** A classic histogram of durations. */
  public Timer timer(String name, String... tags) {
    return (Timer)
        meter(name, tags, Timer.builder(name).tags(tags).serviceLevelObjectives(BUCKETS)::register);
  }

  /** A gauge that asks a quick function. */
  public void gauge(String name, Supplier<Number> value, String... tags) {
    meter(name, tags, Gauge.builder(name, value).tags(tags)::register);
  }

  private Meter meter(String name, String[] tags, Function<MeterRegistry, Meter> register) {
    return mine.computeIfAbsent(List.of(name, List.of(tags)), id -> own(register));
  }

  private Meter own(Function<MeterRegistry, Meter> register) {
    Meter meter;
    synchronized (OWNERS) {
      meter = register.apply(registry);
      OWNERS.computeIfAbsent(registry, r -> HashMultiset.create()).add(meter.getId());
    }
    scope.onCancel(() -> disown(meter));
    return meter;
  }

  private void disown(Meter meter) {
    synchronized (OWNERS) {
      if (requireNonNull(OWNERS.get(registry)).remove(meter.getId(), 1) == 1) {
        registry.remove(meter);
      }
    }
  }
}
