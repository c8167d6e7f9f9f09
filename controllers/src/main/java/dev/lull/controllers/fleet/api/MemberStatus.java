package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.Condition;
import java.util.List;
import java.util.Map;

/**
 * What the agent knows of a member.
 *
 * @param clusterId the UID of its {@code kube-system} namespace
 * @param properties quantities observed from its Nodes
 * @param orphans the first of the objects that bear the marks of a placement that does not exist
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record MemberStatus(
    List<Condition> conditions,
    String kubernetesVersion,
    String clusterId,
    Map<String, String> properties,
    List<ObjectId> orphans,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int orphanTotal) {
  public MemberStatus {
    conditions = Defaults.list(conditions);
    kubernetesVersion = Defaults.text(kubernetesVersion);
    clusterId = Defaults.text(clusterId);
    properties = Defaults.map(properties);
    orphans = Defaults.list(orphans);
  }

  /** A copy with this condition alone. */
  public MemberStatus with(Condition ready) {
    return with(List.of(ready));
  }

  /** A copy with these conditions alone. */
  public MemberStatus with(List<Condition> others) {
    return new MemberStatus(others, kubernetesVersion, clusterId, properties, orphans, orphanTotal);
  }

  /** Whether the condition {@code Ready} holds. */
  public boolean ready() {
    return conditions.stream().anyMatch(each -> each.type().equals("Ready") && each.holds());
  }
}
