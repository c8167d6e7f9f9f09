package dev.lull.controllers.fleet.remote;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.RawObject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link ReportBatch}es on the hub, and each member's newest sheet in them. A sheet stands
 * until a newer one is written, whichever replica serves the member, so a hand-over writes nothing.
 */
final class ReportBatches {
  /** No member has such a Secret, since the name has no dot. */
  static final String PREFIX = "lull-reports-";

  private static final String INDEX = "report-batch";
  private static final Logger log = LoggerFactory.getLogger(ReportBatches.class);
  private static final Comparator<Stored> BY_AGE =
      Comparator.comparingLong((Stored it) -> it.numbered().number()).thenComparing(Stored::secret);

  private final Cache<RawObject> secrets;
  private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
  private final Map<String, Read> bySecret = new HashMap<>();
  private volatile Map<String, Stored> newest = Map.of();

  /** A member's sheet, and the name of the Secret that has it. */
  record Stored(String secret, ReportBatch.Numbered numbered) {}

  private record Read(String version, ReportBatch batch) {}

  /** The cache is that of {@link #source}. */
  ReportBatches(Cache<RawObject> secrets) {
    this.secrets = secrets;
  }

  static Source<RawObject> source(String namespace) {
    return StateSecrets.source(namespace)
        .indexedBy(INDEX, secret -> isBatch(secret) ? List.of(INDEX) : List.of());
  }

  static boolean isBatch(RawObject secret) {
    return secret.name().startsWith(PREFIX)
        && !secret.name().contains(".")
        && StateSecrets.isState(secret);
  }

  /**
   * The listener hears of each member whose newest sheet has changed or been confirmed. It must not
   * block.
   */
  void listen(Consumer<String> listener) {
    listeners.add(listener);
  }

  /** As of the last {@link #refresh}, by member. */
  Map<String, Stored> newest() {
    return newest;
  }

  ReportBatch.Numbered of(String member) {
    Stored stored = newest.get(member);
    return stored == null ? ReportBatch.Numbered.NONE : stored.numbered();
  }

  /** Reads the Secrets that have changed. */
  synchronized void refresh() {
    List<RawObject> present = secrets.byIndex(INDEX, INDEX);
    bySecret.keySet().retainAll(present.stream().map(RawObject::name).toList());
    Map<String, Stored> next = new HashMap<>();
    for (RawObject secret : present) {
      bySecret
          .compute(
              secret.name(),
              (name, known) ->
                  known != null && known.version().equals(secret.resourceVersion())
                      ? known
                      : read(secret))
          .batch()
          .members()
          .forEach(
              (member, numbered) ->
                  next.merge(
                      member, new Stored(secret.name(), numbered), BinaryOperator.maxBy(BY_AGE)));
    }
    Map<String, Stored> last = newest;
    newest = next;
    Set<String> changed = new HashSet<>(Sets.union(last.keySet(), next.keySet()));
    changed.removeIf(
        member ->
            Objects.compare(last.get(member), next.get(member), Comparator.nullsFirst(BY_AGE))
                == 0);
    changed.forEach(this::announce);
  }

  /** Tells the listeners that a member's newest sheet is current, changed or not. */
  void announce(String member) {
    listeners.forEach(listener -> listener.accept(member));
  }

  private static Read read(RawObject secret) {
    try {
      return new Read(
          secret.resourceVersion(), ReportBatch.unpack(secret.name(), secret.tree().path("data")));
    } catch (DamagedStateException e) {
      log.warn("{}; its reports will be written again", e.getMessage());
      return new Read(secret.resourceVersion(), ReportBatch.EMPTY);
    }
  }

  /** Spares this process the reading of its own write. */
  synchronized void wrote(String secret, String version, ReportBatch batch) {
    bySecret.put(secret, new Read(version, batch));
  }

  /** The sheets that must not be lost from the Secrets whose names begin so, by member. */
  synchronized Map<String, ReportBatch.Numbered> neededIn(String prefix) {
    return Map.copyOf(
        Maps.transformValues(
            Maps.filterValues(needed(), it -> it.secret().startsWith(prefix)), Stored::numbered));
  }

  /** A sheet that says nothing is needed only while it hides an older one. */
  private Map<String, Stored> needed() {
    return Maps.filterKeys(
        newest,
        member ->
            !of(member).isBlank()
                || bySecret.values().stream()
                        .filter(read -> read.batch().members().containsKey(member))
                        .count()
                    > 1);
  }

  /** The Secrets whose deletion would change no member's sheet. */
  synchronized List<RawObject> superseded() {
    refresh();
    Set<String> needed = needed().values().stream().map(Stored::secret).collect(Collectors.toSet());
    return secrets.byIndex(INDEX, INDEX).stream()
        .filter(secret -> !needed.contains(secret.name()))
        .filter(
            secret ->
                Optional.ofNullable(bySecret.get(secret.name()))
                    .filter(read -> read.version().equals(secret.resourceVersion()))
                    .isPresent())
        .toList();
  }
}
