package dev.lull.controllers.fleet.remote;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the sheets of one pushed member from its worker's reports. For one thread at a time. */
final class WorkerSheet {
  /** Members that say the same share one map. */
  private static final Interner<Map<Key, ReportSheet.Entry>> SHEETS = Interners.newWeakInterner();

  private final MemberWorker worker;
  private final Instant deadline;
  private boolean caughtUp;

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
    Map<Key, ReportSheet.Entry> entries = SHEETS.intern(entries());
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

  private Map<Key, ReportSheet.Entry> entries() {
    return worker.reports().entrySet().stream()
        .collect(
            ImmutableMap.toImmutableMap(
                Map.Entry::getKey,
                each -> ReportSheet.entry(worker, each.getKey(), each.getValue())));
  }
}
