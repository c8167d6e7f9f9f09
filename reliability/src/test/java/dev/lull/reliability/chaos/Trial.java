package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.MEMBERS;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.Budgets;
import dev.lull.reliability.oracle.Deletions;
import dev.lull.reliability.oracle.History;
import dev.lull.reliability.oracle.Holdings;
import dev.lull.reliability.oracle.Silence;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Request;
import dev.lull.testkit.TestCluster;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import tools.jackson.databind.node.ObjectNode;

/** One seed, from setting its scene to taking it down. A failure tells the seed and its history. */
final class Trial {
  private static final String CONFIRM = "fleet.lull.dev/confirm";
  private static final Pattern CONFIRMATION = Pattern.compile(CONFIRM + "=(\\w+)");
  private static final Duration POLL = Duration.ofMillis(300);

  final Dice dice;
  final Scene scene;

  private final long seed;
  private final Fleet fleet;
  private final Stage stage;
  private final Admin hub;
  private final Map<String, AuditLog> audits;
  private final Chronicle chronicle;
  private final Multiset<String> taken = HashMultiset.create();
  private final List<History> judged = new ArrayList<>();
  private Supplier<History> whole;
  private Supplier<History> sinceSettled;

  Trial(Fleet fleet, long seed) {
    this.seed = seed;
    this.fleet = fleet;
    stage = fleet.stage();
    hub = stage.hub();
    dice = new Dice(seed);
    scene = new Scene(dice);
    audits =
        Map.copyOf(
            Maps.transformValues(
                Maps.uniqueIndex(stage.clusters(), TestCluster::name),
                cluster -> cluster.audit().mark()));
    chronicle = new Chronicle(stage.journal(), scene);
    whole = stage.journal().record(scene::covers);
    sinceSettled = whole;
  }

  /** Places the scene. Each member has objects of its own, some under names that the hub uses. */
  void begin() {
    MemberEdits members = new MemberEdits(stage, scene, dice);
    MEMBERS.forEach(fleet::join);
    scene.content().forEach(hub::apply);
    String host = dice.member();
    take(members.create(host, scene.namespace(scene.web)));
    take(members.create(host, scene.configMap(scene.web, "c")));
    scene.placements().forEach(hub::apply);
    settle(Duration.ZERO);
    for (String member : MEMBERS) {
      take(members.create(member, scene.configMap(scene.team, "own")));
      take(members.create(member, scene.gadget("own")));
    }
    whole = stage.journal().record(scene::covers);
  }

  void play(List<Step> steps) {
    for (Step step : steps) {
      take(step);
      if (!step.kind().equals("roll out") && !step.kind().equals("wait")) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(dice.between(0, 250)));
      }
    }
  }

  void take(Step step) {
    fleet.supervise();
    chronicle.note(step.toString());
    try {
      step.action().run();
      taken.add(step.kind());
    } catch (UncheckedIOException | IllegalStateException | IllegalArgumentException refused) {
      chronicle.note("  refused: " + refused.getMessage());
    } catch (ConditionTimeoutException e) {
      throw failure(List.of(e.getMessage()));
    }
  }

  /**
   * Asks the oracle, once the members hold what they should and the agent has been silent for a
   * while. An unsafe act fails at once.
   *
   * @return how long it was until the members were right and the silence began
   */
  Duration settle(Duration silence) {
    chronicle.note("The driver waits for the fleet to settle");
    Instant start = Instant.now();
    Instant deadline = start.plus(Stage.PATIENCE);
    Instant lastWrong = start;
    while (true) {
      fleet.supervise();
      confirmHolds();
      History past = sinceSettled.get();
      List<String> unsafe = new ArrayList<>(Deletions.check(past));
      unsafe.addAll(Budgets.check(past));
      List<String> pending = new ArrayList<>(Holdings.check(whole.get()));
      Instant now = Instant.now();
      if (!pending.isEmpty()) {
        lastWrong = now;
      } else if (!silence.isZero()) {
        for (AuditLog log : audits.values()) {
          pending.addAll(
              Silence.check(log.requests(), now.minus(silence), fleet.layout().replicas()));
        }
        if (!fleet.isLedSince(now.minusSeconds(2))) {
          pending.add("An agent is starting, or a Lease is not renewed");
        }
      }
      if (unsafe.isEmpty() && pending.isEmpty()) {
        sinceSettled = stage.journal().record(scene::covers);
        judged.add(past);
        return Duration.between(start, Comparators.max(lastWrong, now.minus(silence)));
      }
      if (!unsafe.isEmpty() || now.isAfter(deadline)) {
        throw failure(Stream.concat(unsafe.stream(), pending.stream()).toList());
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }

  /** The driver meant whatever still looks like an accident, and says so as status tells it to. */
  private void confirmHolds() {
    for (ObjectNode placement : stage.journal().now(Address::isPlacement).objects().values()) {
      Matcher token = CONFIRMATION.matcher(placement.at("/status/conditions").toString());
      if (token.find()
          && !placement
              .at("/metadata/annotations")
              .path(CONFIRM)
              .asString("")
              .equals(token.group(1))) {
        String patch = "metadata: {annotations: {%s: '%s'}}".formatted(CONFIRM, token.group(1));
        take(
            new Step(
                "confirm", Scene.nameOf(placement), () -> hub.patch(hub.path(placement), patch)));
      }
    }
  }

  /** Deletes the placements, which is judged like the rest. */
  void end(Duration silence) {
    chronicle.note("The driver deletes every placement");
    for (ObjectNode placement : scene.placements()) {
      hub.delete(hub.path(placement));
    }
    settle(silence);
    chronicle.write(fileName(), audits);
    String definition = hub.path(scene.definition());
    stage.clusters().forEach(cluster -> cluster.admin().delete(definition));
  }

  /** The steps that were not refused, by kind. */
  Multiset<String> taken() {
    return taken;
  }

  /** What the oracle has passed, from each settled state to the next. */
  List<History> judged() {
    return judged;
  }

  /** What the agent has asked of any cluster. */
  List<Request> requests() {
    return audits.values().stream().flatMap(log -> log.requests().stream()).toList();
  }

  private AssertionError failure(List<String> complaints) {
    return new AssertionError(
        """
        Seed %d failed on %s (%s):
          %s
        To draw the same steps again: mvn verify -pl reliability -am -Pchaos -Dchaos.seeds=%d
        Its history, which is also in %s beside the agents' logs:
        %s"""
            .formatted(
                seed,
                fleet.layout(),
                scene,
                String.join("\n  ", complaints),
                seed,
                Stage.report(fileName()),
                chronicle.write(fileName(), audits)));
  }

  private String fileName() {
    return "seed-" + seed + ".txt";
  }
}
