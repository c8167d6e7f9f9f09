package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.HUB;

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
    return dice.shuffled(
        List.of(
            new Outage(
                new Step("kill", "the leader", fleet::killLeader),
                new Step("start", "the killed replica", fleet::replaceKilled)),
            new Outage(
                new Step("pause", "the leader", fleet::pauseLeader),
                new Step("resume", "the paused replica, once it is deposed", fleet::resumeDeposed)),
            server(),
            dice.oneIn(2) ? network("cut", Relay::cut) : network("refuse", Relay::refuse),
            network("stall", dice.oneIn(2) ? Relay::stall : Relay::stallAll),
            dice.oneIn(3)
                ? network("delay", relay -> relay.delay(latency))
                : network("throttle", relay -> relay.throttle(rate))));
  }

  private Outage server() {
    TestCluster cluster = fleet.stage().cluster(dice.oneIn(3) ? HUB : dice.member());
    return new Outage(
        new Step("stop API server", cluster.name(), cluster::stop),
        new Step("start API server", cluster.name(), cluster::restart));
  }

  private Outage network(String kind, Consumer<Relay> fault) {
    String cluster = dice.oneIn(3) ? HUB : dice.member();
    return new Outage(
        new Step(kind, "the leader's way to " + cluster, () -> fault.accept(fleet.wayTo(cluster))),
        new Step("heal", "the ways to " + cluster, () -> fleet.heal(cluster)));
  }
}
