package dev.lull.reliability.oracle;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * At the end of a history, every member holds exactly what it should, and the placements say so.
 * Every member must have been joined, and no placement suspended.
 */
public final class Holdings {
  private final History history;
  private final World world;
  private final Set<Address> wanted = new HashSet<>();
  private final List<String> complaints = new ArrayList<>();

  private Holdings(History history) {
    this.history = history;
    this.world = history.end();
  }

  /** What is missing, wrong or left over. */
  public static List<String> check(History history) {
    Holdings holdings = new Holdings(history);
    Placement.in(holdings.world).forEach(holdings::checkPlacement);
    holdings.world.objects().forEach(holdings::checkRest);
    return holdings.complaints;
  }

  private void checkPlacement(Placement placement) {
    if (placement.picks().size() != placement.target()) {
      complaints.add(
          "%s needs %d members, and has %s"
              .formatted(placement.address(), placement.target(), placement.picks()));
    }
    if (placement.alwaysTakesOver()
        && placement.findsAll(world)
        && !World.isReady(placement.object())) {
      complaints.add(
          placement.address() + " is not Ready: " + placement.object().at("/status/conditions"));
    }
    Map<Address, ObjectNode> objects = placement.wanted(world, placement.picks());
    wanted.addAll(objects.keySet());
    objects.forEach(
        (address, object) ->
            fault(placement, address, object)
                .ifPresent(fault -> complaints.add(address + " " + fault)));
  }

  private Optional<String> fault(Placement placement, Address address, ObjectNode object) {
    if (!world.has(address)) {
      return Optional.of("is missing");
    }
    ObjectNode live = world.objects().get(address);
    boolean same = placement.isMetBy(live, object);
    if (!World.isMarked(live)) {
      boolean rightlyRefused = !placement.alwaysTakesOver() && !same && isTheMembersOwn(live);
      return rightlyRefused ? Optional.empty() : Optional.of("is not marked");
    }
    return same
        ? Optional.empty()
        : Optional.of("is %s, not %s".formatted(Payload.of(live), Payload.of(object)));
  }

  private void checkRest(Address address, ObjectNode object) {
    if (address.isOnHub()) {
      if (World.isTerminating(object)) {
        complaints.add(address + " is still being deleted: " + object.at("/status/conditions"));
      }
    } else if (!wanted.contains(address) && !isLeftOnPurpose(address, object)) {
      complaints.add(
          address + " is left over, " + (World.isMarked(object) ? "marked" : "released"));
    }
  }

  private boolean isLeftOnPurpose(Address address, ObjectNode object) {
    if (World.isMarked(object)) {
      // What a member had when it left stays, unless its placement comes to watch the kind there.
      return hasDeparted(address.cluster())
          && Placement.in(world).stream()
              .filter(placement -> placement.selects(object))
              .flatMap(placement -> placement.wanted(world, placement.picks()).keySet().stream())
              .noneMatch(
                  other ->
                      other.cluster().equals(address.cluster())
                          && other.kind().equals(address.kind()));
    }
    return isTheMembersOwn(object)
        || (address.isContainer() && everSelecting(object).noneMatch(it -> deletes(it, address)))
        || everSelecting(object)
            .anyMatch(placement -> placement.abandons() && wasDeleted(placement));
  }

  /**
   * A bundle's Namespace goes if it is empty. An earlier deletion, amid faults, may have released
   * it for good, and so may a member's departure.
   */
  private boolean deletes(Placement placement, Address container) {
    if (!placement.isBundle()) {
      return placement.cascades();
    }
    return removals(placement) < 2
        && !hasDeparted(container.cluster())
        && world.objects().keySet().stream().noneMatch(it -> it.ofNamespace().equals(container));
  }

  private long removals(Placement placement) {
    return history.changes().stream()
        .filter(change -> change.removed() && change.address().equals(placement.address()))
        .count();
  }

  private static boolean isTheMembersOwn(ObjectNode object) {
    return Hand.CREATED.signed(object) || Hand.UNMARKED.signed(object);
  }

  private boolean hasDeparted(String member) {
    return history.changes().stream()
        .anyMatch(change -> change.isDeparture() && change.address().name().equals(member));
  }

  private boolean wasDeleted(Placement placement) {
    return history.changes().stream()
        .anyMatch(change -> change.ends() && change.address().equals(placement.address()));
  }

  /** A run edits neither the selectors nor the delete strategy of a placement. */
  private Stream<Placement> everSelecting(ObjectNode object) {
    Stream<Placement> later =
        history.changes().stream()
            .filter(change -> change.address().isPlacement())
            .map(change -> new Placement(change.object()));
    return Stream.concat(Placement.in(history.start()).stream(), later)
        .filter(placement -> placement.selects(object));
  }
}
