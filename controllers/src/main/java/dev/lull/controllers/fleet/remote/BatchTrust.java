package dev.lull.controllers.fleet.remote;

import dev.lull.controllers.fleet.model.WakeTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Says whether a pushed member's stored sheet can be taken for how the member is now. One that was
 * there when this process started may be of any age, until its replica has checked all of it.
 */
final class BatchTrust {
  private final Duration timeToCheck;
  private final Set<String> checked = ConcurrentHashMap.newKeySet();
  private volatile Instant allChecked;

  /** A replica checks or drops a member's stored reports within this time of taking it. */
  BatchTrust(Instant start, Duration timeToCheck) {
    this.timeToCheck = timeToCheck;
    this.allChecked = start.plus(timeToCheck);
  }

  /** Notes that a member's sheet was written or confirmed. */
  void heard(String member, ReportBatch.Numbered sheet) {
    if (!sheet.partial()) {
      checked.add(member);
    }
  }

  /**
   * Notes that the caches have caught up, as they do when slots are taken. Replicas that follow a
   * crash all wait for their slots, so their checks begin only then.
   */
  void caughtUp(Instant now) {
    if (now.isBefore(allChecked)) {
      allChecked = now.plus(timeToCheck);
    }
  }

  boolean holds(String member, Instant now, WakeTime wake) {
    if (checked.contains(member) || !now.isBefore(allChecked)) {
      return true;
    }
    wake.at(allChecked);
    return false;
  }

  void forget(String member) {
    checked.remove(member);
  }
}
