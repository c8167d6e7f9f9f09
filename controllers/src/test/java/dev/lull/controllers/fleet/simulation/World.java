package dev.lull.controllers.fleet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.Controls;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.rollout.Decider;
import dev.lull.controllers.fleet.rollout.Inputs;
import dev.lull.controllers.fleet.rollout.MemberStates;
import dev.lull.controllers.fleet.rollout.Recovery;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.source.Debouncer;
import dev.lull.controllers.fleet.status.StatusComposer;
import dev.lull.controllers.fleet.sync.OtherPlacements;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A hub, an agent and members in memory, on a fake clock. The agent is the real decider, planner,
 * debouncer and status composer, wired as the controllers wire them.
 */
final class World implements Reports {
  private static final Duration NOTICE = Duration.ofSeconds(20);
  private static final ObjectId CONFIG = ObjectId.of(Kind.of("v1", "ConfigMap"), "shop", "config");

  final List<FleetMember> members = new ArrayList<>();
  final Rules rules = new Rules(this);
  final SteeringRules steering = new SteeringRules(this);
  final ControlObjects objects = new ControlObjects();
  final Sabotage sabotage;

  /** Whether other replicas serve the pushed members. */
  boolean sharded;

  boolean cutsNextAsker;

  Instant now = Instant.parse("2030-01-01T00:00:00Z");
  HubState hub = HubState.FIRST;
  Proposal proposal = hub.proposal();
  private ClusterResourcePlacement placement = hub.placement();
  PlacementStatus status = placement.status();
  RolloutDecision decision;
  int recordWrites;

  private Optional<PlacementRecord> stored = Optional.empty();

  /** The stored record as other replicas read it; empty until one needs it. */
  private Optional<PlacementRecord> followed = Optional.empty();

  private final Set<String> newlyServed = new HashSet<>();
  private final Map<String, Content> chunks = new HashMap<>();
  private Optional<Runnable> backup = Optional.empty();

  private Optional<PlacementRecord> kept;
  private Decider decider;
  private Debouncer debouncer;
  private Proposal lastSettled;
  private WakeTime wake;

  World(int size, Sabotage sabotage) {
    this.sabotage = sabotage;
    IntStream.range(0, size).forEach(number -> members.add(new FleetMember("m" + number)));
    restart();
  }

  PlacementSpec spec() {
    return placement.spec();
  }

  /** The agent forgets all that is not stored. */
  void restart() {
    followed = Optional.empty();
    handOver();
    members.forEach(member -> member.server.ifPresent(RemoteServer::hubRestarted));
  }

  /** Another replica decides from now on. It has watched the stored reports all along. */
  void handOver() {
    kept = stored;
    decider = new Decider(FleetSettings.Limits.DEFAULT);
    debouncer = new Debouncer(FleetSettings.Intervals.DEFAULT);
    lastSettled = proposal;
    wake = new WakeTime();
    for (FleetMember member : members) {
      if (member.server.isEmpty()) {
        member.work = Optional.empty();
        member.forget();
      }
    }
    rules.restarted();
  }

  /** Has a member served in this mode, by a process that starts after the gap. */
  void serve(FleetMember member, boolean pulls, Duration gap) {
    member.answersAgain(now);
    member.forget();
    member.dirty = true;
    member.server =
        pulls || sharded
            ? Optional.of(new RemoteServer(this, member, pulls, gap))
            : Optional.empty();
  }

  /** As {@code lull join} does, which needs the member to answer, and stops its old agent. */
  void switchMode(FleetMember member, Duration gap) {
    if (member.answers) {
      serve(member, !member.pulls(), gap);
      newlyServed.add(member.name);
    }
  }

  /** Moves a pushed member to another replica, or restarts a pulling member's agent. */
  void replaceServer(FleetMember member, Duration gap) {
    if (member.server.isPresent()) {
      member.server.get().replace(gap);
      member.dirty = true;
      newlyServed.add(member.name);
    }
  }

  /** Someone deletes a ConfigMap that the member's agent had in order, and the agent sees that. */
  void drift(FleetMember member) {
    Optional<Item> config =
        member
            .report
            .filter(it -> it.complete() && it.obstacle().isEmpty() && member.canSync())
            .map(MemberReport::work)
            .filter(it -> !it.suspended() && !it.onlyReportsDiff())
            .flatMap(it -> it.wanted().find(CONFIG));
    if (config.isPresent()) {
      member.cluster.delete(CONFIG);
      sync(member);
      Rules.check(member.cluster.ids().contains(CONFIG), "%s did not repair drift", member.name);
    }
  }

