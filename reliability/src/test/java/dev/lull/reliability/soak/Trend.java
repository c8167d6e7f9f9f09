package dev.lull.reliability.soak;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Collections;
import java.util.List;

/**
 * One measure over a soak. It is flat if the median of the last third is no higher than that of the
 * first. Of two middle samples the kinder is taken, or one spike would fail the short form.
 */
record Trend(Measure measure, List<Long> samples) {
  Trend {
    checkArgument(samples.size() >= 6, "Too few samples for a trend: %s", samples);
  }

  boolean isFlat() {
    return lateMedian() <= earlyMedian() + measure.slack;
  }

  private long earlyMedian() {
    return sortedThird(0).get(third() / 2);
  }

  private long lateMedian() {
    return sortedThird(samples.size() - third()).get((third() - 1) / 2);
  }

  private List<Long> sortedThird(int from) {
    return samples.subList(from, from + third()).stream().sorted().toList();
  }

  private int third() {
    return samples.size() / 3;
  }

  @Override
  public String toString() {
    return "%-18s median of first third %6d, of last third %6d, most %6d"
        .formatted(measure.label, earlyMedian(), lateMedian(), Collections.max(samples));
  }
}
