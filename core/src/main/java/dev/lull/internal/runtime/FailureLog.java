package dev.lull.internal.runtime;

import dev.lull.TerminalException;
import dev.lull.internal.http.Failures;
import dev.lull.model.AlreadyOwnedException;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a failed attempt as loudly as it deserves. */
final class FailureLog {
  // Users set the level of these lines by the loop's class.
  private static final Logger log = LoggerFactory.getLogger(WorkLoop.class);

  private FailureLog() {}

  /** Returns the reason, as one line. */
  static String report(String loop, Attempt attempt, Throwable failure, Duration timeLimit) {
    Key key = attempt.work().key();
    boolean overdue = attempt.elapsed().compareTo(timeLimit) >= 0;
    boolean expected = failure instanceof ApiException || failure instanceof TerminalException;
    String why =
        (overdue
                ? "ran past its time limit of " + timeLimit
                : Failures.oneLine(expected ? "" + failure.getMessage() : failure.toString()))
            + (Retries.isRetried(attempt, failure) ? "" : " (not retried)");
    if (overdue || !expected) {
      log.error("{} failed on {}: {}", loop, key, why, failure);
    } else if (failure instanceof ApiException refusal && isRoutine(attempt, refusal)) {
      log.debug("{} will retry {}: {}", loop, key, why);
    } else {
      log.warn("{} failed on {}: {}", loop, key, why);
    }
    return why;
  }

  /** A lost Lease, a write conflict, or a retry that finds a child still somebody else's. */
  private static boolean isRoutine(Attempt attempt, ApiException refusal) {
    return Retries.isRetried(attempt, refusal)
        && (refusal instanceof AlreadyOwnedException
            ? attempt.triggers().contains(Trigger.RETRY)
            : refusal.reason().equals("NotLeader") || refusal.code() == 409);
  }
}
