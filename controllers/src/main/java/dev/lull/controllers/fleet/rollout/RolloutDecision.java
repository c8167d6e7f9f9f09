package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.schedule.Schedule;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What is to happen next to one placement.
 *
 * @param mustStore whether the record must be stored before the members get their work; otherwise
 *     it differs at most in what can be worked out again
 * @param members each member's work under that record, and its report on it
 * @param outdated the picked members that are not assigned what the newest revision makes for them
 * @param intake what became of the hub's content
 * @param holds the changes that wait to be confirmed
 * @param blocker why the next wave does not start, if one is needed
 * @param runs by name, those that are not over
 * @param evictions by name, those that are not over and could be judged
 * @param wakeAt when time alone may change the decision
 */
public record RolloutDecision(
    PlacementRecord record,
    boolean mustStore,
    List<MemberState> members,
    Set<String> outdated,
    Schedule schedule,
    List<Candidate> picked,
    Intake intake,
    List<Hold> holds,
    Optional<Blocker> blocker,
    Map<String, RunState> runs,
    Map<String, EvictionState> evictions,
    Optional<Instant> wakeAt) {}
