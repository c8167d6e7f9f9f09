package dev.lull.benchmarks.harness;

import com.google.common.collect.ListMultimap;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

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

  /**
   * The bound, what was reached, and whether that meets it. Rivals are compared by medians; a bound
   * on the figure itself must hold in every sample.
   */
  String verdict(ListMultimap<Contender, Double> samples) {
    double reached =
        rivals.isEmpty()
            ? extreme(
                Contender.LULL.stream().map(samples::get).flatMap(List::stream), !higherIsBetter)
            : extreme(medians(samples, Contender.LULL), !higherIsBetter)
                / extreme(medians(samples, rivals), higherIsBetter);
    boolean met = higherIsBetter ? reached >= bound : reached <= bound;
    return "%s %s%s: %s, %s"
        .formatted(
            higherIsBetter ? "≥" : "≤",
            BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString(),
            rivals.isEmpty() ? "" : " × " + (rivals.size() > 1 ? "best peer" : rivals.get(0)),
            Figures.of(reached),
            met ? "met" : "**missed**");
  }

  private static Stream<Double> medians(
      ListMultimap<Contender, Double> samples, List<Contender> among) {
    return among.stream().filter(samples::containsKey).map(samples::get).map(Figures::median);
  }

  private static double extreme(Stream<Double> figures, boolean highest) {
    return figures.reduce(highest ? Math::max : Math::min).orElseThrow();
  }
}
