package dev.lull.controllers.fleet.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterators;
import dev.lull.Cache;
import dev.lull.model.Freshness;
import dev.lull.model.RawObject;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WatchTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Freshness SYNCING = new Freshness(Freshness.State.SYNCING, "listing");
  private static final Freshness CURRENT = new Freshness(Freshness.State.CURRENT, "");

  private Instant now = Instant.EPOCH;

  @Test
  void oneThatCatchesUpWhileItIsAskedIsStillAwaited() {
    Watch watch = watchOf(Iterators.concat(List.of(SYNCING).iterator(), Iterators.cycle(CURRENT)));

    assertThat(watch.lag(PATIENCE).flatMap(Watch.Lag::awaitedUntil)).contains(now.plus(PATIENCE));
    assertThat(watch.lag(PATIENCE)).isEmpty();
  }

  @Test
  void oneThatStaysBehindRunsOutOfTime() {
    Watch watch = watchOf(Iterators.cycle(SYNCING));
    assertThat(watch.awaitedUntil(PATIENCE)).isPresent();

    now = now.plus(PATIENCE);

    assertThat(watch.lag(PATIENCE))
        .contains(new Watch.Lag("no list has been answered", Optional.empty()));
  }

  @SuppressWarnings("unchecked")
  private Watch watchOf(Iterator<Freshness> answers) {
    Object cache =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Cache.class},
            (proxy, method, arguments) -> answers.next());
    return new Watch((Cache<RawObject>) cache, () -> now);
  }
}
