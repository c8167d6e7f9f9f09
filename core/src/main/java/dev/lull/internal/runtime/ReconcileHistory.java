package dev.lull.internal.runtime;

import dev.lull.Explanation;
import dev.lull.Outcome;
import dev.lull.internal.leader.Slots;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last reconciles of the most recently seen keys, and the search in them for hot loops. */
final class ReconcileHistory {
  private static final Logger log = LoggerFactory.getLogger(ReconcileHistory.class);
  private static final int KEYS = 5_000;
  private static final int KEYS_OF_A_SMALL_SHARD = 1_000;
  private static final int GONE_KEYS = 100;
  private static final int RECONCILES_PER_KEY = 6;

  /**
   * A hot loop is this many reconciles in a row that their own writes triggered, and that write
   * again.
   */
  private static final int HOT_LOOP_LENGTH = 5;

  private record EntryKey(String loop, String kind, Key key) {}

  private record Run(
      Instant started,
      Duration took,
      List<Trigger> triggers,
      List<Attempt.Write> writes,
      String outcome) {
    Explanation.Reconcile shown() {
      return new Explanation.Reconcile(
          started,
          took,
          triggers.stream().map(Trigger::toString).toList(),
          writes.stream().map(Attempt.Write::shown).toList(),
          outcome);
    }

    Set<String> changedFields() {
      return writes.stream()
          .map(Attempt.Write::shown)
          .filter(write -> write.failure().isEmpty())
          .flatMap(
              write ->
                  write.fields().stream()
                      .map(field -> write.kind() + " " + write.key() + " " + field))
          .collect(Collectors.toCollection(TreeSet::new));
    }
  }

  private static final class Entry {
    final Deque<Run> runs = new ArrayDeque<>(1);
    String lastError = "";
    int selfTriggered;
    Set<String> recurring = Set.of();

    List<String> hotFields() {
      return selfTriggered >= HOT_LOOP_LENGTH ? List.copyOf(recurring) : List.of();
    }
  }

  private final Map<EntryKey, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final Set<EntryKey> gone = new LinkedHashSet<>();
  private int limit = KEYS;
  private long recorded;

  /** Shards divide the keys that are remembered as they divide the work. */
  synchronized void shareOf(int slots) {
    limit = Math.max(KEYS_OF_A_SMALL_SHARD, KEYS * slots / Slots.COUNT);
  }

  synchronized long recorded() {
    return recorded;
  }

  /** Returns whether the key has just become a hot loop. A failure has no outcome. */
  synchronized boolean record(
      String loop, String kind, Attempt attempt, @Nullable Outcome outcome, String shown) {
    recorded++;
    Key key = attempt.work().key();
    Entry entry = entryOf(new EntryKey(loop, kind, key), Outcome.gone().equals(outcome));
    // Thousands of runs end in the same few ways.
    Run run =
        new Run(
            attempt.started(),
            attempt.elapsed(),
            attempt.triggers(),
            attempt.writes(),
            shown.intern());
    countSelfTriggered(entry, run);
    if (entry.runs.size() == RECONCILES_PER_KEY) {
      entry.runs.removeFirst();
    }
    entry.runs.addLast(run);
    if (outcome == null) {
      entry.lastError = shown;
    }
    if (entry.selfTriggered == HOT_LOOP_LENGTH) {
      log.warn(
          "{} is in a hot loop on {}: its own writes keep changing {}",
          loop,
          key,
          entry.hotFields());
    }
    return entry.selfTriggered == HOT_LOOP_LENGTH;
  }

  /** A key without a cluster also finds the same namespace and name in every connected cluster. */
  synchronized List<Explanation> explain(Key key) {
    List<Explanation> found = new ArrayList<>();
    entries.forEach(
        (id, entry) -> {
          if (id.key().equals(key) || id.key().in("").equals(key)) {
            found.add(
                new Explanation(
                    id.loop(),
                    id.kind(),
                    id.key(),
                    entry.runs.stream().map(Run::shown).toList(),
                    entry.lastError,
                    entry.hotFields()));
          }
        });
    found.sort(Comparator.comparing(Explanation::loop));
    return found;
  }

  synchronized void forget(String loop) {
    entries.keySet().removeIf(id -> id.loop().equals(loop));
    gone.removeIf(id -> id.loop().equals(loop));
  }

  /** Keeps few deleted keys, so that short-lived objects do not push out the existing ones. */
  private Entry entryOf(EntryKey id, boolean isGone) {
    Entry entry = entries.computeIfAbsent(id, first -> new Entry());
    gone.remove(id);
    if (isGone) {
      gone.add(id);
    }
    while (gone.size() > GONE_KEYS || entries.size() > limit) {
      EntryKey oldest = (gone.size() > GONE_KEYS ? gone : entries.keySet()).iterator().next();
      gone.remove(oldest);
      entries.remove(oldest);
    }
    return entry;
  }

  private static void countSelfTriggered(Entry entry, Run run) {
    boolean echoesOnly =
        !run.triggers().isEmpty()
            && run.triggers().stream().allMatch(trigger -> isEcho(entry, run, trigger));
    Set<String> fields = echoesOnly ? run.changedFields() : new TreeSet<>();
    if (entry.selfTriggered > 0) {
      fields.retainAll(entry.recurring);
    }
    entry.selfTriggered = fields.isEmpty() ? 0 : entry.selfTriggered + 1;
    entry.recurring = fields.isEmpty() ? Set.of() : fields;
  }

  private static boolean isEcho(Entry entry, Run run, Trigger trigger) {
    return !trigger.version().isEmpty()
        && Stream.concat(entry.runs.stream(), Stream.of(run))
            .flatMap(earlier -> earlier.writes().stream())
            .anyMatch(write -> write.version().equals(trigger.version()));
  }
}
