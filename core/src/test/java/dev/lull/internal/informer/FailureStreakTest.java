package dev.lull.internal.informer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailureStreakTest {
  private final FailureStreak streak =
      new FailureStreak(Duration.ofSeconds(1), Duration.ofSeconds(30));

  private List<Long> waitsAfter(Boolean... expired) {
    return Stream.of(expired).map(streak::failed).map(Duration::toSeconds).toList();
  }

  @Test
  void aServerThatIsBackIsListedSoonButOneThatKeepsExpiringIsNot() {
    assertThat(waitsAfter(false, false, false, false, true, true, false))
        .containsExactly(1L, 2L, 4L, 8L, 1L, 30L, 30L);

    streak.end();

    assertThat(waitsAfter(false, false, true)).containsExactly(1L, 2L, 1L);
  }
}
