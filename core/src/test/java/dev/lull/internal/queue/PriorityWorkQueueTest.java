package dev.lull.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.collect.Maps;
import dev.lull.spi.WorkQueue.Priority;
import dev.lull.spi.WorkQueue.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PriorityWorkQueueTest {
  private long now = Long.MAX_VALUE - 500; // The clock wraps during the tests.
  private final PriorityWorkQueue<Integer> queue =
      new PriorityWorkQueue<>(
          new Ticker() {
            @Override
            public long read() {
              return now;
            }
          },
          Duration.ofMillis(5),
          Duration.ofSeconds(1000));

  private record Wanted(Priority priority, long due) {
    Wanted merge(Wanted other) {
      return new Wanted(
          priority == Priority.HIGH ? priority : other.priority, Math.min(due, other.due));
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithAMapOfWishes(int seed) {
    Random random = new Random(seed);
    Map<Integer, Wanted> wanted = new HashMap<>();
    Set<Integer> working = new HashSet<>();
    long elapsed = 0;
    int highInARow = 0;
    for (int step = 0; step < 3000; step++) {
      int key = random.nextInt(30);
      int action = random.nextInt(10);
      if (action < 4) {
        Priority priority = random.nextInt(4) == 0 ? Priority.LOW : Priority.HIGH;
        long delay = random.nextBoolean() ? 0 : random.nextInt(50);
        queue.add(key, priority, Duration.ofNanos(delay));
        wanted.merge(key, new Wanted(priority, elapsed + delay), Wanted::merge);
      } else if (action < 5) {
        int passed = random.nextInt(10);
        now += passed;
        elapsed += passed;
      } else if (action < 8 && !working.isEmpty()) {
        Integer finished = working.iterator().next();
        working.remove(finished);
        queue.done(finished);
      } else {
        long time = elapsed;
        Map<Integer, Wanted> due =
            new HashMap<>(
                Maps.filterEntries(
                    wanted, e -> e.getValue().due() <= time && !working.contains(e.getKey())));
        assertThat(queue.depth()).isEqualTo(due.size());
        assertThat(queue.onlyLowIsDue())
            .isEqualTo(
                !due.isEmpty()
                    && due.values().stream().allMatch(w -> w.priority() == Priority.LOW));
        Optional<Work<Integer>> polled = queue.poll();
        assertThat(polled.isPresent()).isEqualTo(!due.isEmpty());
        if (polled.isPresent()) {
          Work<Integer> work = polled.get();
          assertThat(due)
              .containsEntry(
                  work.key(), new Wanted(work.priority(), time - work.waited().toNanos()));
          boolean lowWaits = due.values().stream().anyMatch(w -> w.priority() == Priority.LOW);
          if (work.priority() == Priority.LOW
              && due.values().stream().anyMatch(w -> w.priority() == Priority.HIGH)) {
            assertThat(highInARow).isEqualTo(PriorityWorkQueue.HIGH_TURNS);
          }
          highInARow = work.priority() == Priority.HIGH && lowWaits ? highInARow + 1 : 0;
          assertThat(highInARow).isLessThanOrEqualTo(PriorityWorkQueue.HIGH_TURNS);
          wanted.remove(work.key());
          working.add(work.key());
        }
      }
    }
  }

  @Test
  void retriesDoubleUpToALimitAndNeverEnd() {
    List<Long> waits = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      queue.retry(1, Priority.HIGH, Duration.ZERO);
      Duration wait = queue.nextDue().orElseThrow();
      waits.add(wait.toMillis());
      now += wait.toNanos() / 1000;
      queue.add(1, Priority.LOW, Duration.ZERO);
      queue.done(queue.poll().orElseThrow().key());
    }
    assertThat(waits).startsWith(5L, 10L, 20L).endsWith(1_000_000L).isSorted();

    queue.forget(1);
    queue.retry(1, Priority.HIGH, Duration.ZERO);
    assertThat(queue.nextDue()).contains(Duration.ofMillis(5));
  }

  @Test
  void aRetryWaitsAsLongAsTheServerAsked() {
    queue.retry(1, Priority.HIGH, Duration.ofSeconds(3));
    assertThat(queue.nextDue()).contains(Duration.ofSeconds(3));
  }

  @Test
  void eachLaneIsFirstInFirstOut() {
    List.of(3, 1, 2, 3).forEach(key -> queue.add(key, Priority.LOW, Duration.ZERO));
    List.of(5, 4, 2, 5).forEach(key -> queue.add(key, Priority.HIGH, Duration.ZERO));
    assertThat(Stream.generate(queue::poll).limit(6).flatMap(Optional::stream).map(Work::key))
        .containsExactly(5, 4, 2, 3, 1);
  }
}
