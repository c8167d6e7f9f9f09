package dev.lull.controllers.fleet.sync;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.controllers.fleet.kinds.IgnoredFields;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.kinds.MemberFields;
import dev.lull.controllers.fleet.kinds.Normalization;
import dev.lull.controllers.fleet.kinds.Replacement;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One object as a member should have it, and the intents that get it there. */
final class DesiredObject {
  private static final String REPLICAS = "/spec/replicas";

  private final Owner owner;
  private final Item item;
  private final Instant assigned;
  private final Instant now;
  private final String run;
  private final ObjectNode object;
  private final boolean finishFirst;
  private final String digest;
  private final String contentMark;
  private final Set<String> ignored;
  private final List<String> left;

  /**
   * Decodes an item.
   *
   * @param localScaler whether the member has an autoscaler of its own for it
   * @param run see {@link HookPlan#runMark}
   */
  DesiredObject(Owner owner, Item item, Work work, boolean localScaler, String run, Instant now) {
    this.owner = owner;
    this.item = item;
    this.assigned = work.since();
    this.now = now;
    this.run = run;
    ObjectNode stored = item.tree();
    finishFirst =
        Kinds.builtInName(stored).equals("Job")
            && stored.path("spec") instanceof ObjectNode spec
            && spec.remove("ttlSecondsAfterFinished") != null;
    object = Normalization.of(stored);
    ignored = new TreeSet<>(work.applyStrategy().ignoredPaths(item.id().type()));
    if (work.wanted().autoscaled().contains(item.id())) {
      ignored.add(REPLICAS);
    }
    // A hub edit to a field that is the member's must not count as new content.
    digest =
        ignored.isEmpty() ? item.digest() : Json.digest(IgnoredFields.without(stored, ignored));
    contentMark =
        item.isSecret() ? Fingerprint.of(owner.markKey(), digest, openDigest()).mark() : digest;
    if (localScaler) {
      ignored.add(REPLICAS);
    }
    ignored.addAll(MemberFields.placeholders(object));
    left = ignored.stream().filter(path -> !object.at(path).isMissingNode()).toList();
  }

  private String openDigest() {
    ObjectNode open = IgnoredFields.without(object, ignored).deepCopy();
    for (String field : List.of("data", "stringData")) {
      ArrayNode keys = Json.MAPPER.createArrayNode();
      open.path(field).propertyNames().stream().sorted().forEach(keys::add);
      open.set(field, keys);
    }
    return Json.digest(open);
  }

  /** Whether the marks on a live object say that this very content was applied. */
  boolean isContentOf(Marks marks, ObjectNode live) {
    // Format 1 marked a Secret with the plain digest, like any other object.
    boolean same =
        marks.content().equals(digest)
            || (item.isSecret()
                && Fingerprint.parse(marks.content())
                    .matches(
                        Fingerprint.parse(contentMark),
                        () ->
                            differences(live, ApplyStrategy.Comparison.PartialComparison).none()));
    return same && marks.finishFirst() == finishFirst;
  }

  /** Whether an object that has this content needs other marks all the same. */
  boolean needsMarks(Marks marks, ObjectNode live) {
    // Without the mark, the member's entries would be taken for the hub's at the next change.
    boolean unlisted =
        marks.sharedEntries().isEmpty()
            && !MemberFields.sharedEntries(object).containsAll(MemberFields.sharedEntries(live));
    return !marks.leftFields().equals(left)
        || (!marks.content().equals(contentMark) && !owner.markKey().isEmpty())
        || unlisted;
  }

  boolean isHookJob() {
    return HookPlan.runs(item);
  }

  /** Whether it is a hook Job that last ran for other content. */
  boolean mustRunAgain(Marks marks) {
    return isHookJob() && !marks.run().isEmpty() && !HookPlan.isSameRun(marks.run(), run);
  }

  /** The fields that the hub sets, and that are the member's once the object exists. */
  List<String> leftFields() {
    return left;
  }

  Differences differences(ObjectNode live, ApplyStrategy.Comparison comparison) {
    ObjectNode wanted =
        comparison == ApplyStrategy.Comparison.FullComparison
            ? object
            : MemberFields.keptIn(object, live, MemberFields.sharedEntries(live));
    return Differences.between(wanted, live, comparison, ignored);
  }

