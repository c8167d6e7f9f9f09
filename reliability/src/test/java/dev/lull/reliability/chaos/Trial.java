package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.CONFIRM;
import static dev.lull.reliability.oracle.World.MEMBERS;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.Approvals;
import dev.lull.reliability.oracle.Budgets;
import dev.lull.reliability.oracle.Bystanders;
import dev.lull.reliability.oracle.Deletions;
import dev.lull.reliability.oracle.History;
import dev.lull.reliability.oracle.Holdings;
import dev.lull.reliability.oracle.Readiness;
import dev.lull.reliability.oracle.Restores;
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
  private static final Pattern CONFIRMATION = Pattern.compile(CONFIRM + "=(\\w+)");
  private static final Duration POLL = Duration.ofMillis(300);
  private static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("chaos.patience", Stage.PATIENCE.toSeconds()));

  /** The past does not change, so while the fleet is at work it is judged only at every so many. */
  private static final int POLLS_TO_JUDGE = 10;

  final Dice dice;
  final Scene scene;

  private final long seed;
  private final Fleet fleet;
  private final Stage stage;
  private final Admin hub;
  private final HubEdits edits;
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
    scene = new Scene(dice, seed % 3 == 1 && fleet.isUpToDate());
    edits = new HubEdits(fleet, scene, dice);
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
    if (fleet.isUpToDate()) {
      hub.apply(scene.stages());
      scene.placements().forEach(hub::apply);
      insist(List.of(edits.applyBundle(Scene.WORKING)));
    } else {
      scene.selectingPlacements().forEach(hub::apply);
    }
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

  /** Takes steps of which none may be refused. */
  void insist(List<Step> steps) {
    for (Step step : steps) {
      if (!take(step)) {
        throw failure(List.of("A step was refused: " + step));
      }
    }
  }

  /** Returns false if it was refused. */
  @CanIgnoreReturnValue
  boolean take(Step step) {
    fleet.supervise();
    chronicle.note(step.toString());
    try {
      step.action().run();
      taken.add(step.kind());
      return true;
    } catch (UncheckedIOException | IllegalStateException | IllegalArgumentException refused) {
      chronicle.note("  refused: " + refused.getMessage());
      return false;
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
    Instant deadline = start.plus(PATIENCE);
    Instant lastWrong = start;
    for (int poll = 0; ; poll++) {
      fleet.supervise();
      confirmHolds();
      if (!edits.openRequests().isEmpty()) {
        take(edits.approve());
      }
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
      boolean overdue = now.isAfter(deadline);
      History past = sinceSettled.get();
      List<String> unsafe =
          pending.isEmpty() || overdue || poll % POLLS_TO_JUDGE == 0 ? unsafe(past) : List.of();
      if (unsafe.isEmpty() && pending.isEmpty()) {
        sinceSettled = stage.journal().record(scene::covers);
        judged.add(past);
        return Duration.between(start, Comparators.max(lastWrong, now.minus(silence)));
      }
      if (!unsafe.isEmpty() || overdue) {
        throw failure(Stream.concat(unsafe.stream(), pending.stream()).toList());
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }

  private List<String> unsafe(History past) {
    return Stream.of(
            Deletions.check(past),
            Budgets.check(past),
            Readiness.check(past),
            Approvals.check(past),
            Restores.check(past),
            Bystanders.check(
                requests().stream().filter(it -> scene.hasNamespace(it.namespace())).toList()))
        .flatMap(List::stream)
        .toList();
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
    for (TestCluster cluster : stage.clusters()) {
      cluster.admin().delete(definition);
      for (String namespace : List.of(scene.web, scene.roving)) {
        cluster.admin().delete(hub.path("apps/v1", "Deployment", namespace, ""));
      }
    }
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
