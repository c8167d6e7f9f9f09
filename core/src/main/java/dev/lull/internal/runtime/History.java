package dev.lull.internal.runtime;

import dev.lull.Explanation;
import dev.lull.Outcome;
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
final class History {
  private static final Logger log = LoggerFactory.getLogger(History.class);
  private static final int KEYS = 5_000;
  private static final int GONE_KEYS = 100;
  private static final int RECONCILES_PER_KEY = 6;

  /**
   * This many reconciles in a row, each caused by the writes of those before it and writing again.
   */
  private static final int HOT_STREAK = 5;

  private record Subject(String loop, String kind, Key key) {}

  private record Pass(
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
    final Deque<Pass> passes = new ArrayDeque<>(1);
    String lastError = "";
    int streak;
    Set<String> recurring = Set.of();

    List<String> hotFields() {
      return streak >= HOT_STREAK ? List.copyOf(recurring) : List.of();
    }
  }

  private final Map<Subject, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final Set<Subject> gone = new LinkedHashSet<>();
  private long recorded;

  synchronized long recorded() {
    return recorded;
  }

  /** Returns whether the key has just become a hot loop. A failure has no outcome. */
  synchronized boolean record(
      String loop, String kind, Attempt attempt, @Nullable Outcome outcome, String shown) {
    recorded++;
    Key key = attempt.work().key();
    Entry entry = entryOf(new Subject(loop, kind, key), Outcome.gone().equals(outcome));
    Pass pass =
        new Pass(
            attempt.started(),
            attempt.elapsed(),
            attempt.triggers(),
            List.copyOf(attempt.writes()),
            shown);
    followStreak(entry, pass);
    if (entry.passes.size() == RECONCILES_PER_KEY) {
      entry.passes.removeFirst();
    }
    entry.passes.addLast(pass);
    if (outcome == null) {
      entry.lastError = shown;
    }
    if (entry.streak == HOT_STREAK) {
      log.warn(
          "{} is in a hot loop on {}: its own writes keep changing {}",
          loop,
          key,
          entry.hotFields());
    }
    return entry.streak == HOT_STREAK;
  }

  /** A key of the manager's own cluster also stands for its namesakes in the others. */
  synchronized List<Explanation> explain(Key key) {
    List<Explanation> found = new ArrayList<>();
    entries.forEach(
        (subject, entry) -> {
          if (subject.key().equals(key) || subject.key().in("").equals(key)) {
            found.add(
                new Explanation(
                    subject.loop(),
                    subject.kind(),
                    subject.key(),
                    entry.passes.stream().map(Pass::shown).toList(),
                    entry.lastError,
                    entry.hotFields()));
          }
        });
    found.sort(Comparator.comparing(Explanation::loop));
    return found;
  }

  synchronized void forget(String loop) {
    entries.keySet().removeIf(subject -> subject.loop().equals(loop));
    gone.removeIf(subject -> subject.loop().equals(loop));
  }

  /** Few gone keys are kept, or else churn would fill the heap and push out those that live. */
  private Entry entryOf(Subject subject, boolean isGone) {
    Entry entry = entries.computeIfAbsent(subject, first -> new Entry());
    gone.remove(subject);
    if (isGone) {
      gone.add(subject);
    }
    if (gone.size() > GONE_KEYS || entries.size() > KEYS) {
      Subject oldest = (gone.size() > GONE_KEYS ? gone : entries.keySet()).iterator().next();
      gone.remove(oldest);
      entries.remove(oldest);
    }
    return entry;
  }

  private static void followStreak(Entry entry, Pass pass) {
    boolean echoesOnly =
        !pass.triggers().isEmpty()
            && pass.triggers().stream().allMatch(trigger -> isEcho(entry, pass, trigger));
    Set<String> fields = echoesOnly ? pass.changedFields() : new TreeSet<>();
    if (entry.streak > 0) {
      fields.retainAll(entry.recurring);
    }
    entry.streak = fields.isEmpty() ? 0 : entry.streak + 1;
    entry.recurring = fields.isEmpty() ? Set.of() : fields;
  }

  private static boolean isEcho(Entry entry, Pass pass, Trigger trigger) {
    return !trigger.version().isEmpty()
        && Stream.concat(entry.passes.stream(), Stream.of(pass))
            .flatMap(earlier -> earlier.writes().stream())
            .anyMatch(write -> write.version().equals(trigger.version()));
  }
}
