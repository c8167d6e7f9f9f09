package dev.lull.controllers.fleet.schedule;

import dev.lull.controllers.fleet.api.Decision;
import dev.lull.model.Condition;
import java.util.List;
import java.util.Set;

/**
 * What the scheduler decided. Scheduling again from these picks gives an equal result, so it causes
 * no second status write.
 *
 * @param awaited the members that are not picked only because they are not Ready, by name
 * @param condition {@code Scheduled}
 * @param decisions one for each member, and for each fixed name that is none, by name
 * @param emptyTerms the cluster names and required terms that match no member
 */
public record Schedule(
    Picks picks,
    List<String> awaited,
    Condition condition,
    List<Decision> decisions,
    Set<String> emptyTerms) {}
