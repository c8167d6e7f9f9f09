package dev.lull.controllers.fleet.simulation;

import com.google.common.collect.Comparators;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.remote.Heartbeat;
import dev.lull.controllers.fleet.remote.Presence;
import dev.lull.controllers.fleet.remote.ReportSheet;
import dev.lull.controllers.fleet.remote.SimulatedSecrets;
import dev.lull.controllers.fleet.sync.OtherPlacements;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The process that serves a member, where that is not the decider's: the member's own agent, or
 * another replica. Work and reports each take their turn at a pacer, and then the member's lag.
 */
final class RemoteServer {
  private static final FleetSettings.Intervals INTERVALS = FleetSettings.Intervals.DEFAULT;
  private static final Duration BEAT = Heartbeat.period(INTERVALS);

  final boolean pulls;
  private final World world;
  private final FleetMember member;
  private final SimulatedSecrets secrets = new SimulatedSecrets();

  /** What the hub has for it now, and what it has been sent. */
  private Optional<Work> offered = Optional.empty();

  private Orders received = Orders.NONE;
  private Optional<Work> work = Optional.empty();
  private final Set<ObjectId> asking = new HashSet<>();
  private Sheet stored = Sheet.NONE;
  private Optional<Late<Orders>> coming = Optional.empty();
  private Optional<Late<Sheet>> going = Optional.empty();

  private Instant startsAt;

  /** From when it sends heartbeats. The first follows a report. */
  private Optional<Instant> beatsFrom = Optional.empty();

  /** What the decider's process has seen. */
  private Optional<Instant> heard = Optional.empty();

  private Instant watchedSince;
  private boolean believed;

  /** With the objects that the hub lets the member delete. */
  private record Orders(Optional<Work> work, Set<ObjectId> answers) {
    static final Orders NONE = new Orders(Optional.empty(), Set.of());
  }

  private record Sheet(Optional<MemberReport> report, boolean untouched, Set<ObjectId> questions) {
    static final Sheet NONE = new Sheet(Optional.empty(), false, Set.of());
  }

  private record Late<T>(T value, Instant arrives) {}

  RemoteServer(World world, FleetMember member, boolean pulls, Duration startUp) {
    this.world = world;
    this.member = member;
    this.pulls = pulls;
    this.watchedSince = world.now;
    this.startsAt = world.now.plus(startUp);
    stopBeating();
  }

  /** The work that it is doing. */
  Optional<Work> work() {
    return work;
  }

  boolean canSync() {
    return !world.now.isBefore(startsAt) && (pulls || member.answers);
  }

  /** Whether it reaches the hub. A replica does, even if it cannot reach the member. */
  private boolean isInTouch() {
    return !world.now.isBefore(startsAt) && (!pulls || member.answers);
  }

  void offer(Optional<Work> next) {
    offered = next;
    send();
  }

  /** Another process takes over after this gap. A pulling member keeps a copy of its work. */
  void replace(Duration gap) {
    stopBeating();
    startsAt = world.now.plus(gap);
    work = work.filter(any -> pulls);
    received = new Orders(received.work().filter(any -> pulls), Set.of());
    asking.clear();
    coming = Optional.empty();
    going = Optional.empty();
    member.forget();
  }

  /** Every process of the hub has started anew. */
  void hubRestarted() {
    if (!pulls) {
      replace(Duration.ZERO);
    }
    heard = Optional.empty();
    watchedSince = world.now;
    if (beatsFrom.isEmpty()) {
      stopBeating();
    }
  }

  /** A pulling member has lost its way to the hub. */
  void cutOff() {
    stopBeating();
    coming = Optional.empty();
    going = Optional.empty();
    member.dirty = true;
    if (world.sabotage == Sabotage.NO_COPY) {
      work = Optional.empty();
      received = Orders.NONE;
    }
  }

  /** A replica has found that the member does not answer, and withdrawn its report. */
  void withdrawReport() {
    going = Optional.empty();
    stored = Sheet.NONE;
    secrets.store(Optional.empty(), false);
  }

  private void stopBeating() {
    if (pulls) {
      Instant silentFrom = presence().silentFrom(INTERVALS);
      beatsFrom = Optional.empty();
      member.unreachableFrom = member.unreachableSince(world.now).or(() -> Optional.of(silentFrom));
    }
  }

  private Presence presence() {
    beatsFrom
        .map(this::lastBeat)
        .filter(watchedSince::isBefore)
        .ifPresent(beat -> heard = Optional.of(Comparators.max(beat, heard.orElse(beat))));
    return new Presence(ReportSheet.EMPTY, "", heard, Optional.empty(), watchedSince);
  }

  private Instant lastBeat(Instant first) {
    long beats = Duration.between(first, world.now).toMillis() / BEAT.toMillis();
    return first.plusMillis(beats * BEAT.toMillis());
  }

