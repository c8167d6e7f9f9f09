package dev.lull.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private long nanos = Long.MAX_VALUE - 1000; // A monotonic clock may wrap.

  private final RateLimiter limiter =
      new RateLimiter(
          new Limits.Rate(2, MINUTE),
          new Ticker() {
            @Override
            public long read() {
              return nanos;
            }
          });

  @Test
  void noPeriodHoldsMoreStartsThanTheRate() {
    limiter.started("a");
    nanos += Duration.ofSeconds(50).toNanos();
    assertThat(limiter.delay("a")).isZero();
    limiter.started("a");
    assertThat(limiter.delay("a")).hasSeconds(10);
    assertThat(limiter.delay("b")).isZero();

    nanos += Duration.ofSeconds(10).toNanos();
    limiter.started("a");
    assertThat(limiter.delay("a")).hasSeconds(50);
  }

  @Test
  void keysAreForgottenAfterThePeriod() {
    List.of("a", "b", "c").forEach(limiter::started);
    nanos += MINUTE.toNanos();
    limiter.started("a");
    assertThat(limiter.rememberedKeys()).isEqualTo(1);
  }

  @Test
  void backOffDoublesUpToItsLongest() {
    Limits.BackOff backOff = new Limits.BackOff(Duration.ofSeconds(10), MINUTE);
    assertThat(Stream.of(1, 2, 3, 4, 5000).map(retry -> backOff.before(retry).toSeconds()))
        .containsExactly(10L, 20L, 40L, 60L, 60L);
  }
}
