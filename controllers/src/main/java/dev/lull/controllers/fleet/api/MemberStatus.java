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
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record MemberStatus(
    List<Condition> conditions,
    String kubernetesVersion,
    String clusterId,
    Map<String, String> properties) {
  public MemberStatus {
    conditions = Defaults.list(conditions);
    kubernetesVersion = Defaults.text(kubernetesVersion);
    clusterId = Defaults.text(clusterId);
    properties = Defaults.map(properties);
  }

  /** Whether the condition {@code Ready} holds. */
  public boolean ready() {
    return conditions.stream().anyMatch(each -> each.type().equals("Ready") && each.holds());
  }
}
