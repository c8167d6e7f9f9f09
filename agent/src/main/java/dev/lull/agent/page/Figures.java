package dev.lull.agent.page;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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

  /**
   * Reads the figures. A member's counters go when it is disconnected, and what they counted stays.
   */
  static final class Reader {
    private static final Map<String, String> SPLIT_BY =
        Map.of(
            "rest_client_requests", "method",
            "lull_writes_sent", "verb",
            "lull_writes_skipped", "verb",
            "workqueue_depth", "name",
            "lull_informer_objects", "cluster");

    private final Map<Meter.Id, Meter> live = new ConcurrentHashMap<>();
    private final Table<String, String, Long> retired = HashBasedTable.create();

    Reader(MeterRegistry meters) {
      meters.config().onMeterAdded(this::added).onMeterRemoved(this::removed);
      meters.forEachMeter(this::added);
    }

    private void added(Meter meter) {
      if (SPLIT_BY.containsKey(meter.getId().getName())) {
        live.put(meter.getId(), meter);
      }
    }

    private synchronized void removed(Meter meter) {
      if (live.remove(meter.getId()) instanceof Counter counter) {
        add(retired, counter);
      }
    }

    Figures read() {
      Table<String, String, Long> sums;
      List<Meter> meters;
      // A gauge may take a lock of its own, so none is read under this one.
      synchronized (this) {
        sums = HashBasedTable.create(retired);
        meters = List.copyOf(live.values());
      }
      meters.forEach(meter -> add(sums, meter));
      return new Figures(
          figure(sums.row("rest_client_requests")),
          figure(sums.row("lull_writes_sent")),
          figure(sums.row("lull_writes_skipped")),
          figure(sums.row("workqueue_depth")),
          figure(sums.row("lull_informer_objects")));
    }

    private static void add(Table<String, String, Long> sums, Meter meter) {
      String name = meter.getId().getName();
      long value = (long) meter.measure().iterator().next().getValue();
      sums.row(name)
          .merge(tag(meter.getId(), requireNonNull(SPLIT_BY.get(name))), value, Long::sum);
    }
  }

  static String tag(Meter.Id meter, String key) {
    return Strings.nullToEmpty(meter.getTag(key));
  }

  private static Figure figure(Map<String, Long> sums) {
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
