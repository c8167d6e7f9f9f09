package dev.lull.controllers.fleet.simulation;

import com.google.common.collect.ImmutableMap;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.sync.SimulatedMember;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** One member of the simulated fleet, and what the agent believes of it. */
final class FleetMember {
  final String name;
  final SimulatedMember cluster = new SimulatedMember();
  Map<String, String> labels = Map.of();
  List<MemberCluster.Taint> taints = List.of();
  int capacity = 100;

  /** Whether requests get through. The agent may not know yet that they do not. */
  boolean answers = true;

  /** From when its MemberCluster is not Ready, which may be in the future. */
  Optional<Instant> unreachableFrom = Optional.empty();

  Instant readySince = Instant.EPOCH;
  Optional<Work> work = Optional.empty();
  Optional<MemberReport> report = Optional.empty();
  Optional<Instant> untouchedSince = Optional.empty();

  /** Whether something has happened that calls for a pass. */
  boolean dirty;

  private final Map<Item, ObjectNode> trees = new HashMap<>();

  FleetMember(String name) {
    this.name = name;
  }

  Optional<Instant> unreachableSince(Instant now) {
    return unreachableFrom.filter(from -> !now.isBefore(from));
  }

  Map<String, String> selectorLabels() {
    return ImmutableMap.<String, String>builder()
        .putAll(labels)
        .put("stage", isCanary() ? "canary" : "production")
        .buildOrThrow();
  }

  boolean isCanary() {
    return name.equals("m0");
  }

  /** The replicas that it has been told to run. */
  int assignedReplicas() {
    return work.stream()
        .flatMap(it -> it.wanted().objects().stream())
        .filter(item -> item.id().kind().equals("Deployment"))
        .mapToInt(item -> SimulatedMember.replicasOf(tree(item)))
        .sum();
  }

  private ObjectNode tree(Item item) {
    return trees.computeIfAbsent(item, Item::tree);
  }

  Member asMember(Instant now) {
    Optional<Instant> since = unreachableSince(now);
    return new Member(
        new Candidate(
            name,
            since.isEmpty(),
            selectorLabels(),
            Map.of("cpu", String.valueOf(capacity)),
            taints),
        since.orElse(readySince));
  }

  /** The image that it has been told to run; empty if it is to write none. */
  String assignedImage() {
    return work.filter(it -> !it.onlyReportsDiff()).stream()
        .flatMap(it -> it.wanted().objects().stream())
        .filter(item -> item.id().kind().equals("Deployment"))
        .map(item -> SimulatedMember.imageOf(tree(item)))
        .findAny()
        .orElse("");
  }
}
