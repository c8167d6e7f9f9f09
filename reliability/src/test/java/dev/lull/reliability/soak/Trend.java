package dev.lull.reliability.soak;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Collections;
import java.util.List;

/**
 * One measure over a soak. A leak raises every late sample, and noise only some. So it is flat if
 * the lowest of the last third is no higher than the median of the first.
 */
record Trend(Measure measure, List<Long> samples) {
  Trend {
    checkArgument(samples.size() >= 6, "Too few samples for a trend: %s", samples);
  }

  boolean isFlat() {
    return Collections.min(late()) <= median(early()) + measure.slack;
  }

  private List<Long> early() {
    return samples.subList(0, samples.size() / 3);
  }

  private List<Long> late() {
    return samples.subList(samples.size() - samples.size() / 3, samples.size());
  }

  private static long median(List<Long> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  @Override
  public String toString() {
    return "%-18s median of first third %6d, of last third %6d, most %6d"
        .formatted(measure.label, median(early()), median(late()), Collections.max(samples));
  }
}
