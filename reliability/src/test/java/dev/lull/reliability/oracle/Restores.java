package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.World.MEMBERS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A restored hub undoes nothing unasked. What a member holds and the restore has lost stays as it
 * is, until its placement is confirmed or deleted, the member leaves, or the driver touches it.
 */
public final class Restores {
  private final World world;
  private final Disturbances disturbances = new Disturbances();

  /** The members' objects that are newer than the hub's, each with its placement. */
  private final Map<Address, Address> newer = new HashMap<>();

  private final List<String> complaints = new ArrayList<>();

  private Restores(World start) {
    world = start.copy();
  }

  /** The objects that were changed or deleted unconfirmed. */
  public static List<String> check(History history) {
    Restores restores = new Restores(history.start());
    history.changes().forEach(restores::follow);
    return restores.complaints;
  }

  private void follow(Change change) {
    Address address = change.address();
    disturbances.follow(world, change);
    if (address.isRestore() && change.removed()) {
      newer.keySet().removeAll(upToDate().keySet());
    } else if (address.isRestore()) {
      newer.putAll(upToDate());
    } else if (change.isDeparture()) {
      newer.keySet().removeIf(copy -> copy.cluster().equals(address.name()));
    } else if (address.isPlacement() && !world.isBeingRestored() && releases(change)) {
      newer.values().removeIf(address::equals);
    } else if (newer.containsKey(address) && !disturbances.include(address) && alters(change)) {
      newer.remove(address);
      complaints.add(
          "%s was newer than the restored hub, and was changed unconfirmed at %d"
              .formatted(address, change.revision()));
    }
    world.apply(change);
  }

  private Map<Address, Address> upToDate() {
    Map<Address, Address> copies = new HashMap<>();
    for (Placement placement : Placement.in(world)) {
      placement
          .wanted(world, MEMBERS)
          .forEach(
              (copy, wanted) ->
                  world
                      .find(copy)
                      .filter(live -> World.isMarked(live) && placement.isMetBy(live, wanted))
                      .ifPresent(live -> copies.put(copy, placement.address())));
    }
    return copies;
  }

  private boolean releases(Change change) {
    return change.ends()
        || world
            .find(change.address())
            .filter(before -> confirmation(before).equals(confirmation(change.object())))
            .isEmpty();
  }

  private static JsonNode confirmation(ObjectNode placement) {
    return placement.at("/metadata/annotations").path(World.CONFIRM);
  }

  private boolean alters(Change change) {
    return change.ends()
        || !Payload.of(change.object()).equals(Payload.of(world.objects().get(change.address())));
  }
}
