package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.lull.Explanation;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.internal.json.Trees;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.spi.Target;
import dev.lull.spi.WorkQueue;
import dev.lull.spi.Written;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a loop's task, to which its writes are credited. */
final class Attempt {
  /** The term of work that runs whether or not this replica leads, and so may never write. */
  static final long READ_ONLY = -1;

  private static final ThreadLocal<@Nullable Attempt> CURRENT = new ThreadLocal<>();
  private static final int REMEMBERED_WRITES = 8;
  private static final int REMEMBERED_FIELDS = 8;
  private static final Set<String> BOOKKEEPING =
      Set.of("/metadata/resourceVersion", "/metadata/generation", "/metadata/managedFields");

  /** A write, and the version that it made; empty if it changed nothing. */
  record Write(Explanation.Write shown, String version) {}

  private final WorkQueue.Work<Key> work;
  private final long term;
  private final Share.Grant grant;
  private final int number;
  private final boolean last;
  private final List<Trigger> triggers;
  private final Instant started;
  private final long startedNanos = System.nanoTime();
  private final List<Write> writes = new ArrayList<>();
  private final List<Written> changes = new ArrayList<>();
  private final Set<Trigger> deferred = new LinkedHashSet<>();
  private final Set<String> appliedUids = new HashSet<>();
  private final Set<String> namespacesRead = new HashSet<>();
  private final Map<String, String> leftOut = new HashMap<>();
  private volatile @Nullable Duration repeatWithin;
  private volatile boolean ended;
  private volatile boolean mustRetry;
  private boolean anApplyFailed;

  Attempt(
      WorkQueue.Work<Key> work,
      long term,
      Share.Grant grant,
      List<Trigger> triggers,
      Instant started,
      int number,
      boolean last) {
    this.number = number;
    this.last = last;
    this.started = started;
    this.work = work;
    this.term = term;
    this.grant = grant;
    this.triggers = triggers;
  }

  static Optional<Attempt> current() {
    return Optional.ofNullable(CURRENT.get());
  }

  Outcome run(Loop.Task task) throws Exception {
    CURRENT.set(this);
    try {
      return requireNonNull(
          task.run(work.key()), "A reconcile returned null; return Outcome.done()");
    } finally {
      ended = true;
      CURRENT.remove();
    }
  }

  /** Runs an action as part of this attempt, on whichever thread the task has handed it to. */
  <R> R call(Supplier<R> action) {
    if (ended || CURRENT.get() != null) {
      return action.get();
    }
    CURRENT.set(this);
    try {
      return action.get();
    } finally {
      CURRENT.remove();
    }
  }

  synchronized void wrote(String verb, Target target, Written written) {
    if (verb.equals("apply") && written.after() != null) {
      appliedUids.add(written.after().uid());
    }
    if (written.changed() && changes.size() < OwnWrites.LIMIT) {
      changes.add(written);
    }
    if (makeRoom(written.sent())) {
      RawObject after = written.changed() ? written.after() : null;
      List<String> fields =
          changedFields(written.before(), after, verb.equals("status") ? "/status" : "");
      writes.add(
          new Write(
              new Explanation.Write(
                  verb,
                  target.kind().name().intern(),
                  shared(target.key()),
                  written.sent(),
                  fields,
                  ""),
              after == null ? "" : after.resourceVersion()));
    }
  }

  /** The history keeps thousands of keys, whose parts come from as many parsed manifests. */
  private static Key shared(Key key) {
    return Key.of(key.namespace().intern(), key.name().intern()).in(key.cluster());
  }

  /** Records a failed write by its reason, since the server's message may quote what was sent. */
  synchronized void failed(String verb, Target target, ApiException failure) {
    anApplyFailed |= verb.equals("apply");
    if (makeRoom(true)) {
      String why = failure.reason().isEmpty() ? "HTTP " + failure.code() : failure.reason();
      List<String> fields = failure.fields().stream().limit(REMEMBERED_FIELDS).toList();
      writes.add(
          new Write(
              new Explanation.Write(verb, target.kind().name(), target.key(), true, fields, why),
              ""));
    }
  }

  /** Notes an apply that was refused before it was sent. */
  synchronized void applyFailed() {
    anApplyFailed = true;
  }

  synchronized boolean anApplyFailed() {
    return anApplyFailed;
  }

  synchronized boolean hasApplied(String uid) {
    return appliedUids.contains(uid);
  }

  /** Has a failure retried even if it is terminal, or this is the last attempt. */
  void retryRegardless() {
    mustRetry = true;
  }

  boolean mustRetry() {
    return mustRetry;
  }

  int number() {
    return number;
  }

  boolean isLast() {
    return last;
  }

  /** Notes a cache read; the empty namespace stands for all. */
  synchronized void read(String namespace) {
    namespacesRead.add(namespace);
  }

  synchronized boolean reliesOn(String namespace) {
    return List.of("", namespace).contains(work.key().namespace())
        || namespacesRead.contains("")
        || namespacesRead.contains(namespace);
  }

  /** Notes that a list left out an object that does not fit its class. */
  synchronized void leftOut(RawObject object) {
    leftOut.put(object.uid(), object.toString());
  }

  /**
   * Why a delete might rest on an object's seeming absence. Deleting that object itself does not.
   */
  synchronized Optional<String> incompleteRead(Target deleted) {
    return leftOut.containsKey(deleted.uid())
        ? Optional.empty()
        : leftOut.values().stream().findAny().map(object -> object + " does not fit its class");
  }

  /** Has the key run again after this delay at the latest, whatever the outcome. */
  void repeatWithin(Duration delay) {
    repeatWithin = delay;
  }

  Optional<Duration> repeatWithin() {
    return Optional.ofNullable(repeatWithin);
  }

  /** The writes that changed something. */
  synchronized List<Written> changes() {
    return List.copyOf(changes);
  }

  /** The changes that arrived while it ran. The loop's lock guards them. */
  Set<Trigger> deferred() {
    return deferred;
  }

  /** Whether another write can be remembered. A sent one displaces a skipped one. */
  private boolean makeRoom(boolean sent) {
    if (writes.size() == REMEMBERED_WRITES && sent) {
      int skipped = Iterables.indexOf(writes, write -> !write.shown().sent());
      if (skipped >= 0) {
        writes.remove(skipped);
      }
    }
    return writes.size() < REMEMBERED_WRITES;
  }

  WorkQueue.Work<Key> work() {
    return work;
  }

  long term() {
    return term;
  }

  Share.Grant grant() {
    return grant;
  }

  List<Trigger> triggers() {
    return triggers;
  }

  synchronized List<Write> writes() {
    return List.copyOf(writes);
  }

  Instant started() {
    return started;
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startedNanos);
  }

  private static List<String> changedFields(
      @Nullable RawObject before, @Nullable RawObject after, String under) {
    if (before == null || after == null) {
      return List.of();
    }
    return Trees.differences(before.tree(), after.tree())
        .filter(field -> field.startsWith(under))
        .filter(field -> !BOOKKEEPING.contains(field) && !field.contains("/applied.lull.dev~1"))
        .limit(REMEMBERED_FIELDS)
        .toList();
  }
}
