package dev.lull.controllers.fleet.placement;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.schedule.Holder;
import dev.lull.controllers.fleet.schedule.Rollout;
import dev.lull.controllers.fleet.store.PlacementRecord;
import dev.lull.controllers.fleet.store.PlacementRecord.Assignment;
import dev.lull.controllers.fleet.store.PlacementRecord.Revision;
import dev.lull.controllers.fleet.watch.Alarm;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns the steps of one placement's rollout into few changes to its record. */
final class Waves {
  private final FleetSettings.Intervals intervals;
  private @Nullable Instant firstFree;

  Waves(FleetSettings.Intervals intervals) {
    this.intervals = intervals;
  }

  /**
   * The assignments after the next step.
   *
   * @param admits whether a member may be written to from now on
   */
  static Map<String, Assignment> step(
      PlacementSpec spec,
      PlacementRecord record,
      int target,
      List<Standing> standings,
      Predicate<String> admits,
      Instant now,
      Alarm alarm) {
    Map<String, Assignment> members = new HashMap<>();
    List<Holder> holders = new ArrayList<>();
    long newest = record.newestNumber();
    for (Standing standing : standings) {
      if (!standing.isCleared()) {
        Assignment held = standing.assignment();
        Holder holder = standing.holder();
        // When an edit is taken back, the members that never got it are already there.
        long revision = sameContent(record, held.revision(), newest) ? newest : held.revision();
        boolean admitted = held.admitted() || (!held.leaving() && admits.test(holder.member()));
        members.put(
            holder.member(), new Assignment(revision, held.since(), held.leaving(), admitted));
        holders.add(new Holder(holder.member(), revision, holder.since(), holder.state()));
      }
    }
    if (spec.suspend() || newest == 0) {
      return members;
    }
    Set<String> picks = record.picks().members();
    Rollout rollout =
        spec.strategy().applyStrategy().type() == ApplyStrategy.Type.ReportDiff
            ? allAtOnce(picks, members, newest)
            : Rollout.next(spec.strategy().rollingUpdate(), picks, target, newest, holders, now);
    rollout.lookAgain().ifPresent(alarm::at);
    for (String member : Sets.union(rollout.add(), rollout.update())) {
      Assignment held = members.get(member);
      boolean admitted = held == null ? admits.test(member) : held.admitted();
      members.put(member, new Assignment(newest, now, false, admitted));
    }
    for (String member : rollout.remove()) {
      members.computeIfPresent(
          member, (name, held) -> new Assignment(held.revision(), now, true, held.admitted()));
    }
    return members;
  }

  private static boolean sameContent(PlacementRecord record, long one, long other) {
    Optional<String> digest = record.revision(one).map(Revision::digest);
    return digest.isPresent() && digest.equals(record.revision(other).map(Revision::digest));
  }

  /** Nothing is written, so nothing needs pacing. */
  private static Rollout allAtOnce(Set<String> picks, Map<String, Assignment> held, long newest) {
    Set<String> staying = Maps.filterValues(held, each -> !each.leaving()).keySet();
    Set<String> current =
        Maps.filterValues(held, each -> !each.leaving() && each.revision() == newest).keySet();
    return new Rollout(
        Sets.difference(picks, current).immutableCopy(),
        Set.of(),
        Sets.difference(staying, picks).immutableCopy(),
        Set.of(),
        Optional.empty());
  }

  /**
   * Whether a step should wait for members that are still at work. Otherwise each member that
   * became ready would cost a write. It waits as long again as the wave has taken so far.
   */
  boolean shouldGather(List<Standing> standings, Instant now, Alarm alarm) {
    if (standings.stream().noneMatch(Standing::isInFlight)) {
      return false;
    }
    Instant free = firstFree == null ? now : firstFree;
    firstFree = free;
    Instant began =
        standings.stream()
            .map(standing -> standing.assignment().since())
            .max(Comparator.naturalOrder())
            .orElse(free);
    Duration taken = Comparators.min(Duration.between(began, free), intervals.connectDeadline());
    Instant until = free.plus(Comparators.max(taken, intervals.status()));
    if (now.isBefore(until)) {
      alarm.at(until);
    }
    return now.isBefore(until);
  }

  /** Says that no step is waiting. */
  void caughtUp() {
    firstFree = null;
  }
}
