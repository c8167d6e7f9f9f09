package dev.lull.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Outcome;
import dev.lull.internal.leader.Slots;
import dev.lull.model.Key;
import dev.lull.spi.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReconcileHistoryTest {
  private final ReconcileHistory history = new ReconcileHistory();

  @Test
  void churnKeepsFewGoneKeysAndPushesOutNoLiveOne() {
    record("live", Outcome.done());
    record("revived", Outcome.gone());
    record("revived", Outcome.done());

    for (int i = 0; i < 6_000; i++) {
      record("churn-" + i, Outcome.done());
      record("churn-" + i, Outcome.gone());
    }

    assertThat(IntStream.range(0, 6_000).filter(i -> remembers("churn-" + i)))
        .hasSize(100)
        .startsWith(5_900);
    assertThat(List.of("live", "revived")).allMatch(this::remembers);
  }

  @Test
  void pastTheLimitTheKeyThatRanLongestAgoIsForgotten() {
    for (int i = 0; i < 5_000; i++) {
      record("key-" + i, Outcome.done());
    }
    record("key-0", Outcome.done());
    record("one-more", Outcome.done());

    assertThat(remembers("key-1")).isFalse();
    assertThat(List.of("key-0", "key-2", "one-more")).allMatch(this::remembers);
  }

  @Test
  void aShardRemembersItsShareButNeverLessThanAThousand() {
    history.shareOf(Slots.COUNT / 2);
    IntStream.range(0, 3_000).forEach(i -> record("key-" + i, Outcome.done()));
    assertThat(List.of(remembers("key-499"), remembers("key-500"))).containsExactly(false, true);

    history.shareOf(1);
    record("key-3000", Outcome.done());
    assertThat(List.of(remembers("key-2000"), remembers("key-2001"))).containsExactly(false, true);
  }

  private void record(String name, Outcome outcome) {
    WorkQueue.Work<Key> work =
        new WorkQueue.Work<>(Key.of("default", name), WorkQueue.Priority.HIGH, Duration.ZERO);
    Attempt attempt =
        new Attempt(
            work,
            0,
            ShardAdmission.EVERYTHING.enter(work.key()).orElseThrow(),
            List.of(Trigger.of("a test")),
            Instant.EPOCH,
            1,
            false);
    history.record("loop", "Site", attempt, outcome, outcome.toString());
  }

  private boolean remembers(String name) {
    return !history.explain(Key.of("default", name)).isEmpty();
  }
}
