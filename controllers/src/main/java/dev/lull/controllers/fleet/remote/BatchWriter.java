package dev.lull.controllers.fleet.remote;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stores the reports of the pushed members that this replica serves, for the replicas that decide
 * their placements. One write has the news of all those members.
 *
 * <p>Its loop's keys are the members. A write needs a key that this replica holds, and whichever
 * member's turn comes first writes for all.
 */
public final class BatchWriter {
  /** A flush looks at every report of its members, so it takes at most this share of a thread. */
  private static final int IDLE_PER_FLUSH = 10;

  private final Cluster hub;
  private final Cache<RawObject> secrets;
  private final ReportBatches batches;
  private final FleetSettings settings;
  private final String prefix = ReportBatches.PREFIX + UUID.randomUUID() + "-";
  private final Pacer pacer;
  private final Loop loop;
  private final Map<String, WorkerSheet> served = new ConcurrentHashMap<>();

  private final Set<String> toClear = ConcurrentHashMap.newKeySet();

  /** The members with news, and whether it is urgent. */
  private final Map<String, Boolean> owed = new ConcurrentHashMap<>();

  private Instant nextFlush = Instant.EPOCH;

  BatchWriter(
      Cluster hub, Cache<RawObject> secrets, ReportBatches batches, FleetSettings settings) {
    this.hub = hub;
    this.secrets = secrets;
    this.batches = batches;
    this.settings = settings;
    this.pacer = new Pacer(settings.intervals().status().dividedBy(2));
    this.loop = hub.loop("fleet-reporting", 1, key -> run(key.name()));
    batches.listen(this::recheck);
  }

  /** Starts storing what a worker finds. */
  public void serve(String member, MemberWorker worker) {
    WorkerSheet sheet =
        new WorkerSheet(worker, hub.clock().instant().plus(settings.intervals().connectDeadline()));
    served.put(member, sheet);
    toClear.remove(member);
    worker.listen(
        urgent -> {
          if (sheet.equals(served.get(member))) {
            owe(member, urgent);
          }
        });
    owe(member, /* urgent= */ false);
  }

  /** Stops storing a member's reports. The last ones stand, for whoever serves it next. */
  public void release(String member) {
    served.remove(member);
    toClear.remove(member);
    owed.remove(member);
  }

  /** Takes back a member's reports, unless it has a worker that keeps them true. */
  public void clear(String member) {
    if (!served.containsKey(member) && batches.newest().containsKey(member)) {
      toClear.add(member);
      owe(member, /* urgent= */ false);
    }
  }

  /** The members that have reports on the hub, though some may be gone. */
  public Set<String> members() {
    batches.refresh();
    return batches.newest().keySet();
  }

  /** Someone else may have replaced or deleted what this replica wrote. */
  private void recheck(String member) {
    ReportBatches.Stored stored = batches.newest().get(member);
    if (served.containsKey(member) && (stored == null || !stored.secret().startsWith(prefix))) {
      owe(member, /* urgent= */ false);
    }
  }

  private void owe(String member, boolean urgent) {
    Boolean before = urgent ? owed.put(member, true) : owed.putIfAbsent(member, false);
    if (before == null || (urgent && !before)) {
      loop.trigger(Key.of(member), "the member's reports have changed");
    }
  }

  private Outcome run(String member) {
    Instant now = hub.clock().instant();
    WakeTime wake = new WakeTime();
    Optional<Instant> deadline =
        Optional.ofNullable(served.get(member)).flatMap(WorkerSheet::awaitedUntil);
    if (deadline.filter(now::isBefore).isPresent()) {
      wake.at(deadline.get());
    } else if (deadline.isPresent()) {
      owed.putIfAbsent(member, false);
    }
    if (owed.containsKey(member)) {
      Instant due = Comparators.max(nextFlush, pacer.due(owed.containsValue(true)));
      if (!secrets.freshness().isCurrent()) {
        wake.at(now.plus(settings.intervals().status()));
      } else if (now.isBefore(due)) {
        wake.at(due);
      } else {
        flush(now);
      }
    }
    return wake.outcome(hub.clock().instant());
  }

  private void flush(Instant now) {
    Set<String> members = Set.copyOf(owed.keySet());
    members.forEach(owed::remove);
    try {
      batches.refresh();
      Map<String, ReportBatch.Numbered> news = news(members, now);
      if (!news.isEmpty()) {
        pacer.wrote(now, changes(news));
        write(news);
      }
      toClear.removeIf(member -> members.contains(member) && !owed.containsKey(member));
      // A Secret that only hid the sheets of a deleted one can go with it.
      batches.superseded().forEach(this::delete);
      batches.superseded().forEach(this::delete);
    } catch (RuntimeException e) {
      pacer.wrote(now, 0);
      members.forEach(member -> owe(member, /* urgent= */ false));
      throw e;
    } finally {
      Instant end = hub.clock().instant();
      Duration rest = Duration.between(now, end).multipliedBy(IDLE_PER_FLUSH);
      nextFlush = end.plus(Comparators.min(rest, settings.intervals().status()));
    }
  }

  private Map<String, ReportBatch.Numbered> news(Set<String> members, Instant now) {
    Map<String, ReportBatch.Numbered> news = new HashMap<>();
    for (String member : members) {
      ReportBatch.Numbered last = batches.of(member);
      WorkerSheet source = served.get(member);
      boolean starting = source != null && source.awaitedUntil().isPresent();
      ReportBatch.Numbered next = last;
      if (source != null) {
        next = source.next(last, now);
      } else if (toClear.contains(member)) {
        next = last.followedBy(ReportSheet.EMPTY, /* nowPartial= */ false, Map.of());
      }
      if (next.number() != last.number()) {
        news.put(member, next);
      } else if (starting && requireNonNull(source).awaitedUntil().isEmpty()) {
        batches.announce(member);
      }
    }
    return news;
  }

  /** The more there is to tell, the longer the next write gathers. */
  private int changes(Map<String, ReportBatch.Numbered> news) {
    return news.entrySet().stream()
        .mapToInt(
            each -> each.getValue().sheet().changedSince(batches.of(each.getKey()).sheet()).size())
        .sum();
  }

  private void write(Map<String, ReportBatch.Numbered> news) {
    Map<String, ReportBatch.Numbered> members = new HashMap<>(batches.neededIn(prefix));
    members.putAll(news);
    List<Map.Entry<ReportBatch, ObjectNode>> parts = new ReportBatch(members).pack();
    // A batch that grows moves members to later parts, which must have them first.
    for (int part = parts.size() - 1; part >= 0; part--) {
      ObjectNode written =
          hub.apply(
              StateSecrets.manifest(
                  settings.namespace(), prefix + part, parts.get(part).getValue()));
      batches.wrote(
          prefix + part,
          written.at("/metadata/resourceVersion").asString(),
          parts.get(part).getKey());
    }
    IntStream.iterate(parts.size(), part -> part + 1)
        .mapToObj(part -> secrets.get(Key.of(settings.namespace(), prefix + part)))
        .takeWhile(Optional::isPresent)
        .forEach(surplus -> delete(surplus.orElseThrow()));
  }

  private void delete(RawObject secret) {
    try {
      hub.delete(secret);
    } catch (ApiException e) {
      // Its own replica has written it since, or another has deleted it.
      if (e.code() != 409) {
        throw e;
      }
    }
  }
}