  private boolean isBelieved() {
    return SimulatedSecrets.isBelieved(presence(), pulls, world.now, new WakeTime());
  }

  /** The report that the decider has on this work. */
  Optional<MemberReport> on(Work assigned) {
    believed = isBelieved();
    return believed ? secrets.on(assigned, world.now) : Optional.empty();
  }

  /** The last report that has reached the hub, on whatever work. */
  Optional<MemberReport> storedReport() {
    return stored.report();
  }

  boolean isUntouched(Instant since) {
    if (!pulls && !member.answers) {
      return member.untouchedSince.filter(since::equals).isPresent();
    }
    return isBelieved()
        && secrets.isUntouched()
        && stored.report().filter(it -> it.work().since().equals(since)).isPresent();
  }

  void beginPass() {
    asking.clear();
  }

  /** Whether another placement wants this object. None does, but only the hub can know. */
  OtherPlacements.Claim claim(ObjectId id) {
    if (!pulls) {
      return new OtherPlacements.Claim.None();
    }
    asking.add(id);
    boolean free = isInTouch() ? isAnswered(id) : world.sabotage == Sabotage.SILENCE_IS_CONSENT;
    return free ? new OtherPlacements.Claim.None() : new OtherPlacements.Claim.Asked();
  }

  private boolean isAnswered(ObjectId id) {
    return received.answers().contains(id);
  }

  boolean isAsking() {
    return !asking.isEmpty();
  }

  /** Sends, each way, what the other side lacks, unless something is on its way already. */
  void send() {
    if (!isInTouch()) {
      return;
    }
    Orders orders = new Orders(offered, answers());
    if (coming.isEmpty() && !orders.equals(received)) {
      Instant sent = pulls ? secrets.bookOrder(world.now) : world.now;
      coming = Optional.of(new Late<>(orders, sent.plus(member.lag)));
    }
    Sheet sheet =
        new Sheet(
            member.report,
            member.untouchedSince.isPresent()
                && member.untouchedSince.equals(member.report.map(it -> it.work().since())),
            Set.copyOf(asking));
    // What is stored stands until the first pass has ended.
    boolean ready = member.report.isPresent() || (work.isEmpty() && coming.isEmpty());
    if (going.isEmpty() && ready && (!sheet.equals(stored) || (pulls && beatsFrom.isEmpty()))) {
      going = Optional.of(new Late<>(sheet, secrets.bookReport(world.now).plus(member.lag)));
    }
  }

  /** The hub answers only what is asked about the member's present work. */
  private Set<ObjectId> answers() {
    return !stored.questions().isEmpty() && offered.flatMap(this::on).isPresent()
        ? stored.questions()
        : Set.of();
  }

  /** When something is next to arrive, start or be believed. */
  void wakeAt(WakeTime wake) {
    coming.ifPresent(it -> wake.at(it.arrives()));
    going.ifPresent(it -> wake.at(it.arrives()));
    if (world.now.isBefore(startsAt)) {
      wake.at(startsAt);
    }
    if (!pulls) {
      SimulatedSecrets.isBelieved(presence(), false, world.now, wake);
    } else if (!isBelieved()) {
      beatsFrom.ifPresent(first -> wake.at(lastBeat(first).plus(BEAT)));
    }
  }

  /** Lets what is due arrive, and says whether the decider has news. */
  boolean advance() {
    Optional<Late<Sheet>> sheet = going.filter(it -> !world.now.isBefore(it.arrives()));
    if (sheet.isPresent()) {
      going = Optional.empty();
      store(sheet.get().value());
    }
    Optional<Late<Orders>> orders = coming.filter(it -> !world.now.isBefore(it.arrives()));
    if (orders.isPresent()) {
      coming = Optional.empty();
      take(orders.get().value());
    }
    send();
    boolean before = believed;
    believed = isBelieved();
    return sheet.isPresent() || believed != before;
  }

  private void store(Sheet sheet) {
    stored = sheet;
    secrets.store(sheet.report(), sheet.untouched());
    heard = Optional.of(world.now);
    if (pulls && beatsFrom.isEmpty()) {
      beatsFrom = heard;
      member.answersAgain(world.now);
    }
    if (member.work.flatMap(this::on).isPresent()) {
      world.rules.heard(member);
    }
  }

  private void take(Orders orders) {
    if (!orders.work().equals(received.work())) {
      Optional<Work> next = pulls ? orders.work().map(SimulatedSecrets::pulled) : orders.work();
      member.noteAssignment(work, next);
      work = next;
      member.report = member.report.filter(any -> next.isPresent());
      asking.clear();
    }
    received = orders;
    member.dirty = true;
    world.sync(member);
  }
}
