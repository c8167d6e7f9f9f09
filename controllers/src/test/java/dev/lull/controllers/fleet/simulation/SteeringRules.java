package dev.lull.controllers.fleet.simulation;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementEviction;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Distribution;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.rollout.Intake;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks stages, pauses, undos and moves against the work that members are given. */
final class SteeringRules {
  private final World world;

  /** The contents that may go past the canary, by digest, and from when. */
  private final Map<String, Instant> cleared = new HashMap<>();

  private final Map<String, Instant> askedAt = new HashMap<>();
  private final Map<String, Integer> replicas = new HashMap<>();
  private final Set<String> failedOver = new HashSet<>();
  private String undone = "";
  private long failed;

  /** Under ReportDiff, assignments cease to say what runs. */
  private boolean reportedDiffs;

  SteeringRules(World world) {
    this.world = world;
  }

  private PlacementRecord record() {
    return world.decision.record();
  }

  private String digest(long revision) {
    return record().revision(revision).map(Revision::digest).orElse("");
  }

  void approved() {
    String digest = digest(record().progress().target());
    cleared.merge(
        digest,
        askedAt.getOrDefault(digest, Instant.EPOCH).plus(ControlObjects.SOAK),
        Comparators::min);
  }

  void undone(long to) {
    String hub = world.proposal.content().digest();
    boolean effective =
        record().revision(to).isPresent()
            && !digest(to).equals(hub)
            && record().revision(to).orElseThrow().released();
    undone =
        effective
                && hub.equals(digest(record().newestNumber()))
                && world.decision.intake() instanceof Intake.Current
            ? hub
            : "";
  }

  void edited() {
    undone = "";
  }

  /** Judges one decision, which has given these members new assignments. */
  void decided(List<FleetMember> reassigned) {
    Strategy strategy = world.spec().strategy();
    boolean staged =
        strategy.type() == Strategy.Type.External
            || strategy.stagedUpdateStrategyName().equals("canary");
    String target = digest(record().progress().target());
    if (!staged || strategy.applyStrategy().onlyReportsDiff()) {
      cleared.put(target, Instant.EPOCH);
    } else if (world.status.rollout().stages().stream()
        .anyMatch(it -> !it.approvalRequest().isEmpty())) {
      askedAt.putIfAbsent(target, world.now.minusMillis(2));
    }
    for (FleetMember member : reassigned) {
      if (member.work.orElseThrow().goal() == Work.Goal.REMOVE) {
        checkDeparture(member);
      } else if (!member.assignedImage().isEmpty()) {
        checkUpdate(member, staged);
      }
    }
    checkFailovers();
    checkReplicas(reassigned);
    failed = record().release().hasFailed() ? record().progress().target() : 0;
  }

  private void checkUpdate(FleetMember member, boolean staged) {
    Assignment held = record().members().get(member.name);
    String content = digest(held.revision());
    // A member that is taken back, or that a wave has missed, keeps what it had.
    if (member.assignedImage().equals(member.cluster.image())
        || held.revision() != record().progress().target()
        || held.phase() == Assignment.Phase.ARRIVING) {
      return;
    }
    Rules.check(
        !staged
            || member.isCanary()
            || !world.now.isBefore(cleared.getOrDefault(content, Instant.MAX)),
        "%s got %s before the canary's wait and approval",
        member.name,
        member.assignedImage());
    Rules.check(
        !content.equals(undone), "%s got %s, which is undone", member.name, member.assignedImage());
    boolean running = !member.cluster.image().isEmpty();
    Rules.check(
        !running || held.revision() != failed || !record().release().hasFailed(),
        "%s got a revision that has failed",
        member.name);
    boolean seenBefore =
        record().revisions().stream()
            .anyMatch(it -> it.number() < held.revision() && it.digest().equals(content));
    Rules.check(
        !running || !world.spec().paused() || seenBefore,
        "%s got %s while paused",
        member.name,
        member.assignedImage());
  }

  private void checkDeparture(FleetMember member) {
    Policy policy = world.spec().policy();
    if (policy.placementType() != Policy.Type.PickN
        || !record().distribution().departures().containsKey(member.name)
        || isSurgeless()
        || !member.cluster.isServing()) {
      return;
    }
    long others =
        world.members.stream()
            .filter(it -> it.work.filter(work -> work.goal() == Work.Goal.PLACE).isPresent())
            .filter(
                it ->
                    !it.cluster.image().isEmpty()
                        && (it.cluster.isServing()
                            || record().members().get(it.name).phase() == Assignment.Phase.HOLDING))
            .count();
    Rules.check(
        others >= record().picks().members().size(),
        "%s was cleared before its replacement ran",
        member.name);
  }

  private boolean isSurgeless() {
    return world.spec().strategy().rollingUpdate().maxSurge().amount() == 0;
  }

  private void checkFailovers() {
    Set<String> now =
        Maps.filterValues(
                record().distribution().departures(), Distribution.Departure.FAILOVER::equals)
            .keySet();
    long silent =
        world.members.stream().filter(it -> it.unreachableSince(world.now).isPresent()).count();
    for (String name : Sets.difference(now, failedOver)) {
      Instant tolerated = world.now.minusSeconds(world.spec().failover().tolerationSeconds());
      Rules.check(
          world.member(name).unreachableSince(tolerated).isPresent(),
          "%s was failed over too soon",
          name);
      Rules.check(
          2 * silent <= world.members.size(),
          "%s was failed over while most members were lost",
          name);
    }
    failedOver.retainAll(now);
    failedOver.addAll(now);
  }

  /** While every member runs what it has been given, no share shrinks before others have grown. */
  private void checkReplicas(List<FleetMember> reassigned) {
    reportedDiffs |= world.spec().strategy().applyStrategy().onlyReportsDiff();
    boolean shrunk =
        reassigned.stream()
            .anyMatch(
                it ->
                    it.assignedReplicas() < replicas.getOrDefault(it.name, 0)
                        && it.cluster.available() > it.assignedReplicas());
    boolean calm =
        world.members.stream()
            .allMatch(it -> it.answers && (it.cluster.image().isEmpty() || it.cluster.isServing()));
    if (shrunk && calm && world.spec().replicaSplit() != null && !isSurgeless() && !reportedDiffs) {
      int running =
          world.members.stream()
              .mapToInt(it -> Math.min(it.cluster.available(), it.assignedReplicas()))
              .sum();
      int before =
          world.members.stream()
              .mapToInt(it -> Math.min(it.cluster.available(), replicas.getOrDefault(it.name, 0)))
              .sum();
      Rules.check(
          running >= Math.min(before, HubState.REPLICAS) || record().picks().members().isEmpty(),
          "Only %s replicas were left running",
          running);
    }
    reassigned.forEach(it -> replicas.put(it.name, it.assignedReplicas()));
  }

  /** In the end the shares add up, and every eviction has its answer. */
  void checkConverged() {
    int running =
        record().picks().members().stream()
            .mapToInt(name -> world.member(name).cluster.available())
            .sum();
    int copies = world.spec().replicaSplit() == null ? record().picks().members().size() : 1;
    Rules.check(running == copies * HubState.REPLICAS, "In the end, %s replicas run", running);
    Rules.check(
        world.objects.evictions.stream().allMatch(ClusterResourcePlacementEviction::isOver),
        "An eviction never ended");
  }
}
