package dev.lull.controllers.fleet.plan;

import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.sync.PlannedChange;
import dev.lull.model.Condition;
import java.util.List;

/**
 * What one placement would do, once its rollout has finished.
 *
 * @param placement its kind, namespace and name
 * @param scheduled the condition that the scheduler would give
 * @param problems with its selectors, its size, or reading the hub
 */
public record Plan(
    String placement,
    Condition scheduled,
    List<Decision> decisions,
    List<String> problems,
    List<Member> members) {

  /**
   * What would happen on one member.
   *
   * @param problem why nothing could be foreseen, or done; otherwise empty
   * @param fromAssignment whether it pulls, so that its live objects were not read, and the changes
   *     are those to what it is assigned
   */
  public record Member(
      String clusterName, String problem, List<PlannedChange> changes, boolean fromAssignment) {
    Member(String clusterName, String problem, List<PlannedChange> changes) {
      this(clusterName, problem, changes, /* fromAssignment= */ false);
    }
  }
}
