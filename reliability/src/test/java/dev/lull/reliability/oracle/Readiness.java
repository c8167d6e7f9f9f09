package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.World.HUB;
import static dev.lull.reliability.oracle.World.MEMBERS;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * No false Ready. Whenever the agent writes a status that says Ready, all picked members hold the
 * same version of each object, and each Deployment is available.
 *
 * <p>For a bundle, that is the version of the placement's generation. For a selected object it may
 * be any that the hub has had, since the agent's view may lag, but none older than an earlier Ready
 * stood for. An object that the driver has touched on a member is excused there.
 */
public final class Readiness {
  private final List<Change> changes;
  private final World world;
  private final Disturbances disturbances = new Disturbances();
  private final Map<Address, Versions> placements = new HashMap<>();
  private final List<String> complaints = new ArrayList<>();
  private int judged;

  private Readiness(History history) {
    changes = history.changes();
    world = history.start().copy();
    noteVersions();
    IntStream.range(0, changes.size()).forEach(this::follow);
  }

  /** The statuses that said Ready and should not have. */
  public static List<String> check(History history) {
    return new Readiness(history).complaints;
  }

  /** How many statuses said Ready. */
  public static int judged(History history) {
    return new Readiness(history).judged;
  }

  private void follow(int index) {
    Change change = changes.get(index);
    boolean claim = isClaim(change);
    disturbances.follow(world, change);
    world.apply(change);
    if (change.address().isOnHub()) {
      noteVersions();
    }
    if (claim) {
      judged++;
      judge(change, changes.subList(index + 1, changes.size()));
    }
  }

  private boolean isClaim(Change change) {
    return change.address().isPlacement()
        && !change.ends()
        && !world.isBeingRestored()
        && World.isReady(change.object())
        && world
            .find(change.address())
            .filter(before -> before.path("status").equals(change.object().path("status")))
            .isEmpty();
  }

  private void noteVersions() {
    for (Placement placement : Placement.in(world)) {
      placements.computeIfAbsent(placement.address(), any -> new Versions()).placement = placement;
    }
    placements.values().forEach(versions -> versions.note(world));
  }

  /** The claim was stored somewhere before its horizon, so it may be true of any state up to it. */
  private void judge(Change claim, List<Change> later) {
    Versions versions = placements.get(claim.address());
    World members = world.copy();
    Optional<String> fault = versions.accept(members);
    for (Change next : later) {
      if (fault.isPresent() && !next.address().isOnHub() && next.revision() <= claim.horizon()) {
        members.apply(next);
        fault = versions.accept(members);
      }
    }
    fault.ifPresent(
        why ->
            complaints.add(
                "%s said Ready at %d, but %s".formatted(claim.address(), claim.revision(), why)));
  }

  /** What one placement has asked of the members, oldest first. */
  private final class Versions {
    private final List<Map<Address, ObjectNode>> asked = new ArrayList<>();

    /** For each hub object, the oldest entry that a Ready may still stand for. */
    private final Map<Address, Integer> oldest = new HashMap<>();

    /** As it was last seen. */
    Placement placement;

    void note(World hub) {
      Map<Address, ObjectNode> wanted = placement.wanted(hub, MEMBERS);
      if (placement.isBundle()) {
        asked.clear();
        oldest.clear();
      }
      if (!wanted.equals(Iterables.getLast(asked, null))) {
        asked.add(wanted);
      }
    }

    /** Why Ready is not true of these members. If it is, older versions no longer count. */
    Optional<String> accept(World members) {
      Map<Address, Integer> found = new HashMap<>();
      for (Address object : objects()) {
        List<Address> copies =
            placement.reportedPicks().stream()
                .map(object::on)
                .filter(copy -> !disturbances.include(copy))
                .toList();
        OptionalInt version =
            IntStream.range(oldest.getOrDefault(object, 0), asked.size())
                .filter(entry -> copies.stream().allMatch(copy -> fits(members, copy, entry)))
                .findFirst();
        if (version.isEmpty()) {
          return Optional.of("the members hold no one version of " + object);
        }
        for (Address copy : copies) {
          if (copy.kind().equals("Deployment")
              && asked.get(version.getAsInt()).containsKey(copy)
              && !World.isAvailable(members.objects().get(copy))) {
            return Optional.of(copy + " was not available");
          }
        }
        found.put(object, version.getAsInt());
      }
      oldest.putAll(found);
      return Optional.empty();
    }

    private List<Address> objects() {
      return asked.stream()
          .flatMap(wanted -> wanted.keySet().stream())
          .map(copy -> copy.on(HUB))
          .distinct()
          .toList();
    }

    /**
     * What is not asked for may linger. But a copy of a later version shows what the agent knew.
     */
    private boolean fits(World members, Address copy, int entry) {
      if (asked.get(entry).containsKey(copy)) {
        return holds(members, copy, entry);
      }
      return IntStream.range(0, asked.size())
              .filter(other -> holds(members, copy, other))
              .findFirst()
              .orElse(0)
          <= entry;
    }

    private boolean holds(World members, Address copy, int entry) {
      ObjectNode wanted = asked.get(entry).get(copy);
      return wanted != null
          && members.has(copy)
          && World.isMarked(members.objects().get(copy))
          && placement.isMetBy(members.objects().get(copy), wanted);
    }
  }
}
