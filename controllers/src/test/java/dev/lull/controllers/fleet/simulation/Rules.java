package dev.lull.controllers.fleet.simulation;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.sync.SimulatedMember;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks the fleet's rules against what really happens on the simulated members. It looks at the
 * members' objects and work, and never at the trials or the budget that it is there to check.
 *
 * <p>A wave is judged when it is assigned, and a breach counts once a member acts on it.
 */
final class Rules {
  private static final Duration SAME_CHANGE = Duration.ofSeconds(3);
  private static final Duration LONGEST_RUN = Duration.ofMinutes(1);

  private static final List<String> CONFIGS = List.of("config", "guarded", "extra");

  private final World world;
  private final Map<String, Instant> assignedAt = new HashMap<>();
  private final Map<String, List<Object>> contents = new HashMap<>();

  /** By member and time of assignment, since a member may still be at work on an earlier one. */
  private final Table<String, Instant, Wave> waves = HashBasedTable.create();

  /** The image that a wave gave each member in place of another, until it has been seen to work. */
  private final Map<String, String> unproved = new HashMap<>();

  /** The revision and bad image that only a member which is no longer picked has tried. */
  private final Set<List<Object>> dropped = new HashSet<>();

  private final Map<String, Instant> writtenAt = new HashMap<>();
  private final Set<String> unknownToHub = new HashSet<>();
  private final Set<String> givenUp = new HashSet<>();
  private final Set<String> mayBeOrphaned = new HashSet<>();

  /** A restored status stands until the member has reported, as any status does after a restart. */
  private final Set<String> unheard = new HashSet<>();

  private String onlyCause = "";
  private Instant runBegan = Instant.EPOCH;
  private Instant lastEdit = Instant.EPOCH;

  /**
   * The members that one decision changed.
   *
   * @param breaches by member
   */
  private record Wave(int limit, Map<String, String> breaches, Set<String> writers) {}

  Rules(World world) {
    this.world = world;
  }

  /** Says that a user no longer wants the member or the object with this name. */
  void givenUp(String name) {
    givenUp.add(name);
  }

  /** What a lost member tried before the fleet moved on is no wave of a release that begins now. */
  void undone() {
    PlacementRecord record = world.decision.record();
    record
        .members()
        .forEach(
            (name, held) -> {
              if (isLost(world.member(name)) && held.revision() < record.progress().stable()) {
                unproved.remove(name);
              }
            });
  }

  void edited() {
    runBegan = world.now.isAfter(lastEdit.plusSeconds(4)) ? world.now : runBegan;
    lastEdit = world.now;
  }

  void restarted() {
    lastEdit = Instant.EPOCH;
  }

  void revised() {
    if (!isUnlimited() && world.now.isBefore(runBegan.plus(LONGEST_RUN))) {
      check(world.now.isAfter(lastEdit.plus(SAME_CHANGE)), "A revision was made amid edits");
    }
  }

  void confirmed(Hold hold) {
    if (hold.cause() == Hold.Cause.DROPPED_TRIAL) {
      dropped.clear();
      return;
    }
    if (hold.cause() == Hold.Cause.UNKNOWN_CONTENT) {
      unknownToHub.clear();
    }
    givenUp.addAll(CONFIGS);
    if (hold.cause() == Hold.Cause.EMPTY_POLICY) {
      world.members.forEach(member -> givenUp.add(member.name));
    }
  }

  void recordLost(boolean withStatus) {
    dropped.clear();
    contents.clear();
    // Status remembers who is ahead, but not what each had before.
    if (withStatus
        || unproved.size() > 1
        || world.members.stream().filter(it -> !it.cluster.isServing()).count() > 1) {
      unproved.clear();
    }

    if (withStatus) {
      // Nothing is left to say that a selector was ever otherwise.
      givenUp.addAll(world.proposal.problems().isEmpty() ? List.of() : CONFIGS);
      world.members.forEach(member -> mayBeOrphaned.add(member.name));
    }
  }

