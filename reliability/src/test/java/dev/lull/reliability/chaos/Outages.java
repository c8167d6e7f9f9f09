package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.HUB;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.reliability.stage.Etcd;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Relay;
import java.time.Duration;
import java.util.function.Consumer;

/** The faults that begin and end in the midst of a storm. */
final class Outages {
  private final Fleet fleet;
  private final Stage stage;
  private final Dice dice;

  record Outage(Step begin, Step end) {}

  Outages(Fleet fleet, Dice dice) {
    this.fleet = fleet;
    this.stage = fleet.stage();
    this.dice = dice;
  }

  Outage of(Fault fault) {
    return switch (fault) {
      case KILL ->
          new Outage(
              new Step("kill", victim(), fleet::killReplica),
              new Step("start", "the killed replica", fleet::replaceKilled));
      case PAUSE ->
          new Outage(
              new Step("pause", victim(), fleet::pauseReplica),
              new Step("resume", "the paused replica, once it is deposed", fleet::resumeDeposed));
      case CUT -> dice.oneIn(2) ? network("cut", Relay::cut) : network("refuse", Relay::refuse);
      case STALL -> network("stall", dice.oneIn(2) ? Relay::stall : Relay::stallAll);
      case SLOW -> slow();
      case SERVER -> server();
      case STARVE ->
          pastTheLease(
              new Step("starve", victim(), fleet::starveReplica),
              new Step("feed", "the starved replica", fleet::feedStarved));
      case FULL_ETCD -> fullEtcd();
      case NEW_SHARD ->
          new Outage(
              new Step("add", "a shard", fleet::addReplica),
              new Step("stop", "the oldest shard", fleet::retireReplica));
      case KILL_MEMBER_AGENT -> memberAgent(dice.anyOf(fleet.layout().pulling()));
      case CUT_OFF_MEMBER -> cutOff(dice.anyOf(fleet.layout().pulling()));
      case RESTORE, UPGRADE -> throw new IllegalArgumentException(fault + " is maintenance");
    };
  }

  private String victim() {
    return fleet.layout().sharded() ? "a shard" : "the leader";
  }

  private Outage slow() {
    int rate = dice.between(2_000, 20_000);
    Duration latency = Duration.ofMillis(dice.between(100, 600));
    return dice.oneIn(3)
        ? network("delay", relay -> relay.delay(latency))
        : network("throttle", relay -> relay.throttle(rate));
  }

  private Outage fullEtcd() {
    boolean ofMembers = dice.oneIn(3);
    Etcd etcd = ofMembers ? stage.membersEtcd() : stage.hubEtcd();
    String whose = ofMembers ? "the members'" : "the hub's";
    return pastTheLease(
        new Step("fill etcd", whose, etcd::runOutOfSpace),
        new Step(
            "mend etcd",
            whose,
            () -> {
              stage.journal().catchUp(); // Or compaction could take what it has yet to read.
              etcd.makeSpace();
            }));
  }

  /** One that lasts at least twice as long as a Lease. */
  private static Outage pastTheLease(Step begin, Step end) {
    return lasting(Fleet.LEASE.multipliedBy(2), begin, end);
  }

  private static Outage lasting(Duration least, Step begin, Step end) {
    Stopwatch watch = Stopwatch.createUnstarted();
    Runnable start =
        () -> {
          watch.start();
          begin.action().run();
        };
    Runnable finish =
        () -> {
          Uninterruptibles.sleepUninterruptibly(least.minus(watch.elapsed()));
          end.action().run();
        };
    return new Outage(
        new Step(begin.kind(), begin.detail(), start), new Step(end.kind(), end.detail(), finish));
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
    String cluster = dice.oneIn(3) ? HUB : dice.member();
    return new Outage(
        new Step("stop API server", cluster, () -> stage.stopServer(cluster)),
        new Step("start API server", cluster, stage::startServers));
  }

  private Outage network(String kind, Consumer<Relay> fault) {
    String cluster = dice.oneIn(3) ? HUB : dice.member();
    String way =
        cluster.equals(HUB)
            ? "the way from " + victim() + " to the hub"
            : "the way between the hub and " + cluster;
    // Some outlast a Lease, and the time after which status calls a cluster unreachable.
    return lasting(
        Duration.ofSeconds(dice.between(0, 7)),
        new Step(kind, way, () -> fault.accept(fleet.wayTo(cluster))),
        new Step("heal", "the ways to " + cluster, () -> fleet.heal(cluster)));
  }
}
