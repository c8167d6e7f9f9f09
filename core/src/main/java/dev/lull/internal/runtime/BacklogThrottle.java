package dev.lull.internal.runtime;

import com.google.common.base.Ticker;
import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Pauses the backlog of all of a manager's loops while new work runs in any of them. A place at the
 * head of a queue is not enough: new work would still share the processors with every other worker.
 *
 * <p>Pauses are paid from a credit that builds up between them. So new work that hangs or never
 * lets up takes a quarter of the backlog's time at most.
 */
final class BacklogThrottle {
  private static final long FULL_CREDIT = Duration.ofSeconds(1).toNanos();
  private static final int RUNNING_PER_PAUSED = 3;

  private final Ticker ticker;
  private final Set<Object> claims = new HashSet<>();
  private final Set<Runnable> paused = new HashSet<>();
  private long credit = FULL_CREDIT;
  private long creditUpdatedAt;

  BacklogThrottle(Ticker ticker) {
    this.ticker = ticker;
    this.creditUpdatedAt = ticker.read();
  }

  /** Says that new work runs, until the result or the owner is cancelled. */
  Cancellable claim(Scope owner) {
    Object claim = new Object();
    synchronized (this) {
      claims.add(claim);
    }
    Cancellable tie = owner.onCancel(() -> release(claim));
    return () -> {
      tie.cancel();
      release(claim);
    };
  }

  /**
   * Pauses a loop's backlog if it should wait, and says when to ask again; zero if it may start.
   *
   * @param resume is run if the new work ends sooner, and must take no loop's lock
   */
  synchronized Duration pause(Runnable resume) {
    updateCredit();
    // A pause needs half the credit, so steady new work does not stop and start a backlog
    // constantly.
    if (claims.isEmpty() || (paused.isEmpty() && credit < FULL_CREDIT / 2)) {
      return Duration.ZERO;
    }
    paused.add(resume);
    return Duration.ofNanos(credit);
  }

  private synchronized void release(Object claim) {
    if (claims.remove(claim) && claims.isEmpty()) {
      updateCredit();
      paused.forEach(Runnable::run);
      paused.clear();
    }
  }

  private void updateCredit() {
    long now = ticker.read();
    long passed = now - creditUpdatedAt;
    long spent = paused.isEmpty() ? 0 : Math.min(passed, credit);
    if (spent == credit) {
      paused.clear(); // The credit has run out, and each paused loop's own timer resumes it.
    }
    credit = Math.min(FULL_CREDIT, credit - spent + (passed - spent) / RUNNING_PER_PAUSED);
    creditUpdatedAt = now;
  }
}