  /**
   * The fields that {@link #update} would change or remove.
   *
   * @param overwriting as for {@link #handOver}
   */
  List<Difference> changes(ObjectNode live, JsonNode managedFields, boolean overwriting) {
    return Differences.ofApply(
        MemberFields.keptIn(object, live, placedEntries(live)),
        live,
        managedFields,
        overwriting ? membersOwn() : ignored);
  }

  boolean isReordered(ObjectNode live) {
    return Differences.isReordered(object, live, ignored);
  }

  /** The fields for which the member is likely to refuse an update. */
  List<String> foreseenRefusals(ObjectNode live) {
    return Replacement.foreseenRefusals(IgnoredFields.intent(object, live, left), live);
  }

  /** The fields that an update would leave as they are, with no refusal. */
  List<String> silentRefusals(ObjectNode live) {
    return Replacement.silentRefusals(object, live, ignored);
  }

  Optional<Replacement> replacement(List<String> refused, ObjectNode live) {
    return Replacement.after(refused, object, live);
  }

  /** The intent that creates it, with every field. */
  ObjectNode creation() {
    return Normalization.forApply(newMarks(true, object, List.of()).put(object));
  }

  /** The intent that creates it in place of one that was deleted, with what was the member's. */
  ObjectNode succession(ObjectNode predecessor) {
    boolean created = Marks.on(predecessor).map(Marks::created).orElse(true);
    ObjectNode successor = IgnoredFields.successor(object, predecessor, membersOwn());
    return Normalization.forApply(newMarks(created, object, List.of()).put(successor));
  }

  /** What is the member's, whether or not the hub sets it. */
  private Set<String> membersOwn() {
    return object.at(REPLICAS).isMissingNode() ? Sets.union(ignored, Set.of(REPLICAS)) : ignored;
  }

  /** The intent for an object that exists. */
  ObjectNode update(ObjectNode live) {
    Optional<Marks> before = Marks.on(live).filter(marks -> marks.hub().equals(owner.hub()));
    Optional<Marks> same = before.filter(marks -> owner.owns(marks) && isContentOf(marks, live));
    boolean created = before.map(Marks::created).orElse(false);
    // The same content keeps its times, or every new assignment would rewrite every object.
    Marks marks =
        same.map(old -> marks(created, old.assigned(), old.lastWrite(), old.run(), left))
            .orElseGet(() -> newMarks(created, live, left));
    List<String> placed = same.isEmpty() ? placedEntries(live) : List.of();
    ObjectNode merged = MemberFields.keptIn(object, live, placed);
    return Normalization.forApply(marks.put(IgnoredFields.intent(merged, live, left)));
  }

  /** The entries that this hub has put into a list which it shares with the member. */
  private List<String> placedEntries(ObjectNode live) {
    return Marks.on(live)
        .filter(marks -> marks.hub().equals(owner.hub()))
        .map(marks -> marks.sharedEntries().orElseGet(() -> MemberFields.sharedEntries(live)))
        .orElse(List.of());
  }

  /**
   * What a second manager must own before {@link #update}, or the left fields would be reset.
   *
   * @param overwriting whether all the fields of an earlier installer are about to be taken
   */
  Optional<ObjectNode> handOver(ObjectNode live, boolean overwriting) {
    List<String> handed = Marks.on(live).map(Marks::leftFields).orElse(List.of());
    if (handed.containsAll(left) && !overwriting) {
      return Optional.empty();
    }
    // A hand-over replaces the earlier one, whose fields nobody else may own yet.
    Set<String> paths = new TreeSet<>(overwriting ? membersOwn() : left);
    handed.stream().filter(path -> path.startsWith("/")).forEach(paths::add);
    return IgnoredFields.handOver(object, live, paths);
  }

  private Marks newMarks(boolean created, ObjectNode before, List<String> leftFields) {
    Optional<LastWrite> lastWrite =
        Optional.of(before).filter(Availability::isUnversioned).map(it -> LastWrite.to(it, now));
    return marks(created, assigned, lastWrite, run, leftFields);
  }

  private Marks marks(
      boolean created,
      Instant stamp,
      Optional<LastWrite> lastWrite,
      String runMark,
      List<String> leftFields) {
    return new Marks(
        owner.hub(),
        owner.id(),
        StateSecrets.describe(owner.placement()),
        created,
        contentMark,
        stamp,
        lastWrite,
        leftFields,
        finishFirst,
        runMark,
        Optional.of(MemberFields.sharedEntries(object))
            .filter(any -> MemberFields.sharesList(item.id().type())));
  }
}
