package dev.lull.agent.page;

import com.google.common.base.Strings;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The runtime's own figures, summed from the meters that {@code /metrics} prints. */
record Figures(
    Figure requests, Figure writesSent, Figure writesSkipped, Figure queued, Figure cached) {
  private static final int MOST_PARTS = 5;

  /**
   * A sum.
   *
   * @param parts the largest of those above zero, largest first
   */
  record Figure(long total, List<Part> parts) {}

  /** The share of one value of a tag. The hub's own cluster has an empty name. */
  record Part(String name, long value) {}

  static Figures of(MeterRegistry meters) {
    return new Figures(
        sum(meters, "rest_client_requests", "method"),
        sum(meters, "lull_writes_sent", "verb"),
        sum(meters, "lull_writes_skipped", "verb"),
        sum(meters, "workqueue_depth", "name"),
        sum(meters, "lull_informer_objects", "cluster"));
  }

  static String tag(Meter.Id meter, String key) {
    return Strings.nullToEmpty(meter.getTag(key));
  }

  private static Figure sum(MeterRegistry meters, String name, String byTag) {
    Map<String, Long> sums = new HashMap<>();
    for (Meter meter : meters.find(name).meters()) {
      long value = (long) meter.measure().iterator().next().getValue();
      sums.merge(tag(meter.getId(), byTag), value, Long::sum);
    }
    return new Figure(
        sums.values().stream().mapToLong(Long::longValue).sum(),
        sums.entrySet().stream()
            .map(entry -> new Part(entry.getKey(), entry.getValue()))
            .filter(part -> part.value() > 0)
            .sorted(Comparator.comparing(Part::value).reversed().thenComparing(Part::name))
            .limit(MOST_PARTS)
            .toList());
  }
}