  void edit(UnaryOperator<HubState> change) {
    Content content = proposal.content();
    String kind = hub.configKind();
    ApplyStrategy strategy = spec().strategy().applyStrategy();
    set(change.apply(hub));
    if (!proposal.content().equals(content)
        || !hub.configKind().equals(kind)
        || !strategy.equals(spec().strategy().applyStrategy())) {
      debouncer.edit(now);
      rules.edited();
      steering.edited();
    }
  }

  private void set(HubState next) {
    placement = next.placementFields().equals(hub.placementFields()) ? placement : next.placement();
    proposal = next.proposalFields().equals(hub.proposalFields()) ? proposal : next.proposal();
    hub = next;
  }

  /** Annotates the placement with the token of its first hold, if it has one. */
  void confirm() {
    if (decision != null && !decision.holds().isEmpty()) {
      rules.confirmed(decision.holds().get(0));
      Hold.Cause cause = decision.holds().get(0).cause();
      if (cause == Hold.Cause.STOPPED_RELEASE || cause == Hold.Cause.UNDONE_CONTENT) {
        steering.edited();
      }
      set(hub.withConfirmation(decision.holds().get(0).token()));
    }
  }

  /**
   * Cuts a member off.
   *
   * @param noticed whether its MemberCluster says so at once
   */
  void cutOff(FleetMember member, boolean noticed) {
    if (member.answers) {
      member.answers = false;
      if (member.pulls()) {
        member.server.orElseThrow().cutOff();
      } else {
        member.unreachableFrom = Optional.of(noticed ? now : now.plus(NOTICE));
      }
    }
  }

  void reconnect(FleetMember member) {
    // A pulling member is Ready only once the hub has heard from it.
    if (!member.pulls()) {
      if (member.unreachableSince(now).isPresent()) {
        member.report = Optional.empty();
        member.server.ifPresent(RemoteServer::withdrawReport);
      }
      member.answersAgain(now);
    }
    member.answers = true;
    member.dirty = true;
  }

  void loseRecord(boolean withStatus) {
    stored = Optional.empty();
    chunks.clear();
    status = withStatus ? hub.placement().status() : status;
    rules.recordLost(withStatus);
    restart();
  }

  void loseRevisions() {
    chunks.clear();
    restart();
  }

  void backUp() {
    HubState savedHub = hub;
    Optional<PlacementRecord> savedRecord = stored;
    Map<String, Content> savedChunks = Map.copyOf(chunks);
    PlacementStatus savedStatus = status;
    Instant time = now;
    backup =
        Optional.of(
            () -> {
              set(savedHub);
              stored = savedRecord;
              chunks.putAll(savedChunks);
              status = savedStatus;
              rules.restored(time, savedRecord.orElse(PlacementRecord.EMPTY));
              restart();
            });
  }

  void restore() {
    backup.ifPresent(Runnable::run);
  }

  /** Lets everything that would happen in this time happen. */
  void run(Duration time) {
    Instant end = now.plus(time);
    for (int steps = 0; ; steps++) {
      assertThat(steps).as("steps before the agent comes to rest").isLessThan(2_000);
      Optional<FleetMember> due = dueMember();
      if (due.isPresent()) {
        sync(due.get());
        continue;
      }
      Instant next = nextChange();
      Instant arrival = nextArrival();
      if (arrival.isBefore(next) && !arrival.isAfter(end)) {
        now = Comparators.max(now, arrival);
        if (advanceServers()) {
          reconcile();
        }
        continue;
      }
      if (next.isAfter(end)) {
        now = end;
        return;
      }
      now = Comparators.max(now, next);
      members.forEach(member -> member.dirty |= member.cluster.runUntil(now));
      reconcile();
    }
  }

  private Optional<FleetMember> dueMember() {
    return members.stream().filter(it -> it.dirty && it.canSync()).findFirst();
  }

  private Instant nextChange() {
    return members.stream()
        .flatMap(it -> Stream.of(it.cluster.startsAt(), it.unreachableFrom.filter(now::isBefore)))
        .flatMap(Optional::stream)
        .reduce(wake.time().orElse(Instant.MAX), Comparators::min);
  }

  private Instant nextArrival() {
    WakeTime arrival = new WakeTime();
    members.forEach(member -> member.server.ifPresent(server -> server.wakeAt(arrival)));
    return arrival.time().orElse(Instant.MAX);
  }

