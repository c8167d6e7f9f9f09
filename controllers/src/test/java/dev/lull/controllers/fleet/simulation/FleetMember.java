package dev.lull.controllers.fleet.simulation;

import com.google.common.collect.ImmutableMap;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.sync.SimulatedMember;
import java.time.Duration;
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

  /** What the decider has assigned. See {@link #doing} for what has arrived. */
  Optional<Work> work = Optional.empty();

  Optional<MemberReport> report = Optional.empty();
  Optional<Instant> untouchedSince = Optional.empty();

  /** Whether something has happened that calls for a pass. */
  boolean dirty;

  /** Empty if the decider's own process serves it. */
  Optional<RemoteServer> server = Optional.empty();

  /** How long its work, and its report, travel if another process serves it. */
  Duration lag = Duration.ZERO;

  private final Map<Item, ObjectNode> trees = new HashMap<>();

  FleetMember(String name) {
    this.name = name;
  }

  boolean pulls() {
    return server.filter(it -> it.pulls).isPresent();
  }

  /** The work that its server has. */
  Optional<Work> doing() {
    return server.map(RemoteServer::work).orElse(work);
  }

  /** The last report that has reached the hub. */
  Optional<MemberReport> reported() {
    return server.map(RemoteServer::storedReport).orElse(report);
  }

  boolean canSync() {
    return server.map(RemoteServer::canSync).orElse(answers);
  }

  /** Drops what only its server's memory holds. */
  void forget() {
    report = Optional.empty();
    untouchedSince = Optional.empty();
  }

  /** Its server knows that nothing has been written for an assignment that it sees begin. */
  void noteAssignment(Optional<Work> before, Optional<Work> next) {
    if (next.isPresent()
        && before.filter(it -> next.get().since().isAfter(it.since())).isPresent()) {
      untouchedSince = next.map(Work::since);
    }
  }

  /** Makes its MemberCluster Ready. */
  void answersAgain(Instant now) {
    readySince = unreachableSince(now).isPresent() ? now : readySince;
    unreachableFrom = Optional.empty();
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
    return imageIn(work);
  }

  String imageIn(Optional<Work> some) {
    return some.filter(it -> !it.onlyReportsDiff()).stream()
        .flatMap(it -> it.wanted().objects().stream())
        .filter(item -> item.id().kind().equals("Deployment"))
        .map(item -> SimulatedMember.imageOf(tree(item)))
        .findAny()
        .orElse("");
  }
}
