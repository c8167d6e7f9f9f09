package dev.lull.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Explanation;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecollectionTest {
  private static final Replica REPLICA = new Replica("lull-0", 8080);

  @Test
  void eachLoopIsToldByWhoeverRanItLast() {
    Explanation decided = ran("placements", "ClusterResourcePlacement", 20);
    Explanation east = ran("members/sync@east", "", 5);
    Explanation west = ran("members/sync@west", "", 30);
    Recollection formerHolder = of(List.of(east, ran("placements", decided.kind(), 10)));
    Recollection holder = of(List.of(west, decided));

    assertThat(Recollection.merge(List.of(formerHolder, holder)))
        .containsExactly(decided, east, west)
        .isEqualTo(Recollection.merge(List.of(holder, formerHolder)));
  }

  @Test
  void whatDoesNotFitIsCountedAndTheControllerStays() {
    List<Explanation> all = new ArrayList<>();
    IntStream.range(0, 200).forEach(i -> all.add(ran("members/sync@" + i, "", i)));
    all.add(ran("placements", "ClusterResourcePlacement", 1));

    assertThat(Recollection.unpack(of(all).pack(1 << 20))).contains(of(all));

    String packed = of(all).pack(2000);
    Recollection read = Recollection.unpack(packed).orElseThrow();
    assertThat(Base64.getDecoder().decode(packed)).hasSizeLessThanOrEqualTo(2000);
    assertThat(read.explanations()).contains(all.get(200)).hasSize(201 - read.omitted());
    assertThat(read.omitted()).isPositive();
  }

  @Test
  void aDamagedAnswerIsNone() {
    assertThat(List.of("", "%", "AAAA")).allMatch(text -> Recollection.unpack(text).isEmpty());
  }

  private static Recollection of(List<Explanation> explanations) {
    return new Recollection(REPLICA, explanations, 0);
  }

  private static Explanation ran(String loop, String kind, long second) {
    Explanation.Reconcile reconcile =
        new Explanation.Reconcile(
            Instant.ofEpochSecond(second),
            Duration.ofMillis(3),
            List.of(UUID.randomUUID().toString()),
            List.of(),
            "done");
    return new Explanation(loop, kind, Key.of("web"), List.of(reconcile), "", List.of());
  }
}
