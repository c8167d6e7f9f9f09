package dev.lull.controllers.fleet.remote;

import com.google.common.collect.Sets;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.catalog.ReportedApis;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Keeps a pulling member's report Secret equal to what its worker finds. */
public final class ReportWriter {

  private final Cluster hub;
  private final Cache<RawObject> secrets;
  private final Key key;
  private final FleetSettings.Intervals intervals;
  private final Runnable trigger;
  private final Pacer pacer;
  private final Instant started;

  /** Whether a flush is owed, so that a burst of reports costs one. */
  private final AtomicBoolean owed = new AtomicBoolean();

  private final AtomicBoolean urgent = new AtomicBoolean();

  /** Null if it is damaged. */
  private @Nullable ReportSheet stored;

  private String storedVersion = "";
  private boolean caughtUp;

  /**
   * What a pulling member adds to its reports.
   *
   * @param orders those that the worker has been given
   * @param apis as {@code lull apis} reads them; empty if they are not known
   */
  public record Pulled(
      MemberFacts facts,
      Map<Key, Order> orders,
      List<ReportSheet.Questions> questions,
      String apis) {}

  /**
   * Writes nothing yet.
   *
   * @param secrets has the Secret with this key, if it exists
   * @param trigger asks for a call of {@link #flush}
   */
  public ReportWriter(
      Cluster hub,
      Cache<RawObject> secrets,
      Key key,
      FleetSettings.Intervals intervals,
      Runnable trigger) {
    this.hub = hub;
    this.secrets = secrets;
    this.key = key;
    this.intervals = intervals;
    this.trigger = trigger;
    this.pacer = new Pacer(intervals.status());
    this.started = hub.clock().instant();
  }

  /** Hears, on any thread, that there is something new to say. */
  public void changed(boolean isUrgent) {
    boolean sooner = isUrgent && !urgent.getAndSet(true);
    if (!owed.getAndSet(true) || sooner) {
      trigger.run();
    }
  }

  /** Takes the place of a flush while the caller has nothing to say yet. */
  public void await(Instant deadline, WakeTime wake) {
    owed.set(false);
    wake.at(deadline);
  }

  /** Whether the Secret has had this process's findings, and no longer those of an earlier one. */
  public boolean hasCaughtUp() {
    return caughtUp;
  }

  /**
   * Writes what has changed, if a write is due. For one thread at a time.
   *
   * @param worker empty if the member is not served
   */
  public void flush(Optional<MemberWorker> worker, Supplier<Pulled> pulling, WakeTime wake) {
    Instant now = hub.clock().instant();
    if (now.isBefore(pacer.due(urgent.get()))) {
      wake.at(pacer.due(urgent.get()));
      return;
    }
    owed.set(false);
    urgent.set(false);
    Optional<RawObject> secret =
        secrets.freshness().isCurrent() ? secrets.get(key) : Optional.empty();
    if (secret.isEmpty()) {
      caughtUp = false;
      wake.at(now.plus(intervals.retry()));
      return;
    }
    read(secret.get());
    Pulled pulled = pulling.get();
    ReportSheet next = sheetOf(worker, pulled);
    Instant deadline = started.plus(intervals.connectDeadline());
    // What is stored stands until the first passes have ended, so a restart writes nothing. The hub
    // would take a write for a sign that all of the sheet is current.
    if (!caughtUp && now.isBefore(deadline) && awaitsPasses(worker, next, pulled)) {
      wake.at(deadline);
      return;
    }
    ObjectNode data = next.equals(stored) ? Json.object() : next.pack();
    if (!pulled.apis().isEmpty()) {
      data.put(ReportedApis.KEY, pulled.apis());
    }
    RawObject written =
        data.isEmpty() ? secret.get() : hub.patch(secret.get(), Json.object().set("data", data));
    if (!written.resourceVersion().equals(storedVersion)) {
      pacer.wrote(hub.clock().instant(), next.entries().size());
    }
    stored = next;
    storedVersion = written.resourceVersion();
    caughtUp = true;
  }

  private void read(RawObject secret) {
    if (!secret.resourceVersion().equals(storedVersion)) {
      storedVersion = secret.resourceVersion();
      try {
        stored = ReportSheet.unpack(key.name(), secret.tree().path("data"));
      } catch (DamagedStateException writtenAgain) {
        stored = null;
      }
    }
  }

  private boolean awaitsPasses(Optional<MemberWorker> worker, ReportSheet next, Pulled pulled) {
    if (worker.filter(MemberWorker::awaitsNamespaces).isPresent()) {
      return true;
    }
    return stored != null
        && Sets.difference(stored.entries().keySet(), next.entries().keySet()).stream()
            .anyMatch(pulled.orders()::containsKey);
  }

  private static ReportSheet sheetOf(Optional<MemberWorker> worker, Pulled pulled) {
    Map<Key, ReportSheet.Entry> entries = new HashMap<>();
    worker
        .map(MemberWorker::reports)
        .orElse(Map.of())
        .forEach(
            (placement, report) -> {
              Order order = pulled.orders().get(placement);
              if (order != null) {
                // A report on earlier work keeps the token of that work, so nobody believes it.
                ReportSheet.Entry entry =
                    ReportSheet.entry(worker.orElseThrow(), placement, report);
                entries.put(
                    placement,
                    order.work().equals(report.work()) ? entry.with(order.token()) : entry);
              }
            });
    return new ReportSheet(
        Optional.of(pulled.facts()),
        worker.map(MemberWorker::placedNamespaces).orElse(Set.of()),
        entries,
        pulled.questions());
  }
}
