package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.controllers.fleet.kinds.IgnoredFields;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/** One object as a member should have it, and the intents that get it there. */
final class DesiredObject {
  private static final String REPLICAS = "/spec/replicas";

  private final Owner owner;
  private final Instant assigned;
  private final Instant now;
  private final ObjectNode object;
  private final boolean finishFirst;
  private final String digest;
  private final Set<String> ignored;
  private final List<String> left;

  /**
   * Decodes an item.
   *
   * @param localScaler whether the member has an autoscaler of its own for it
   */
  DesiredObject(Owner owner, Item item, Work work, boolean localScaler, Instant now) {
    this.owner = owner;
    this.assigned = work.since();
    this.now = now;
    object = item.tree();
    finishFirst =
        isJob(item.id())
            && object.withObjectProperty("spec").remove("ttlSecondsAfterFinished") != null;
    ignored = new TreeSet<>(work.applyStrategy().ignoredPaths(item.id().type()));
    if (work.wanted().autoscaled().contains(item.id())) {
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
    return marks(true, assigned, lastWrite(object), List.of()).put(object);
  }

  /** The intent for an object that exists. */
  ObjectNode update(ObjectNode live) {
    Optional<Marks> before = Marks.on(live).filter(marks -> marks.hub().equals(owner.hub()));
    boolean created = before.map(Marks::created).orElse(false);
    // The same content keeps its times, or every new assignment would rewrite every object.
    Marks marks =
        before
            .filter(same -> owner.owns(same) && isContentOf(same))
            .map(same -> marks(created, same.assigned(), same.lastWrite(), left))
            .orElseGet(() -> marks(created, assigned, lastWrite(live), left));
    return marks.put(IgnoredFields.intent(object, live, left));
  }

  private Optional<LastWrite> lastWrite(ObjectNode before) {
    return Optional.of(before).filter(Availability::isUnversioned).map(it -> LastWrite.to(it, now));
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

  private Marks marks(
      boolean created, Instant stamp, Optional<LastWrite> lastWrite, List<String> leftFields) {
    return new Marks(
        owner.hub(),
        owner.id(),
        StateSecrets.describe(owner.placement()),
        created,
        digest,
        stamp,
        lastWrite,
        leftFields,
        finishFirst);
  }
}
