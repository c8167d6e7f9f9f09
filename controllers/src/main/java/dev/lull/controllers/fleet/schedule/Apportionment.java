package dev.lull.controllers.fleet.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;

/**
 * Divides a number of replicas in proportion to weights, by Webster's method. When a member joins,
 * no other gains a replica, and when one leaves, no other loses one.
 */
public final class Apportionment {
  private Apportionment() {}

  /**
   * Each member's share. If every weight is 0, all count alike.
   *
   * @param salt breaks ties, so that small workloads do not all go to one member
   */
  public static Map<String, Integer> divide(int total, Map<String, Double> weights, String salt) {
    double sum = weights.values().stream().mapToDouble(Double::doubleValue).sum();
    if (sum == 0) {
      return weights.isEmpty()
          ? Map.of()
          : divide(total, Maps.transformValues(weights, any -> 1.0), salt);
    }
    PriorityQueue<Share> queue =
        new PriorityQueue<>(
            Comparator.comparingDouble(Share::claim)
                .reversed()
                .thenComparing(Share::lot)
                .thenComparing(Share::member));
    int left = total;
    for (Map.Entry<String, Double> entry : weights.entrySet()) {
      // No share ends below this, so the loop that follows does not grow with the total.
      int least = (int) (entry.getValue() / sum * Math.max(0, total - weights.size()));
      int lot = Hashing.murmur3_32_fixed().hashString(salt + " " + entry.getKey(), UTF_8).asInt();
      queue.add(new Share(entry.getKey(), entry.getValue(), lot, least));
      left -= least;
    }
    for (; left > 0; left--) {
      Share best = queue.remove();
      queue.add(new Share(best.member(), best.weight(), best.lot(), best.replicas() + 1));
    }
    return queue.stream().collect(Collectors.toMap(Share::member, Share::replicas));
  }

  private record Share(String member, double weight, int lot, int replicas) {
    double claim() {
      return weight / (2.0 * replicas + 1);
    }
  }
}
