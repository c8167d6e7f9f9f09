package dev.lull.controllers.fleet.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ApportionmentTest {
  @Test
  void sharesFollowTheWeights() {
    assertThat(Apportionment.divide(10, Map.of("a", 3.0, "b", 2.0, "c", 0.0), "web"))
        .isEqualTo(Map.of("a", 6, "b", 4, "c", 0));
    assertThat(Apportionment.divide(4, Map.of("a", 0.0, "b", 0.0), "web"))
        .isEqualTo(Map.of("a", 2, "b", 2));
    assertThat(Apportionment.divide(2_000_000_000, Map.of("a", 3.0, "b", 1.0), "web"))
        .isEqualTo(Map.of("a", 1_500_000_000, "b", 500_000_000));
  }

  @Test
  void singleReplicasDoNotAllGoToOneMember() {
    Map<String, Double> equal = Map.of("a", 1.0, "b", 1.0, "c", 1.0);

    assertThat(
            IntStream.range(0, 20)
                .mapToObj(number -> Apportionment.divide(1, equal, "web-" + number))
                .distinct())
        .hasSize(3);
  }

  @Test
  void theSharesAddUpAndAJoiningMemberOnlyTakes() {
    Random random = new Random(1);
    for (int round = 0; round < 2_000; round++) {
      int total = random.nextInt(60);
      Map<String, Double> weights = new HashMap<>();
      IntStream.rangeClosed(0, random.nextInt(8))
          .forEach(number -> weights.put("m" + number, 1.0 + random.nextInt(5)));
      Map<String, Integer> before = Apportionment.divide(total, weights, "web");
      weights.put("new", 1.0 + random.nextInt(5));

      Map<String, Integer> after = Apportionment.divide(total, weights, "web");

      assertThat(after.values().stream().mapToInt(Integer::intValue).sum()).isEqualTo(total);
      before.forEach((member, share) -> assertThat(after.get(member)).isLessThanOrEqualTo(share));
    }
  }
}
