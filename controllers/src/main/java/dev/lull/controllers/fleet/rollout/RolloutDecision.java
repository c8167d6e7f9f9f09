package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.schedule.Schedule;
import java.time.Instant;
import java.util.List;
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
 * @param wakeAt when time alone may change the decision
 */
public record RolloutDecision(
    PlacementRecord record,
    boolean mustStore,
    List<MemberState> members,
    Set<String> outdated,
    Schedule schedule,
    Intake intake,
    List<Hold> holds,
    Optional<Blocker> blocker,
    Optional<Instant> wakeAt) {}
