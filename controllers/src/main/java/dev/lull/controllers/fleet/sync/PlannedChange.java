package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.ObjectId;
import java.util.List;

/**
 * What a pass would do to one object on a member.
 *
 * @param message why it would be refused or must wait; otherwise empty
 * @param differences the fields that would change; for a refusal, the first of those that differ
 */
public record PlannedChange(
    Action action, ObjectId object, String message, List<Difference> differences) {

  /** The things that can be done. */
  public enum Action {
    Create,
    Update,
    Replace,
    Adopt,
    Delete,
    Release,
    Refuse
  }

  /** One with nothing more to say. */
  public static PlannedChange of(Action action, ObjectId object) {
    return new PlannedChange(action, object, "", List.of());
  }
}
