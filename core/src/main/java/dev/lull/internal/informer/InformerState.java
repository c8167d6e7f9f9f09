package dev.lull.internal.informer;

import dev.lull.model.Freshness;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One informer's {@link Freshness}. Each call for a catch-up begins a round, and only a list or a
 * {@link VersionCheck} of the present round makes the informer current. A failure is logged once,
 * however often it recurs.
 */
final class InformerState {
  private static final Logger log = LoggerFactory.getLogger(InformerState.class);
  private static final Freshness CURRENT = new Freshness(Freshness.State.CURRENT, "");

  private final String name;
  private final Runnable onChange;
  private volatile Freshness freshness =
      new Freshness(Freshness.State.SYNCING, "the first list is under way");
  private long round;
  private long listedRound;
  private volatile long notCurrentSince = System.nanoTime();
  private boolean failureLogged;

  InformerState(String name, Runnable onChange) {
    this.name = name;
    this.onChange = onChange;
  }

  Freshness freshness() {
    return freshness;
  }

  boolean isNotServed() {
    return freshness.state() == Freshness.State.NOT_SERVED;
  }

  /** Whether a round has begun since the last list did. */
  synchronized boolean needsList() {
    return listedRound != round;
  }

  synchronized void beginList() {
    listedRound = round;
  }

  double secondsStale() {
    return freshness.isCurrent() ? 0 : (System.nanoTime() - notCurrentSince) / 1e9;
  }

  /** Returns its number. */
  long beginRound() {
    long begun;
    synchronized (this) {
      begun = ++round;
      if (!freshness.isCurrent()) {
        return begun;
      }
      leaveCurrent(new Freshness(Freshness.State.CATCHING_UP, "listing again as the new leader"));
    }
    onChange.run();
    return begun;
  }

  /** Ends a round with no list. False, with no effect, if anything has happened since it began. */
  boolean confirm(long begun) {
    synchronized (this) {
      if (begun != round || !needsList() || freshness.state() != Freshness.State.CATCHING_UP) {
        return false;
      }
      listedRound = round;
      freshness = CURRENT;
    }
    onChange.run();
    return true;
  }

  /**
   * Marks the informer current. False, with no effect, if a round has begun since the last list.
   */
  boolean becomeCurrent() {
    synchronized (this) {
      if (needsList() || freshness.isCurrent()) {
        return !needsList();
      }
      freshness = CURRENT;
      if (failureLogged) {
        failureLogged = false;
        log.info("{} is in step again", name);
      }
    }
    onChange.run();
    return true;
  }

  /** A routine failure makes the informer as stale as any, but is not logged. */
  void fail(Freshness failed, boolean routine) {
    synchronized (this) {
      if (!routine && (!failureLogged || failed.state() != freshness.state())) {
        failureLogged = true;
        log.warn("{} is out of step: {}", name, failed.reason());
      }
      if (failed.equals(freshness)) {
        return;
      }
      leaveCurrent(failed);
    }
    onChange.run();
  }

  private void leaveCurrent(Freshness next) {
    if (freshness.isCurrent()) {
      notCurrentSince = System.nanoTime();
    }
    freshness = next;
  }
}
