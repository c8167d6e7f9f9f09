package dev.lull.controllers.fleet.bundle;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.model.Json;
import dev.lull.model.LabelSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/**
 * The members that have one of some names and match a selector.
 *
 * @param names empty for any
 */
public record MemberChoice(List<String> names, LabelSelector labels) {
  /** Sorts the names, so that their order makes no change. */
  public MemberChoice {
    names = List.copyOf(new TreeSet<>(names));
  }

  /**
   * The merge patch for a policy of this type. The type cannot be changed, so names become an
   * affinity too wherever they can, and a later choice may be of either sort.
   */
  ObjectNode policyPatch(Policy.Type type) {
    ObjectNode policy = Json.object();
    if (type == Policy.Type.PickFixed) {
      checkArgument(
          !names.isEmpty() && labels.equals(LabelSelector.EVERYTHING),
          "The placement's type is PickFixed, so its members can be chosen only by name");
      return policy.set("clusterNames", Json.MAPPER.valueToTree(names));
    }
    List<LabelSelector.Requirement> requirements = new ArrayList<>(labels.matchExpressions());
    if (!names.isEmpty()) {
      requirements.add(new LabelSelector.Requirement(FleetApi.MEMBER_NAME_LABEL, "In", names));
    }
    LabelSelector both = new LabelSelector(labels.matchLabels(), requirements);
    ObjectNode affinity = policy.withObject("/affinity/clusterAffinity");
    String required = "requiredDuringSchedulingIgnoredDuringExecution";
    if (both.equals(LabelSelector.EVERYTHING)) {
      affinity.putNull(required);
    } else {
      affinity
          .putObject(required)
          .putArray("clusterSelectorTerms")
          .addObject()
          .set("labelSelector", Json.MAPPER.valueToTree(both));
    }
    return policy;
  }
}
