package dev.lull.controllers.fleet.schedule;

import dev.lull.controllers.fleet.api.Decision;
import dev.lull.model.Condition;
import java.util.List;

/**
 * What the scheduler decided. Scheduling again from these picks gives an equal result, so it causes
 * no second status write.
 *
 * @param target the number of members on which a rollout's budget is reckoned
 * @param condition {@code Scheduled}
 * @param decisions one for each member, and for each fixed name that is none, by name
 */
public record Schedule(Picks picks, int target, Condition condition, List<Decision> decisions) {}
