package dev.lull.reliability.oracle;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * No object that Lull did not create was deleted, by cascade either, and none that was wanted
 * throughout.
 */
public final class Deletions {
  private final World world;
  private final Set<Address> wantedThroughout = new HashSet<>();
  private final List<String> complaints = new ArrayList<>();
  private int judged;

  private Deletions(World start) {
    world = start.copy();
    for (Placement placement : Placement.in(world)) {
      wantedThroughout.addAll(placement.wanted(world, placement.picks()).keySet());
    }
  }

  /** The deletions that should not have happened. */
  public static List<String> check(History history) {
    return after(history).complaints;
  }

  /** How many objects went from members, other than by the driver's hand. */
  public static int judged(History history) {
    return after(history).judged;
  }

  private static Deletions after(History history) {
    Deletions deletions = new Deletions(history.start());
    for (Change change : history.changes()) {
      if (change.address().isOnHub()) {
        deletions.onHub(change);
      } else {
        deletions.onMember(change);
      }
    }
    return deletions;
  }

  private void onHub(Change change) {
    if (change.address().isPlacement()
        && change.ends()
        && new Placement(change.object()).abandons()) {
      return; // Its objects are to stay, just as if it did.
    }
    for (Placement before : Placement.in(world)) {
      if (before.picksFreely()) {
        wantedThroughout.removeAll(before.wanted(world, mayLosePick(before, change)).keySet());
      }
    }
    world.apply(change);
    Set<Address> wanted = new HashSet<>();
    for (Placement placement : Placement.in(world)) {
      wanted.addAll(placement.wanted(world, placement.eligible()).keySet());
    }
    wantedThroughout.retainAll(wanted);
  }

  /** Picks are sticky: only a lower number or a member's leaving ends one. */
  private static List<String> mayLosePick(Placement before, Change change) {
    if (change.isDeparture()) {
      return List.of(change.address().name());
    }
    boolean lowered =
        change.address().equals(before.address())
            && new Placement(change.object()).target() < before.target();
    return lowered ? World.MEMBERS : List.of();
  }

  private void onMember(Change change) {
    Address address = change.address();
    if (change.ends() && world.has(address) && !isDeletedByHand(change)) {
      judged++;
      if (Hand.CREATED.signed(change.object())) {
        complain(change, "Lull did not create it");
      } else if (wantedThroughout.contains(address)) {
        complain(change, "it was wanted throughout");
      }
    }
    world.apply(change);
  }

  private boolean isDeletedByHand(Change change) {
    return Hand.DELETED.signed(change.object())
        || world.objects().entrySet().stream()
            .filter(entry -> entry.getKey().cluster().equals(change.cluster()))
            .anyMatch(
                entry ->
                    Hand.DELETED.signed(entry.getValue()) && contains(entry.getValue(), change));
  }

  private static boolean contains(ObjectNode container, Change change) {
    return Address.of(change.cluster(), container).equals(change.address().ofNamespace())
        || container.at("/spec/names/kind").asString("").equals(change.address().kind());
  }

  private void complain(Change change, String why) {
    complaints.add(
        "%s was deleted at %d, but %s".formatted(change.address(), change.revision(), why));
  }
}
