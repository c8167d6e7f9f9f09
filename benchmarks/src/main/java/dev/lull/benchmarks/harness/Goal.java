package dev.lull.benchmarks.harness;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/**
 * A bound on Lull's worse backend, as a multiple of the best of its rivals.
 *
 * @param rivals none for a bound on the figure itself
 */
public record Goal(boolean higherIsBetter, double bound, List<Contender> rivals) {
  /** No more than this figure. */
  public static Goal atMost(double bound) {
    return new Goal(false, bound, List.of());
  }

  /** No less than this figure. */
  public static Goal atLeast(double bound) {
    return new Goal(true, bound, List.of());
  }

  /** The same bound, as a multiple of the best Java peer. */
  public Goal timesBestPeer() {
    return new Goal(higherIsBetter, bound, Contender.PEERS);
  }

  /** The same bound, as a multiple of one contender. */
  public Goal times(Contender rival) {
    return new Goal(higherIsBetter, bound, List.of(rival));
  }

  /** The bound, what was reached, and whether that meets it. */
  String verdict(Map<Contender, Double> medians) {
    double reached =
        extreme(medians, Contender.LULL, /* highest= */ !higherIsBetter)
            / (rivals.isEmpty() ? 1 : extreme(medians, rivals, /* highest= */ higherIsBetter));
    boolean met = higherIsBetter ? reached >= bound : reached <= bound;
    return "%s %s%s: %s, %s"
        .formatted(
            higherIsBetter ? "≥" : "≤",
            BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString(),
            rivals.isEmpty() ? "" : " × " + (rivals.size() > 1 ? "best peer" : rivals.get(0)),
            Figures.of(reached),
            met ? "met" : "**missed**");
  }

  private static double extreme(
      Map<Contender, Double> medians, List<Contender> among, boolean highest) {
    DoubleStream figures = among.stream().filter(medians::containsKey).mapToDouble(medians::get);
    return (highest ? figures.max() : figures.min()).orElseThrow();
  }
}