  private boolean advanceServers() {
    boolean news = false;
    for (FleetMember member : members) {
      news |= member.server.map(RemoteServer::advance).orElse(false);
    }
    return news;
  }

  /** Whether nothing would happen any more, however long one waited. */
  boolean isAtRest() {
    return dueMember().isEmpty()
        && nextChange().equals(Instant.MAX)
        && nextArrival().equals(Instant.MAX);
  }

  /** One pass on one member. Its report causes a reconcile, or sets out for the hub. */
  void sync(FleetMember member) {
    member.dirty = !member.canSync();
    if (member.dirty || member.doing().isEmpty()) {
      return;
    }
    Work work = member.doing().get();
    String image = member.cluster.image();
    if (newlyServed.remove(member.name) && sabotage == Sabotage.REWRITING) {
      member.cluster.delete(CONFIG);
    }
    member.server.ifPresent(RemoteServer::beginPass);
    MemberReport report =
        member.cluster.sync(
            distort(work, member),
            now,
            id -> member.server.map(it -> it.claim(id)).orElseGet(OtherPlacements.Claim.None::new),
            rules.observer(member));
    member.report = Optional.of(distort(report, work));
    rules.synced(member, image);
    if (member.server.isEmpty()) {
      reconcile();
    } else if (cutsNextAsker && member.answers && member.server.get().isAsking()) {
      cutsNextAsker = false;
      cutOff(member, true);
    } else {
      member.server.get().send();
    }
  }

  void reconcile() {
    // Nothing takes no time, and an assignment's stamp is a millisecond.
    now = now.plusMillis(1);
    wake = new WakeTime();
    Optional<Instant> unsettled =
        debouncer.unsettledUntil(now, spec().strategy().rollingUpdate().isUnlimited());
    unsettled.ifPresent(wake::at);
    lastSettled = unsettled.isEmpty() ? proposal : lastSettled;
    Proposal seen =
        sabotage == Sabotage.LATE_STATUS && lastSettled.problems().isEmpty()
            ? lastSettled
            : proposal.asSettled(unsettled.isEmpty() || sabotage == Sabotage.NO_SETTLING);
    Placement current = new ClusterResourcePlacement(placement.metadata(), distort(spec()), status);
    PlacementRecord before = kept.orElseGet(() -> Recovery.fromStatus(current, now));
    Map<String, Member> fleet = new HashMap<>();
    members.forEach(member -> fleet.put(member.name, member.asMember(now)));
    decision =
        decider.decide(
            new Inputs(
                current,
                distort(before),
                Optional.of(seen),
                revision -> Optional.ofNullable(chunks.get(revision.digest())),
                fleet,
                this,
                distort(objects.controls()),
                now));
    decision.wakeAt().ifPresent(wake::at);
    if (decision.mustStore() || (stored.isEmpty() && !decision.record().members().isEmpty())) {
      chunks.put(seen.content().digest(), seen.content());
      followed = stored.filter(any -> sabotage == Sabotage.STALE_RECORD);
      stored = Optional.of(decision.record());
      recordWrites++;
    }
    kept = stored.map(any -> decision.record());
    if (decision.record().newestNumber() != before.newestNumber()
        && before.newest().isPresent()
        && decision.record().newest().orElseThrow().copyOf() == 0) {
      rules.revised();
    }
    List<FleetMember> reassigned = publish(stored.isPresent() ? decision.members() : List.of());
    offer(sharded ? derive(current.spec(), fleet) : decision.members());
    status =
        new StatusComposer(current, decision.members(), now)
            .placing(decision, seen, Optional.empty())
            .orElse(status);
    objects.update(decision, status, now, wake);
    rules.checkStatus();
    steering.decided(reassigned);
    if (sabotage == Sabotage.NO_HOLDS && !decision.holds().isEmpty()) {
      set(hub.withConfirmation(decision.holds().get(0).token()));
      wake.at(now.plusSeconds(1));
    }
  }

  private List<FleetMember> publish(List<MemberState> states) {
    List<FleetMember> reassigned = new ArrayList<>();
    for (FleetMember member : members) {
      Optional<Work> next = workOf(member, states);
      if (member.server.isEmpty()) {
        member.noteAssignment(member.work, next);
        member.dirty |= !next.equals(member.work);
      }
      member.work = next;
      if (rules.isNewAssignment(member)) {
        reassigned.add(member);
      }
    }
    rules.assigned(reassigned);
    return reassigned;
  }

