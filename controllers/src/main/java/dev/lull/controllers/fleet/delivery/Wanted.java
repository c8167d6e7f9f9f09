package dev.lull.controllers.fleet.delivery;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.controllers.fleet.kinds.IgnoredFields;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/** One object as a member should have it, and the intents that get it there. */
final class Wanted {
  private static final String REPLICAS = "/spec/replicas";

  private final Owner owner;
  private final ObjectNode object;
  private final boolean finishFirst;
  private final String digest;
  private final Set<String> ignored;
  private final List<String> left;

  /**
   * Decodes an item.
   *
   * @param placedScaler whether the placement brings an autoscaler for it
   * @param localScaler whether the member has one
   */
  Wanted(
      Owner owner, Item item, ApplyStrategy strategy, boolean placedScaler, boolean localScaler) {
    this.owner = owner;
    object = item.tree();
    finishFirst =
        isJob(item.id())
            && object.withObjectProperty("spec").remove("ttlSecondsAfterFinished") != null;
    ignored = new TreeSet<>(strategy.ignoredPaths(item.id().type()));
    if (placedScaler) {
      ignored.add(REPLICAS);
    }
    // A hub edit to a field that is the member's must not count as new content.
    digest =
        ignored.isEmpty() ? item.digest() : Json.digest(IgnoredFields.without(object, ignored));
    if (localScaler) {
      ignored.add(REPLICAS);
    }
    left = ignored.stream().filter(path -> !object.at(path).isMissingNode()).toList();
  }

  private static boolean isJob(ObjectId id) {
    return id.group().equals("batch") && id.kind().equals("Job");
  }

  Owner owner() {
    return owner;
  }

  /** Whether the marks say that this very content was applied. */
  boolean isContentOf(Marks marks) {
    return marks.content().equals(digest) && marks.finishFirst() == finishFirst;
  }

  /** The fields that the hub sets, and that are the member's once the object exists. */
  List<String> leftFields() {
    return left;
  }

  Differences differences(ObjectNode live, ApplyStrategy.Comparison comparison) {
    return Differences.between(object, live, comparison, ignored);
  }

  /** The intent that creates it, with every field. */
  ObjectNode creation() {
    return marks(true, List.of()).put(object);
  }

  /** The intent for an object that exists. */
  ObjectNode update(ObjectNode live) {
    boolean created = Marks.on(live).filter(owner::owns).map(Marks::created).orElse(false);
    return marks(created, left).put(IgnoredFields.intent(object, live, left));
  }

  /** What a second manager must own before {@link #update}, or the left fields would be reset. */
  Optional<ObjectNode> handOver(ObjectNode live) {
    List<String> handed = Marks.on(live).map(Marks::leftFields).orElse(List.of());
    if (handed.containsAll(left)) {
      return Optional.empty();
    }
    // A hand-over replaces the earlier one, whose fields nobody else may own yet.
    Set<String> paths = new TreeSet<>(left);
    handed.stream().filter(path -> path.startsWith("/")).forEach(paths::add);
    return IgnoredFields.handOver(object, live, paths);
  }

  private Marks marks(boolean created, List<String> leftFields) {
    return new Marks(
        owner.hub(),
        owner.id(),
        StateSecrets.describe(owner.placement()),
        created,
        digest,
        leftFields,
        finishFirst);
  }
}
