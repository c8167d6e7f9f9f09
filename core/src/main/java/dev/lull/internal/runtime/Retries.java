package dev.lull.internal.runtime;

import com.google.common.base.Throwables;
import dev.lull.TerminalException;
import dev.lull.internal.write.ObjectWriter;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.spi.Written;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of one loop whose last attempt failed. Its user keeps calls from overlapping. */
final class Retries {
  private static final class State {
    final OwnWrites writes = new OwnWrites();
    int failures;
    int retries;
  }

  private final Map<Key, State> failing = new HashMap<>();

  /** Whether a failure says nothing about the object: the next attempt sees a newer world. */
  static boolean isPassing(@Nullable Throwable failure) {
    return failure instanceof ApiException refusal
        && (ObjectWriter.isVersionConflict(refusal)
            || List.of("NotLeader", "Stale").contains(refusal.reason()));
  }

  static boolean isTerminal(@Nullable Throwable failure) {
    return failure != null
        && Throwables.getCausalChain(failure).stream()
            .anyMatch(TerminalException.class::isInstance);
  }

  /**
   * Whether an attempt that did not succeed is followed by another.
   *
   * @param failure null if the task asked for a retry
   */
  static boolean isRetried(Attempt attempt, @Nullable Throwable failure) {
    return isPassing(failure) || attempt.mustRetry() || !(attempt.isLast() || isTerminal(failure));
  }

  int nextAttempt(Key key) {
    State state = failing.get(key);
    return state == null ? 1 : state.failures + 1;
  }

  /** Whether a change is only the echo of a failed attempt's write. */
  boolean isEcho(Key key, Trigger trigger) {
    State state = failing.get(key);
    return state != null && state.writes.caused(trigger);
  }

  void succeeded(Key key) {
    failing.remove(key);
  }

  /** Returns the number of this retry, from which its delay follows. */
  int retried(Key key, List<Written> changes, @Nullable Throwable failure) {
    State state = remember(key, changes);
    state.failures += isPassing(failure) ? 0 : 1;
    return ++state.retries;
  }

  /** The next change starts from attempt 1, but the writes so far must not be that change. */
  void gaveUp(Key key, List<Written> changes) {
    State state = remember(key, changes);
    state.failures = 0;
    state.retries = 0;
  }

  private State remember(Key key, List<Written> changes) {
    State state = failing.computeIfAbsent(key, first -> new State());
    changes.forEach(state.writes::add);
    return state;
  }
}