  private static Optional<Work> workOf(FleetMember member, List<MemberState> states) {
    return states.stream()
        .filter(it -> it.name().equals(member.name))
        .map(MemberState::work)
        .findAny();
  }

  /** The work as a replica finds it that has only the record's JSON. */
  private List<MemberState> derive(PlacementSpec spec, Map<String, Member> fleet) {
    if (followed.isEmpty()) {
      followed =
          stored.map(
              it ->
                  Json.MAPPER.readValue(Json.MAPPER.writeValueAsBytes(it), PlacementRecord.class));
    }
    Contents contents = revision -> Optional.ofNullable(chunks.get(revision.digest()));
    return followed
        .map(it -> MemberStates.of(spec, Work.Goal.PLACE, it, contents, fleet, Reports.NONE))
        .orElse(List.of());
  }

  private void offer(List<MemberState> states) {
    for (FleetMember member : members) {
      if (member.server.isPresent()) {
        Optional<Work> work = workOf(member, states).filter(any -> stored.isPresent());
        Rules.check(work.equals(member.work), "The replica of %s derives other work", member.name);
        member.server.get().offer(work);
      }
    }
  }

  FleetMember member(String name) {
    return members.get(Integer.parseInt(name.substring(1)));
  }

  @Override
  public Optional<MemberReport> on(String name, Work work) {
    FleetMember member = member(name);
    return member
        .server
        .map(server -> server.on(work))
        .orElseGet(() -> member.report.filter(it -> it.work().equals(work)))
        .filter(any -> member.unreachableSince(now).isEmpty());
  }

  @Override
  public boolean isUntouched(String name, Instant since) {
    FleetMember member = member(name);
    return member
        .server
        .map(server -> server.isUntouched(since) && member.unreachableSince(now).isEmpty())
        .orElse(member.untouchedSince.equals(Optional.of(since)));
  }

  @Override
  public boolean hasPlaced(String name, String namespace) {
    throw new UnsupportedOperationException("The simulated placement is cluster-scoped");
  }

  private PlacementSpec distort(PlacementSpec spec) {
    return switch (sabotage) {
      case NO_BUDGET ->
          hub.withSpec("/strategy/rollingUpdate/maxUnavailable", 99).placement().spec();
      case NO_PAUSE -> hub.withSpec("/paused", false).placement().spec();
      case NO_SURGE -> hub.withSpec("/strategy/rollingUpdate/maxSurge", 0).placement().spec();
      default -> spec;
    };
  }

  private Controls distort(Controls controls) {
    if (sabotage == Sabotage.NO_APPROVALS && decision != null) {
      Optional.ofNullable(decision.record().release().run())
          .flatMap(StagedRun::awaited)
          .ifPresent(it -> objects.approved.add(it.id()));
    }
    return controls;
  }

  private PlacementRecord distort(PlacementRecord record) {
    return sabotage == Sabotage.NO_WAVE_ORDER
        ? record.with(Maps.transformValues(record.members(), held -> held.withTrial(null)))
        : record;
  }

  private Work distort(Work work, FleetMember member) {
    Optional<Rendering> rendering =
        sabotage == Sabotage.LIVE_LABELS
            ? work.rendering().map(any -> liveRendering(member).orElse(any))
            : work.rendering();
    History history = sabotage == Sabotage.NO_HISTORY ? History.ALL : work.history();
    return new Work(
        work.goal(),
        rendering,
        work.applyStrategy(),
        work.since(),
        history,
        work.kinds(),
        work.searches(),
        work.released(),
        work.deleteStrategy(),
        work.bundleOnly(),
        work.unavailablePeriod(),
        work.suspended(),
        work.admitted(),
        work.inherited(),
        work.reportBack());
  }

  private Optional<Rendering> liveRendering(FleetMember member) {
    PlacementRecord record = decision.record();
    return record
        .revision(record.members().get(member.name).revision())
        .map(revision -> chunks.get(revision.digest()))
        .map(content -> content.renderFor(member.name, member.labels));
  }

  private MemberReport distort(MemberReport report, Work work) {
    return new MemberReport(
        work,
        report.obstacle(),
        sabotage == Sabotage.NO_PROOF ? Set.of() : report.problems(),
        report.notApplied(),
        report.notAvailable(),
        report.complete(),
        report.failed(),
        report.drifted(),
        report.diffed(),
        report.skipped(),
        report.workloads(),
        report.statuses(),
        report.swept());
  }
}
