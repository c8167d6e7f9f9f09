package dev.lull.controllers.fleet.member;

import dev.lull.Source;
import dev.lull.controllers.fleet.api.Quantity;
import dev.lull.model.Change;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** The properties that a member's Nodes add up to. */
final class NodeProperties {
  /** A Node is mostly images and conditions, which are not kept. */
  static final Source<RawObject> SOURCE =
      Source.of(Kind.of("v1", "Node"))
          .keeping(
              "/status/capacity/cpu",
              "/status/capacity/memory",
              "/status/allocatable/cpu",
              "/status/allocatable/memory");

  private static final Map<String, String> SUMS =
      Map.of(
          "total-cpu", "/status/capacity/cpu",
          "total-memory", "/status/capacity/memory",
          "allocatable-cpu", "/status/allocatable/cpu",
          "allocatable-memory", "/status/allocatable/memory");

  private NodeProperties() {}

  static Map<String, String> of(List<RawObject> nodes) {
    List<ObjectNode> trees = nodes.stream().map(RawObject::tree).toList();
    Map<String, String> properties = new HashMap<>();
    properties.put("kubernetes-fleet.io/node-count", String.valueOf(nodes.size()));
    SUMS.forEach(
        (name, pointer) ->
            properties.put(
                "resources.kubernetes-fleet.io/" + name,
                trees.stream()
                    .flatMap(node -> Quantity.parse(node.at(pointer).asString("")).stream())
                    .reduce(BigDecimal.ZERO, BigDecimal::add)
                    .stripTrailingZeros()
                    .toPlainString()));
    return properties;
  }

  /** Whether a change is more than a heartbeat. */
  static boolean affectedBy(Change change) {
    RawObject before = change.before();
    RawObject after = change.after();
    return before == null
        || after == null
        || !before.tree().path("status").equals(after.tree().path("status"));
  }
}
