package dev.lull.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BacklogThrottleTest {
  private long now = Long.MAX_VALUE - 500; // The clock wraps during the tests.
  private final BacklogThrottle way =
      new BacklogThrottle(
          new Ticker() {
            @Override
            public long read() {
              return now;
            }
          });
  @AutoClose private final Scope loop = Scope.root(Duration.ofSeconds(10));
  private final AtomicInteger resumed = new AtomicInteger();
  private final Runnable east = resumed::incrementAndGet;
  private final Runnable west = resumed::incrementAndGet;

  @Test
  void everyBacklogWaitsUntilTheLastNewWorkHasEnded() {
    assertThat(way.pause(east)).isZero();

    Cancellable first = way.claim(loop);
    Cancellable second = way.claim(loop);
    assertThat(way.pause(east)).hasSeconds(1);
    elapse(300);
    assertThat(way.pause(west)).hasMillis(700);
    assertThat(way.pause(west)).hasMillis(700);
    first.cancel();
    first.cancel();
    assertThat(resumed).hasValue(0);

    second.cancel();
    assertThat(resumed).hasValue(2);
    assertThat(way.pause(east)).isZero();
  }

  @Test
  void newWorkThatHangsLetsTheBacklogRunThreeTimesAsLongAsItPauses() {
    Cancellable unusedForEver = way.claim(loop);
    elapse(way.pause(east).toMillis());
    assertThat(way.pause(east)).isZero();
    elapse(1200);
    assertThat(way.pause(east)).isZero();
    elapse(300);
    assertThat(way.pause(east)).hasMillis(500);
  }

  @Test
  void aLoopThatNeverAsksAgainIsPaidForOnlyOnce() {
    Cancellable unusedForEver = way.claim(loop);
    assertThat(way.pause(east)).hasSeconds(1);
    elapse(4000);
    assertThat(way.pause(west)).hasSeconds(1);
  }

  @Test
  void aClaimEndsWithItsLoopEvenIfItsTaskNeverStarted() {
    Cancellable unusedForEver = way.claim(loop);
    assertThat(way.pause(east)).isPositive();
    loop.cancel();
    assertThat(resumed).hasValue(1);
    assertThat(way.pause(east)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void theBacklogLosesAQuarterOfItsTimeAtMost(int seed) {
    Random random = new Random(seed);
    List<Cancellable> running = new ArrayList<>();
    int millis = 60_000;
    int lost = 0;
    for (int tick = 0; tick < millis; tick++, elapse(1)) {
      if (random.nextInt(100) == 0) {
        running.add(way.claim(loop));
      } else if (random.nextInt(80) == 0 && !running.isEmpty()) {
        running.remove(0).cancel();
      }
      lost += way.pause(east).isZero() ? 0 : 1;
    }
    assertThat(lost).isBetween(millis / 5, millis / 4 + 1000);
  }

  private void elapse(long millis) {
    now += Duration.ofMillis(millis).toNanos();
  }
}
