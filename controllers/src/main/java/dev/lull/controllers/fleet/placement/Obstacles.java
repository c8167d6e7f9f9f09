package dev.lull.controllers.fleet.placement;

import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.delivery.Messages;
import dev.lull.controllers.fleet.hub.Snapshot;
import dev.lull.model.Condition;
import java.util.Optional;

/** What on the hub keeps a placement from being applied, whatever its members say. */
final class Obstacles {
  private Obstacles() {}

  static Optional<Condition> first(
      Snapshot hub, Optional<String> tooLarge, Optional<String> emptied, Optional<String> damage) {
    return because("TooLarge", tooLarge)
        .or(() -> because("RevisionUnreadable", damage))
        .or(() -> because("HubUnreadable", hub.incomplete()))
        .or(() -> because("NothingSelected", emptied))
        .or(() -> selectors(hub));
  }

  /** A label selector may match nothing for a while, unless the whole placement is then empty. */
  private static Optional<Condition> selectors(Snapshot hub) {
    return hub.problems().stream()
        .filter(
            problem ->
                problem.reason() != SelectorProblem.Reason.NoMatch
                    || hub.content().objects().isEmpty())
        .findFirst()
        .flatMap(problem -> because(problem.reason().name(), Optional.of(problem.message())));
  }

  private static Optional<Condition> because(String reason, Optional<String> message) {
    return message.map(text -> Condition.of("Applied", false, reason, Messages.shorten(text)));
  }
}