  void restored(Instant backup, PlacementRecord record) {
    dropped.clear();
    contents.clear();
    givenUp.add("extra");
    // The restored assignments were judged when they were made.
    record
        .members()
        .forEach(
            (name, held) -> {
              assignedAt.put(name, held.since());
              waves.put(
                  name,
                  held.since(),
                  new Wave(Integer.MAX_VALUE, new HashMap<>(), new HashSet<>()));
            });
    world.members.forEach(member -> unheard.add(member.name));
    unproved.clear();
    world.members.forEach(member -> mayBeOrphaned.add(member.name));
    unknownToHub.clear();
    writtenAt.forEach(
        (object, time) -> {
          Assignment held = record.members().get(Splitter.on(' ').splitToList(object).get(0));
          if (time.isAfter(backup) && held != null) {
            unknownToHub.add(object);
          }
        });
  }

  boolean isNewAssignment(FleetMember member) {
    return member.work.isPresent()
        && !member
            .work
            .get()
            .since()
            .equals(assignedAt.put(member.name, member.work.get().since()));
  }

  /** Judges the members that one decision has given new assignments. */
  void assigned(List<FleetMember> members) {
    unproved.forEach((name, image) -> noteIfDropped(world.member(name), image, members));
    unproved
        .entrySet()
        .removeIf(
            entry -> !isStillUnproved(world.member(entry.getKey()), entry.getValue(), members));
    if (world.spec().strategy().applyStrategy().onlyReportsDiff()) {
      world.members.stream()
          .filter(it -> !isPicked(it) || it.work.isEmpty())
          .forEach(it -> mayBeOrphaned.add(it.name));
    }
    // A member that the record lacks will be taken for one that joins again.
    world.members.stream()
        .filter(it -> it.work.isEmpty() && !unknownToHub.isEmpty())
        .forEach(this::accountFor);
    if (members.isEmpty()) {
      return;
    }
    int wanted = wanted().size();
    int budget = budget(wanted);
    boolean paced = !isUnlimited() && budget < wanted;
    Wave wave =
        new Wave(paced ? Math.max(1, budget) : Integer.MAX_VALUE, new HashMap<>(), new HashSet<>());
    for (FleetMember member : members) {
      Work work = member.work.orElseThrow();
      List<Object> content = List.of(work.wanted().digest(), work.applyStrategy());
      if (work.goal() == Work.Goal.PLACE && content.equals(contents.put(member.name, content))) {
        // Its removal has been called off, and what it is to hold was judged before.
        waves.put(
            member.name,
            work.since(),
            new Wave(Integer.MAX_VALUE, new HashMap<>(), new HashSet<>()));
        continue;
      }
      boolean mended =
          world.decision.record().isRestoration(world.decision.record().progress().target())
              && !member.cluster.isServing();
      waves.put(
          member.name,
          work.since(),
          mended ? new Wave(Integer.MAX_VALUE, new HashMap<>(), new HashSet<>()) : wave);

      Optional<String> breach =
          member.work.orElseThrow().goal() == Work.Goal.REMOVE
              ? breachByRemoval(member).filter(any -> !isUnlimited())
              : breachByUpdate(member, members).filter(any -> paced);
      breach.ifPresent(message -> wave.breaches().put(member.name, message));
    }
    for (FleetMember member : members) {
      String image = member.assignedImage();
      // What a member is first given may find it full of unknown content, and is then not written.
      boolean first = member.work.orElseThrow().history().knownBefore().equals(History.UNSTAMPED);
      if (paced && !first && changesImage(member)) {
        unproved.put(member.name, image);
      } else if (!paced || !image.equals(unproved.get(member.name))) {
        unproved.remove(member.name);
      }
    }
  }

  private void noteIfDropped(FleetMember member, String image, List<FleetMember> reassigned) {
    PlacementRecord record = world.decision.record();
    long target = record.progress().target();
    List<String> holders =
        world.members.stream()
            .filter(it -> it.equals(member) || (isPicked(it) && !reassigned.contains(it)))
            .map(it -> it.name)
            .filter(
                name ->
                    record.members().containsKey(name)
                        && record.members().get(name).revision() == target)
            .toList();
    if (!isPicked(member)
        && member.answers
        && image.startsWith("bad")
        && holders.equals(List.of(member.name))
        && record.release().run() == null
        && !record.isRestoration(target)) {
      dropped.add(List.of(target, image));
    }
  }

  private boolean isStillUnproved(FleetMember member, String image, List<FleetMember> reassigned) {
    // A member that fell silent before the image arrived says nothing against it.
    boolean missed = isLost(member) && !member.cluster.image().equals(image);
    return isPicked(member)
        && !missed
        && !(member.cluster.image().equals(image) && member.cluster.isServing() && !member.dirty)
        && (reassigned.contains(member)
            || member.assignedImage().isEmpty()
            || member.assignedImage().equals(image));
  }

