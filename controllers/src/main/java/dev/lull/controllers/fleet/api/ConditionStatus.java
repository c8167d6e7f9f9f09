package dev.lull.controllers.fleet.api;

import dev.lull.model.Condition;
import java.util.List;
import java.util.Optional;

/** A status that has only conditions. */
public record ConditionStatus(List<Condition> conditions) {
  public ConditionStatus {
    conditions = Defaults.list(conditions);
  }

  /** Its condition of this type. */
  public Optional<Condition> condition(String type) {
    return conditions.stream().filter(each -> each.type().equals(type)).findFirst();
  }
}
