package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.HUB;

import com.google.common.collect.Lists;
import dev.lull.testkit.Relay;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The faults of processes and of the network. */
final class Outages {
  private final Fleet fleet;
  private final Dice dice;

  record Outage(Step begin, Step end) {}

  Outages(Fleet fleet, Dice dice) {
    this.fleet = fleet;
    this.dice = dice;
  }

  /** One of each kind, in any order. */
  List<Outage> all() {
    int rate = dice.between(2_000, 20_000);
    Duration latency = Duration.ofMillis(dice.between(100, 600));
    List<Outage> outages =
        Lists.newArrayList(
            new Outage(
                new Step("kill", victim(), fleet::killReplica),
                new Step("start", "the killed replica", fleet::replaceKilled)),
            new Outage(
                new Step("pause", victim(), fleet::pauseReplica),
                new Step("resume", "the paused replica, once it is deposed", fleet::resumeDeposed)),
            server(),
            dice.oneIn(2) ? network("cut", Relay::cut) : network("refuse", Relay::refuse),
            network("stall", dice.oneIn(2) ? Relay::stall : Relay::stallAll),
            dice.oneIn(3)
                ? network("delay", relay -> relay.delay(latency))
                : network("throttle", relay -> relay.throttle(rate)));
    if (fleet.layout().sharded()) {
      outages.add(
          new Outage(
              new Step("add", "a shard", fleet::addReplica),
              new Step("stop", "the oldest shard", fleet::retireReplica)));
    }
    if (!fleet.layout().pulling().isEmpty()) {
      outages.add(memberAgent(dice.anyOf(fleet.layout().pulling())));
      outages.add(cutOff(dice.anyOf(fleet.layout().pulling())));
    }
    return dice.shuffled(outages);
  }

  private String victim() {
    return fleet.layout().sharded() ? "a shard" : "the leader";
  }

  private Outage memberAgent(String member) {
    return new Outage(
        new Step("kill member's agent", member, () -> fleet.agentOf(member).kill()),
        new Step("start member's agent", member, () -> fleet.agentOf(member).replaceIfKilled()));
  }

  /** It lasts until the hub has missed the member's heartbeats, if the hub is there to. */
  private Outage cutOff(String member) {
    Consumer<Relay> fault = dice.oneIn(2) ? Relay::refuse : Relay::stallAll;
    return new Outage(
        new Step("cut off", member, () -> fault.accept(fleet.wayTo(member))),
        new Step("reconnect", member, () -> fleet.reconnectOnceMissed(member)));
  }

  private Outage server() {
    TestCluster cluster = fleet.stage().cluster(dice.oneIn(3) ? HUB : dice.member());
    return new Outage(
        new Step("stop API server", cluster.name(), cluster::stop),
        new Step("start API server", cluster.name(), cluster::restart));
  }

  private Outage network(String kind, Consumer<Relay> fault) {
    String cluster = dice.oneIn(3) ? HUB : dice.member();
    String way =
        cluster.equals(HUB)
            ? "the way from " + victim() + " to the hub"
            : "the way between the hub and " + cluster;
    return new Outage(
        new Step(kind, way, () -> fault.accept(fleet.wayTo(cluster))),
        new Step("heal", "the ways to " + cluster, () -> fleet.heal(cluster)));
  }
}
