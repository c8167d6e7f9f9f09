package dev.lull.controllers.fleet.remote;

import dev.lull.Cluster;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Gathers the wake-ups that reports cause. Members write at different moments, and a placement
 * would otherwise be decided once for each of them.
 */
final class ReportWakes {
  private static final Key ALL = Key.of("reports");

  private final Map<Key, Wake> pending = new ConcurrentHashMap<>();
  private final AtomicBoolean owed = new AtomicBoolean();
  private final AtomicBoolean urgent = new AtomicBoolean();
  private final Waker placements;
  private final InstantSource clock;
  private final Pacer pacer;
  private final Loop loop;

  private record Wake(String cause, boolean background) {}

  ReportWakes(Cluster hub, FleetSettings.Intervals intervals, Waker placements) {
    this.placements = placements;
    this.clock = hub.clock();
    this.pacer = new Pacer(intervals.status().dividedBy(2));
    this.loop = hub.loop("wakes", 1, key -> flush());
  }

  /** As {@link Waker#wake}. */
  void wake(Key placement, String cause, boolean background) {
    Wake wake = new Wake(cause, background);
    Wake first = pending.putIfAbsent(placement, wake);
    if (first != null && first.background() && !background) {
      pending.put(placement, wake);
    }
    // The flush has the priority of its trigger, and passes that on.
    boolean raises = !background && !urgent.getAndSet(true);
    if (!owed.getAndSet(true) || raises) {
      loop.trigger(ALL, cause);
    }
  }

  private Outcome flush() {
    Instant now = clock.instant();
    Instant due = pacer.due(/* urgent= */ false);
    if (now.isBefore(due)) {
      return Outcome.requeueAfter(Duration.between(now, due));
    }
    owed.set(false);
    urgent.set(false);
    pacer.wrote(now, pending.size());
    for (Key placement : List.copyOf(pending.keySet())) {
      Optional.ofNullable(pending.remove(placement))
          .ifPresent(wake -> placements.wake(placement, wake.cause(), wake.background()));
    }
    return Outcome.done();
  }
}
