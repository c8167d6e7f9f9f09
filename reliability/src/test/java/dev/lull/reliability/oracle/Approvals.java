package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.World.HUB;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * A staged placement's new image goes no further than the canary until an approval has been given
 * after the hub got that image. A run has one staged placement at most.
 */
public final class Approvals {
  /** The only member of the first stage, which ends with an approval. */
  public static final String CANARY = "east";

  private final World world;
  private final Set<String> approved = new HashSet<>();
  private final Set<String> unapproved = new HashSet<>();
  private final List<String> complaints = new ArrayList<>();

  private Approvals(World start) {
    world = start.copy();
    approved.addAll(stagedImages());
  }

  /** The images that went out too early. */
  public static List<String> check(History history) {
    Approvals approvals = new Approvals(history.start());
    history.changes().forEach(approvals::follow);
    return approvals.complaints;
  }

  private void follow(Change change) {
    Address address = change.address();
    boolean approval =
        isApproved(change.object()) && world.find(address).filter(Approvals::isApproved).isEmpty();
    world.apply(change);
    if (approval) {
      approved.addAll(unapproved);
      unapproved.clear();
    } else if (address.isOnHub()) {
      stagedImages().stream().filter(image -> !approved.contains(image)).forEach(unapproved::add);
    } else if (!address.cluster().equals(CANARY) && unapproved.remove(image(change.object()))) {
      complaints.add(
          "%s got %s at %d, with no approval"
              .formatted(address, image(change.object()), change.revision()));
    }
  }

  /** Whether this is an approval request that has been approved. */
  public static boolean isApproved(JsonNode object) {
    return object.at("/status/conditions").findValuesAsString("type").contains("Approved");
  }

  private List<String> stagedImages() {
    return Placement.in(world).stream()
        .filter(Placement::isStaged)
        .flatMap(placement -> placement.wanted(world, List.of(HUB)).values().stream())
        .map(Approvals::image)
        .filter(image -> !image.isEmpty())
        .toList();
  }

  private static String image(JsonNode object) {
    return object.at("/spec/template/spec/containers/0/image").asString("");
  }
}
