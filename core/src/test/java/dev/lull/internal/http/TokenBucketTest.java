package dev.lull.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TokenBucketTest {
  private long now;
  private final TokenBucket bucket =
      new TokenBucket(
          10,
          2,
          new Ticker() {
            @Override
            public long read() {
              return now;
            }
          });

  @Test
  void allowsABurstAndThenTheRateHoweverLongItRested() {
    now += Duration.ofHours(1).toNanos();
    assertThat(LongStream.generate(bucket::reserve).limit(4).map(TimeUnit.NANOSECONDS::toMillis))
        .containsExactly(0L, 0L, 100L, 200L);
  }

  @Test
  void aRefusedTryCostsNothing() {
    assertThat(Stream.generate(bucket::tryTake).limit(4)).containsExactly(true, true, false, false);
    now += Duration.ofMillis(100).toNanos();
    assertThat(Stream.generate(bucket::tryTake).limit(2)).containsExactly(true, false);
  }
}