  private static boolean changesImage(FleetMember member) {
    return !member.cluster.image().isEmpty()
        && !member.assignedImage().isEmpty()
        && !member.assignedImage().equals(member.cluster.image());
  }

  private Optional<String> breachByUpdate(FleetMember member, List<FleetMember> wave) {
    if (!changesImage(member) || !isKnownToServe(member) || unproved.containsKey(member.name)) {
      return Optional.empty();
    }
    String image = member.assignedImage();
    // A new revision starts at the canary, whatever an older one did to the later stages.
    boolean firstStage = member.isCanary() && world.decision.record().release().run() != null;

    if (unproved.containsValue(image) && !firstStage) {
      return Optional.of("it got " + image + " before an earlier wave had proved it: " + unproved);
    }
    if (dropped.contains(List.of(world.decision.record().progress().target(), image))) {
      return Optional.of("it got " + image + " once the member that failed on it had left");
    }
    // Whether its trouble is old, or the last wave's, only the decider knows.
    if (member.reported().filter(it -> !it.problems().isEmpty()).isPresent()) {
      return Optional.empty();
    }
    List<FleetMember> counted = wanted().stream().filter(it -> !isLost(it)).toList();
    long out =
        counted.stream()
            .filter(
                it ->
                    it.unreachableSince(world.now).isPresent()
                        || isStarting(it)
                        || (wave.contains(it) && changesImage(it) && it.cluster.isServing()))
            .count();
    long surplus = world.members.stream().filter(it -> !isPicked(it) && isHolding(it)).count();
    int budget = budget(counted.size());
    return Optional.of("%s members were out, with a budget of %s".formatted(out, budget))
        .filter(any -> budget == 0 || out - surplus > budget);
  }

  /** A stage of the simulated strategies takes up to 70%, unless maxUnavailable says less. */
  private int budget(int members) {
    boolean staged = world.decision.record().release().run() != null;
    return staged && limits().maxUnavailable() == null
        ? Math.max(2, members * 7 / 10)
        : limits().budget().of(members);
  }

  private boolean isStarting(FleetMember member) {
    return unproved.containsKey(member.name) && member.cluster.startsAt().isPresent();
  }

  private Optional<String> breachByRemoval(FleetMember member) {
    int counted = (int) wanted().stream().filter(it -> !isLost(it)).count();
    int floor =
        Math.max(
            counted - limits().budget().of(counted),
            limits().maxSurge().amount() > 0 && world.members.stream().anyMatch(this::isPicked)
                ? 1
                : 0);
    long serving =
        world.members.stream().filter(it -> isHolding(it) && it.cluster.isServing()).count();
    return Optional.of(
            "it was cleared with %s others serving, and a floor of %s".formatted(serving, floor))
        .filter(any -> isKnownToServe(member) && serving < floor);
  }

  /** A report that it has become available may still be on its way from another process. */
  private static boolean isKnownToServe(FleetMember member) {
    return member.cluster.isServing()
        && member.server.flatMap(RemoteServer::storedReport).stream()
            .flatMap(report -> report.problems().stream())
            .noneMatch(problem -> problem.type() == Problem.Type.UNAVAILABLE);
  }

  private boolean isHolding(FleetMember member) {
    return member.unreachableSince(world.now).isEmpty()
        && member.work.filter(work -> work.goal() == Work.Goal.PLACE).isPresent();
  }

  private boolean isLost(FleetMember member) {
    return member
        .unreachableSince(world.now.minusSeconds(limits().unreachableGraceSeconds()))
        .isPresent();
  }

  private boolean isPicked(FleetMember member) {
    return world.decision.record().picks().members().contains(member.name);
  }

  private List<FleetMember> wanted() {
    return world.members.stream()
        .filter(it -> isPicked(it) || world.decision.schedule().awaited().contains(it.name))
        .toList();
  }

  private Strategy.RollingUpdate limits() {
    return world.spec().strategy().rollingUpdate();
  }

  private boolean isUnlimited() {
    return limits().isUnlimited();
  }

