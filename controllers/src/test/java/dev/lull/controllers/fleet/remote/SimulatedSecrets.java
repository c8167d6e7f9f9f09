package dev.lull.controllers.fleet.remote;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One member's work and report Secrets in memory: their real formats, pace and presence rules. */
public final class SimulatedSecrets {
  private static final Key PLACEMENT = Key.of("shop");
  private static final FleetSettings.Intervals INTERVALS = FleetSettings.Intervals.DEFAULT;

  /** Packing is slow, and most histories come to the same few findings. */
  private static final LoadingCache<Findings, Findings> UNPACKED =
      CacheBuilder.newBuilder().maximumSize(10_000).build(CacheLoader.from(it -> repacked(it)));

  private final Pacer orders = new Pacer(INTERVALS.status());
  private final Pacer reports = new Pacer(INTERVALS.status());
  private Optional<ReportSheet.Entry> entry = Optional.empty();

  /** What a report calls this work. */
  public static String token(Work work) {
    return Terms.of(work).token();
  }

  /** The work as a pulling member reads it. */
  public static Work pulled(Work work) {
    return Order.parse(
            Order.of(PLACEMENT, work, "").item(),
            Maps.uniqueIndex(work.wanted().objects(), Item::digest))
        .work();
  }

  private static Findings repacked(Findings findings) {
    ReportSheet sheet =
        new ReportSheet(
            Optional.empty(),
            Set.of(),
            Map.of(PLACEMENT, ReportSheet.entry("token", findings, false)),
            List.of());
    try {
      return ReportSheet.unpack("report", sheet.pack()).entries().get(PLACEMENT).findings();
    } catch (DamagedStateException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Books the next write of the work, and says when that is. */
  public Instant bookOrder(Instant now) {
    return book(orders, now);
  }

  /** Books the next write of the report, and says when that is. */
  public Instant bookReport(Instant now) {
    return book(reports, now);
  }

  private static Instant book(Pacer pacer, Instant now) {
    Instant due = Comparators.max(now, pacer.due(/* urgent= */ false));
    pacer.wrote(due, 1);
    return due;
  }

  /** Replaces the stored report. */
  public void store(Optional<MemberReport> report, boolean untouched) {
    entry =
        report.map(
            it ->
                new ReportSheet.Entry(
                    token(it.work()), UNPACKED.getUnchecked(Findings.of(it)), untouched));
  }

  /** The stored report, if it is on this work. */
  public Optional<MemberReport> on(Work work, Instant now) {
    return entry
        .filter(it -> it.token().equals(token(work)))
        .map(it -> it.findings().on(work, now));
  }

  /** Whether the stored report says that no write was accepted. */
  public boolean isUntouched() {
    return entry.filter(ReportSheet.Entry::untouched).isPresent();
  }

  /** Whether a process that has seen this much takes the stored report for true. */
  public static boolean isBelieved(Presence presence, boolean pulls, Instant now, WakeTime wake) {
    if (pulls) {
      return presence.isBelieved(now, INTERVALS, wake);
    }
    BatchTrust trust = new BatchTrust(presence.watchedSince(), INTERVALS.connectDeadline());
    presence.heard().ifPresent(time -> trust.heard("member", ReportBatch.Numbered.NONE));
    return trust.holds("member", now, wake);
  }
}
