package dev.lull.controllers.fleet.remote;

import com.google.common.collect.ImmutableMap;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the sheets of one pushed member from its worker's reports. For one thread at a time. */
final class WorkerSheet {
  private final MemberWorker worker;
  private final Instant deadline;
  private boolean caughtUp;

  /** The last entries, and in the same order the reports that they were made from. */
  private Map<Key, ReportSheet.Entry> entries = Map.of();

  private List<MemberReport> reports = List.of();

  /** Until the deadline, an earlier worker's report stands for one that this has yet to make. */
  WorkerSheet(MemberWorker worker, Instant deadline) {
    this.worker = worker;
    this.deadline = deadline;
  }

  /** Empty once its sheets have nothing of an earlier worker's. */
  Optional<Instant> awaitedUntil() {
    return Optional.of(deadline).filter(any -> !caughtUp);
  }

  /** What is to follow the stored sheet; that itself if there is no news. */
  ReportBatch.Numbered next(ReportBatch.Numbered last, Instant now) {
    ReportSheet stored = last.sheet();
    update(worker.reports());
    ReportSheet sheet =
        new ReportSheet(Optional.empty(), worker.placedNamespaces(), entries, List.of());
    caughtUp =
        caughtUp
            || !now.isBefore(deadline)
            || (!worker.awaitsNamespaces()
                && entries.keySet().containsAll(stored.entries().keySet()));
    return last.followedBy(
        caughtUp ? sheet : sheet.over(stored), !caughtUp, worker.untouchedWhileAway());
  }

  /** Makes entries only for the reports that have changed. It takes the others out of the map. */
  private void update(Map<Key, MemberReport> current) {
    ImmutableMap.Builder<Key, ReportSheet.Entry> next =
        ImmutableMap.builderWithExpectedSize(current.size());
    List<MemberReport> sources = new ArrayList<>(current.size());
    Iterator<MemberReport> earlier = reports.iterator();
    for (Map.Entry<Key, ReportSheet.Entry> known : entries.entrySet()) {
      MemberReport report = earlier.next();
      if (!known.getValue().untouched() && current.remove(known.getKey(), report)) {
        next.put(known);
        sources.add(report);
      }
    }
    current.forEach(
        (placement, report) -> {
          next.put(
              placement,
              ReportSheet.entry(Terms.of(report.work()).token(), worker, placement, report));
          sources.add(report);
        });
    entries = next.buildOrThrow();
    reports = sources;
  }
}
