package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.World.HUB;
import static dev.lull.reliability.oracle.World.MEMBERS;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * No rollout went past its budget: after every change, enough members ran each placed Deployment
 * and not too many held it.
 *
 * <p>A member that left, or whose copy of the namespace the driver changed, counts as available
 * from then on. The agent may not have known, or may have taken it for an older failure.
 */
public final class Budgets {
  private final World world;
  private final Placement placement;
  private final Address deployment;
  private final Set<String> disturbed = new HashSet<>();
  private final Set<String> departed = new HashSet<>();
  private int leastTarget;
  private int greatestTarget;
  private int againstFloor;
  private int againstSurge;

  /** How many changes to a member's Deployment met a floor, or a surge, that could be breached. */
  public record Judged(int againstFloor, int againstSurge) {}

  private Budgets(World start, Placement placement, Address deployment) {
    this.world = start.copy();
    this.placement = placement;
    this.deployment = deployment;
    leastTarget = placement.target();
    greatestTarget = placement.target();
    // Only a member that once left the fleet can have settled with a copy that is not wanted.
    MEMBERS.stream()
        .filter(member -> held(member).isPresent() && !placement.picks().contains(member))
        .forEach(departed::add);
  }

  /** The first breach of each placement's budget. */
  public static List<String> check(History history) {
    return in(history.start()).stream()
        .flatMap(budgets -> budgets.firstBreach(history.changes()).stream())
        .toList();
  }

  /** How much of this history the check could have failed on. */
  public static Judged judged(History history) {
    List<Budgets> all = in(history.start());
    all.forEach(budgets -> budgets.firstBreach(history.changes()));
    return new Judged(
        all.stream().mapToInt(budgets -> budgets.againstFloor).sum(),
        all.stream().mapToInt(budgets -> budgets.againstSurge).sum());
  }

  private static List<Budgets> in(World start) {
    return Placement.in(start).stream()
        .flatMap(
            placement ->
                placement.wanted(start, List.of(HUB)).keySet().stream()
                    .filter(address -> address.kind().equals("Deployment"))
                    .map(deployment -> new Budgets(start, placement, deployment)))
        .toList();
  }

  private Optional<String> firstBreach(List<Change> changes) {
    for (Change change : changes) {
      follow(change);
      boolean selected = world.has(deployment) && world.has(deployment.ofNamespace());
      if (!world.has(placement.address()) || !(selected || placement.isBundle())) {
        break; // It is to go, and a first placement after that has no budget.
      }
      count(change.address());
      Optional<String> breach = breach();
      if (breach.isPresent()) {
        return Optional.of(
            "%s went past its budget at %d: %s"
                .formatted(placement.address(), change.revision(), breach.get()));
      }
    }
    return Optional.empty();
  }

  private void follow(Change change) {
    Address address = change.address();
    if (change.isDeparture()) {
      departed.add(address.name());
      disturbed.add(address.name());
    } else if (address.equals(placement.address())) {
      int target = new Placement(change.object()).target();
      leastTarget = Math.min(leastTarget, target);
      greatestTarget = Math.max(greatestTarget, target);
    } else if (address.namespace().equals(deployment.namespace())
        || address.on(HUB).equals(deployment.ofNamespace())) {
      List<JsonNode> before = world.find(address).map(Hand::signatures).orElse(List.of());
      if (!Hand.signatures(change.object()).equals(before)) {
        disturbed.add(change.cluster());
      }
    }
    world.apply(change);
  }

  private void count(Address changed) {
    if (changed.isOnHub() || !changed.on(HUB).equals(deployment)) {
      return;
    }
    if (floor() > MEMBERS.stream().filter(disturbed::contains).count()) {
      againstFloor++;
    }
    if (ceiling() < MEMBERS.stream().filter(member -> !departed.contains(member)).count()) {
      againstSurge++;
    }
  }

  private int floor() {
    return leastTarget - placement.budget("maxUnavailable");
  }

  private int ceiling() {
    return greatestTarget + placement.budget("maxSurge");
  }

  private Optional<String> breach() {
    List<String> available =
        MEMBERS.stream()
            .filter(
                member ->
                    disturbed.contains(member)
                        || held(member).filter(World::isAvailable).isPresent())
            .toList();
    if (available.size() < floor()) {
      return Optional.of("%d must be available, and only %s were".formatted(floor(), available));
    }
    List<String> holders =
        MEMBERS.stream()
            .filter(member -> !departed.contains(member) && held(member).isPresent())
            .toList();
    return holders.size() > ceiling()
        ? Optional.of("%d may hold it, and %s did".formatted(ceiling(), holders))
        : Optional.empty();
  }

  private Optional<ObjectNode> held(String member) {
    return world.find(deployment.on(member)).filter(World::isMarked);
  }
}