  /** Checks each write to this member. */
  SimulatedMember.Observer observer(FleetMember member) {
    return new SimulatedMember.Observer() {
      @Override
      public void created(ObjectId id) {
        written(member, id);
      }

      @Override
      public void updated(ObjectId id) {
        changed(member, id);
      }

      @Override
      public void deleted(ObjectId id) {
        check(member.answers, "%s deleted %s while cut off", member.name, id);
        boolean leaving = member.doing().orElseThrow().goal() == Work.Goal.REMOVE;
        check(
            givenUp.contains(leaving ? member.name : id.name()),
            "%s lost %s, which is wanted",
            member.name,
            id);
        changed(member, id);
      }
    };
  }

  private void changed(FleetMember member, ObjectId id) {
    check(
        !unknownToHub.contains(member.name + " " + id),
        "%s: %s is newer than the hub, and was changed unconfirmed",
        member.name,
        id);
    Wave wave = waves.get(member.name, member.doing().orElseThrow().since());
    check(
        !wave.breaches().containsKey(member.name),
        "%s: %s",
        member.name,
        wave.breaches().get(member.name));
    if (member.doing().orElseThrow().goal() == Work.Goal.PLACE) {
      wave.writers().add(member.name);
      check(
          wave.writers().size() <= wave.limit(),
          "One wave of at most %s changed %s",
          wave.limit(),
          wave.writers());
    }
    written(member, id);
  }

  private void written(FleetMember member, ObjectId id) {
    check(
        onlyCause.isEmpty(), "%s: %s was written only because of: %s", member.name, id, onlyCause);
    member.untouchedSince = Optional.empty();
    writtenAt.put(member.name + " " + id, member.doing().orElseThrow().since());
    unknownToHub.remove(member.name + " " + id);
  }

  /** A member may run only the image that a decision has assigned to it. */
  void synced(FleetMember member, String imageBefore) {
    if (member.server.isEmpty()) {
      heard(member);
    }
    if (isOnAssignedWork(member)
        && member.report.filter(it -> it.obstacle().isEmpty()).isPresent()) {
      // What it holds is what the hub wants after all, or ReportDiff has shown how it differs.
      accountFor(member);
    }
    String image = member.cluster.image();
    check(
        image.isEmpty()
            || image.equals(imageBefore)
            || image.equals(member.imageIn(member.doing())),
        "%s got %s outside any wave",
        member.name,
        image);
  }

  private static boolean isOnAssignedWork(FleetMember member) {
    return member.doing().map(Work::since).equals(member.work.map(Work::since));
  }

  /** The member's report has reached the decider. */
  void heard(FleetMember member) {
    unheard.remove(member.name);
  }

  /** Requires that no member is written to during this, since nothing but the cause has changed. */
  void expectNoWrites(String cause, Runnable aftermath) {
    onlyCause = cause;
    aftermath.run();
    onlyCause = "";
  }

  private void accountFor(FleetMember member) {
    unknownToHub.removeIf(object -> object.startsWith(member.name + " "));
  }

  void checkStatus() {
    lastEdit = isUnlimited() ? Instant.EPOCH : lastEdit;
    if (isReady()) {
      for (FleetMember member : wanted()) {
        check(
            !isPicked(member) || unheard.contains(member.name) || hasWhatTheHubHolds(member),
            "Ready, though %s lacks what the hub holds",
            member.name);
      }
    }
  }

  private boolean isReady() {
    return world.status.conditions().stream()
        .anyMatch(it -> it.type().equals("Ready") && it.holds());
  }

  private boolean hasWhatTheHubHolds(FleetMember member) {
    return member.cluster.isServing() && member.cluster.hasAll(rendering(member));
  }

  private Rendering rendering(FleetMember member) {
    Assignment held = world.decision.record().members().get(member.name);
    return world
        .proposal
        .content()
        .renderFor(member.name, member.labels, held == null ? Map.of() : held.desired().replicas());
  }

  /** Once the faults have stopped, the picked members hold the content and the others nothing. */
  void checkConverged() {
    check(isReady(), "It never became Ready: %s", world.status.conditions());
    for (FleetMember member : world.members) {
      boolean right =
          isPicked(member)
              ? member.cluster.holds(rendering(member))
              : member.cluster.ids().isEmpty() || mayBeOrphaned.contains(member.name);
      check(right, "In the end, %s has %s", member.name, member.cluster.ids());
    }
  }

  static void check(boolean holds, String message, Object... arguments) {
    if (!holds) {
      throw new AssertionError(Strings.lenientFormat(message, arguments));
    }
  }
}
