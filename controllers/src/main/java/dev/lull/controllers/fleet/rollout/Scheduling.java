package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.controllers.fleet.model.Distribution;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.schedule.Picks;
import dev.lull.controllers.fleet.schedule.Schedule;
import dev.lull.controllers.fleet.schedule.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the scheduler, applies departures, and holds a policy edit that looks like a typo. */
final class Scheduling {
  private List<Object> lastInputs = List.of();
  private @Nullable Schedule last;

  record Result(
      PlacementRecord record,
      Schedule schedule,
      Optional<Hold> hold,
      Map<String, EvictionState> evictions) {}

  Result schedule(Inputs in, List<MemberState> states, WakeTime wake) {
    PlacementRecord record = in.record();
    Policy policy = in.spec().policy();
    Departures departures = new Departures(in, states);
    List<Candidate> candidates = departures.candidates();
    List<Object> inputs = List.of(policy, candidates, record.picks());
    if (last == null || !inputs.equals(lastInputs)) {
      last = Scheduler.schedule(policy, candidates, record.picks());
      lastInputs = inputs;
    }
    Optional<Hold> hold = typo(in, last);
    if (hold.isPresent()) {
      Schedule kept = Scheduler.unchanged(policy, candidates, record.picks());
      return new Result(record.with(kept.picks()), kept, hold, Map.of());
    }
    // Nothing moves on a decision that is not stored.
    Schedule next = in.proposal().isEmpty() ? last : departures.apply(last, wake);
    Distribution distribution =
        new Distribution(
            departures.departures(), ReplicaShares.capacities(in, next.picks().members()));
    return new Result(
        record
            .with(next.picks())
            .with(record.baseline().withEmptyTerms(last.emptyTerms()))
            .with(distribution),
        next,
        hold,
        departures.evictions());
  }

  private static Optional<Hold> typo(Inputs in, Schedule next) {
    Picks before = in.record().picks();
    Set<String> picked = next.picks().members();
    boolean drops =
        !before.policyDigest().equals(next.picks().policyDigest())
            && before.members().stream()
                .anyMatch(name -> in.members().containsKey(name) && !picked.contains(name));
    Set<String> newlyEmpty =
        Sets.difference(next.emptyTerms(), in.record().baseline().emptyTerms());
    boolean nobody = picked.isEmpty() && !next.condition().holds();
    if (!drops || (newlyEmpty.isEmpty() && !nobody)) {
      return Optional.empty();
    }
    Hold hold =
        Hold.of(
            Hold.Cause.EMPTY_POLICY,
            newlyEmpty.isEmpty() ? List.of("the policy") : List.copyOf(newlyEmpty),
            next.picks().policyDigest(),
            in.placement().metadata().generation());
    return Optional.of(hold).filter(it -> !it.token().equals(in.placement().confirmation()));
  }
}
