package dev.lull.controllers.fleet.remote;

import com.google.common.collect.Comparators;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.WakeTime;
import java.time.Instant;
import java.util.Optional;

/**
 * What this process has seen of one pulling member.
 *
 * @param sheet its last report that could be read; empty if the newest cannot
 * @param damage why the newest cannot be read; empty if it can
 * @param heard when its report or heartbeat last changed
 * @param cluster the one that sent the last heartbeat that this process saw
 * @param watchedSince since when no change can have been missed
 */
public record Presence(
    ReportSheet sheet,
    String damage,
    Optional<Instant> heard,
    Optional<String> cluster,
    Instant watchedSince) {
  /** Whether a pulling member has shown lately that it is there. */
  public boolean isAlive(Instant now, FleetSettings.Intervals intervals) {
    return heard.filter(time -> now.isBefore(time.plus(Heartbeat.timeout(intervals)))).isPresent();
  }

  /** From when a pulling member counts as unreachable, unless it is heard before. */
  public Instant silentFrom(FleetSettings.Intervals intervals) {
    return Comparators.max(heard.orElse(watchedSince), watchedSince)
        .plus(Heartbeat.timeout(intervals));
  }

  /**
   * Whether the sheet can be taken for how the member is now. One that was there when this process
   * started may be of any age, until the member vouches for it with a heartbeat.
   */
  boolean isBelieved(Instant now, FleetSettings.Intervals intervals, WakeTime wake) {
    heard
        .map(time -> time.plus(Heartbeat.timeout(intervals)))
        .filter(now::isBefore)
        .ifPresent(wake::at);
    return isAlive(now, intervals);
  }
}
