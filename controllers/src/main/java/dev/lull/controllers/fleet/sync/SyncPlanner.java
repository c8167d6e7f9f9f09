package dev.lull.controllers.fleet.sync;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Authored;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.kinds.HelmHook;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.kinds.Occupants;
import dev.lull.controllers.fleet.kinds.Replacement;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns wanted and live objects into steps, for one work on one member at one moment. It does no
 * I/O. It takes one object at a time, so that a pass need not decode those that have not changed.
 */
final class SyncPlanner {
  private static final Duration FINALIZING_PATIENCE = Duration.ofSeconds(30);
  private static final Differences ABSENT =
      new Differences(List.of(new Difference("/", "(the object)", null)), 1);

  private final Owner owner;
  private final Work work;
  private final ApplyStrategy strategy;
  private final Exclusions exclusions;
  private final Instant now;

  SyncPlanner(Owner owner, Work work, Exclusions exclusions, Instant now) {
    this.owner = owner;
    this.work = work;
    this.strategy = work.applyStrategy();
    this.exclusions = exclusions;
    this.now = now;
  }

  /**
   * Decodes a wanted item.
   *
   * @param autoscaled whether the member has an autoscaler of its own for it
   * @param run see {@link HookPlan#runMark}
   * @param writeTime when it would be written, which in a long pass is well after its start
   */
  DesiredObject desired(Item item, boolean autoscaled, String run, Instant writeTime) {
    return new DesiredObject(owner, item, work, autoscaled, run, writeTime);
  }

  /** Why an item may not be written to any member. */
  Optional<ObjectState> denial(Item item) {
    return exclusions
        .denial(item.id())
        .map(why -> ObjectState.failed(ObjectState.DENIED, "It is not sent: " + why));
  }

  /** Whether the work is to clear a member that it may not write to. */
  boolean hasNothingToDo() {
    return work.goal() != Work.Goal.PLACE && (!work.admitted() || work.onlyReportsDiff());
  }

  /**
   * Why no step may be taken at all.
   *
   * @param labelled the placement's objects, but for those that are known to be as wanted
   */
  Optional<MemberReport.Obstacle> obstacle(Stream<ObjectNode> labelled) {
    Optional<Instant> unknown =
        labelled.flatMap(live -> unknownStamp(live).stream()).max(Comparator.naturalOrder());
    if (unknown.isPresent()) {
      return Optional.of(new MemberReport.UnknownContent(unknown.get()));
    }
    return work.goal() == Work.Goal.PLACE && work.rendering().isEmpty()
        ? Optional.of(new MemberReport.NoContent())
        : Optional.empty();
  }

  /** The stamp of an object that the work would change, and that an unknown assignment wrote. */
  private Optional<Instant> unknownStamp(ObjectNode live) {
    Optional<Item> wanted = work.wanted().find(ObjectId.of(live));
    return Marks.on(live)
        .filter(marks -> owner.owns(marks) && !Exclusions.terminating(live))
        .filter(marks -> !work.onlyReportsDiff())
        .filter(marks -> !work.history().knows(marks.assigned(), work.since()))
        .filter(marks -> wanted.filter(HookPlan::isLeftByUpgrade).isEmpty())
        .filter(
            marks ->
                wanted
                    .filter(item -> desired(item, false, "", now).isContentOf(marks, live))
                    .isEmpty())
        .map(Marks::assigned);
  }

  /** For a wanted object that is certainly not on the member. */
  Step forAbsent() {
    ObjectState absent = ObjectState.failed("Absent", "It is not on the member");
    return work.onlyReportsDiff()
        ? Step.none(absent.withDiff(ABSENT))
        : new Step(Step.Action.CREATE, absent.withDiff(ObjectState.SAME));
  }

  /**
   * For a wanted object that is on the member.
   *
   * @param offered whether the placement of this hub that it belongs to wants to give it up
   * @param isApplied whether applying this intent would change nothing
   */
  Step forWanted(
      DesiredObject wanted, ObjectNode live, boolean offered, Predicate<ObjectNode> isApplied) {
    if (work.onlyReportsDiff()) {
      Differences diff = wanted.differences(live, strategy.comparisonOption());
      ObjectState state = diff.none() ? working(live) : ObjectState.failed("Differs", where(diff));
      return Step.none(state.withDiff(diff));
    }
    if (Exclusions.terminating(live)) {
      return refuse("Terminating", "It is being deleted on the member", ObjectState.SAME);
    }
    Optional<Marks> marks = Marks.on(live);
    if (marks.isEmpty()) {
      return takeOver(wanted, live);
    }
    if (!owner.owns(marks.get())) {
      String hub = marks.get().hub();
      boolean sameHub = hub.equals(owner.hub());
      String message =
          "It belongs to " + marks.get().owner() + (sameHub ? "" : " of the hub " + hub);
      ObjectState foreign =
          ObjectState.failed(ObjectState.OWNED_BY_ANOTHER, message).withDiff(ObjectState.SAME);
      return new Step(
          sameHub && offered ? Step.Action.UPDATE : Step.Action.NONE,
          sameHub && canShare(wanted, live) ? working(live).withDiff(ObjectState.SAME) : foreign);
    }
    if (wanted.mustRunAgain(marks.get())) {
      return new Step(Step.Action.REPLACE, ObjectState.failed("Outdated", "It is to run again"));
    }
    if (!wanted.isContentOf(marks.get(), live)) {
      Step update =
          new Step(Step.Action.UPDATE, ObjectState.failed("Outdated", "The hub has changed it"));
      return afterRefusal(update, wanted, live, wanted.silentRefusals(live))
          .filter(instead -> instead.replaces() || !work.inherited())
          .orElse(update);
    }
    // Another order restarts Pods, and the release that stored an inherited revision left it.
    boolean intact =
        isApplied.test(wanted.update(live)) && (work.inherited() || !wanted.isReordered(live));
    return drift(wanted, live, marks.get(), intact);
  }

  /** Charts that go to one namespace each bring it along, and often the same CRDs too. */
  private boolean canShare(DesiredObject wanted, ObjectNode live) {
    return work.bundleOnly()
        && Footprint.isContainer(ObjectId.of(live))
        && wanted.differences(live, ApplyStrategy.Comparison.PartialComparison).none();
  }

  /**
   * What follows when the member refuses a step's write; empty unless it objects only to changes of
   * immutable fields.
   */
  Optional<Step> afterRefusal(
      Step step, DesiredObject wanted, ObjectNode live, List<String> fields) {
    return wanted
        .replacement(fields, live)
        .map(
            how ->
                whyNotReplaced(step, wanted, live, how)
                    .map(why -> String.join(", ", fields) + " cannot be changed, and " + why)
                    .map(message -> Step.none(ObjectState.failed("Immutable", message)))
                    .orElseGet(
                        () ->
                            new Step(
                                how == Replacement.KEEPING_DEPENDENTS
                                    ? Step.Action.REPLACE_ALONE
                                    : Step.Action.REPLACE,
                                step.state())));
  }

  private Optional<String> whyNotReplaced(
      Step step, DesiredObject wanted, ObjectNode live, Replacement how) {
    // A first placement goes to every member at once, so no budget would pace these.
    if (step.action() == Step.Action.ADOPT && !wanted.isHookJob()) {
      return Optional.of("the object is not Lull's to replace");
    }
    boolean onlyMarks =
        step.action() == Step.Action.UPDATE
            && Marks.on(live).filter(marks -> wanted.isContentOf(marks, live)).isPresent();
    if (onlyMarks || work.inherited()) {
      return Optional.of("the object is replaced only by a later revision");
    }
    return switch (strategy.whenToReplace()) {
      case Always -> Optional.empty();
      case Never -> Optional.of("whenToReplace is Never").filter(any -> !wanted.isHookJob());
      case IfSafe ->
          Optional.of("replacing the object is not safe; whenToReplace: Always does so")
              .filter(any -> how == Replacement.DESTRUCTIVE);
    };
  }

  private Step takeOver(DesiredObject wanted, ObjectNode live) {
    Differences diff = wanted.differences(live, strategy.comparisonOption());
    if (strategy.whenToTakeOver() == ApplyStrategy.TakeOver.Never) {
      return refuse(
          ObjectState.NOT_TAKEN_OVER, "It is on the member, and whenToTakeOver is Never", diff);
    }
    if (!strategy.allowCoOwnership() && !live.at("/metadata/ownerReferences").isEmpty()) {
      return refuse(
          ObjectState.NOT_TAKEN_OVER, "It has owners, and allowCoOwnership is false", diff);
    }
    // Kubernetes makes this account before Lull can, even in a Namespace that Lull has just
    // created.
    boolean blank = Kinds.builtInName(live).equals("ServiceAccount") && Occupants.isUntouched(live);
    if (strategy.whenToTakeOver() == ApplyStrategy.TakeOver.IfNoDiff && !diff.none() && !blank) {
      return refuse(
          ObjectState.NOT_TAKEN_OVER, where(diff) + ", and whenToTakeOver is IfNoDiff", diff);
    }
    return new Step(
        Step.Action.ADOPT,
        ObjectState.failed("Unmarked", "It is not taken over yet").withDiff(diff));
  }

  /** Values are compared only once the server's record of who wrote what has changed. */
  private Step drift(DesiredObject wanted, ObjectNode live, Marks marks, boolean intact) {
    Differences reverted =
        intact
            ? ObjectState.SAME
            : wanted.differences(live, ApplyStrategy.Comparison.PartialComparison);
    Differences drift =
        strategy.comparisonOption() == ApplyStrategy.Comparison.FullComparison
            ? wanted.differences(live, ApplyStrategy.Comparison.FullComparison)
            : reverted;
    boolean leaves = strategy.whenToApply() == ApplyStrategy.WhenToApply.IfNotDrifted;
    if (leaves ? !drift.none() : !reverted.none()) {
      return new Step(
          leaves ? Step.Action.NONE : Step.Action.REPAIR,
          ObjectState.failed(Reasons.DRIFTED, where(drift)).withDrift(drift));
    }
    return new Step(
        wanted.needsMarks(marks, live) ? Step.Action.UPDATE : Step.Action.NONE,
        working(live).withDrift(drift));
  }

  /** How an object stands that has just been written. */
  ObjectState afterWrite(DesiredObject wanted, ObjectNode written) {
    return strategy.comparisonOption() == ApplyStrategy.Comparison.FullComparison
        ? forWanted(wanted, written, false, intent -> true).state()
        : working(written);
  }

  /**
   * How an applied object stands. A status that names no generation may describe the old one, so it
   * counts only once it has changed, or the waiting period since the write is over.
   */
  ObjectState working(ObjectNode live) {
    Availability availability = Availability.of(live);
    Optional<LastWrite> recent =
        Optional.of(live)
            .filter(object -> availability.available() && Availability.isUnversioned(object))
            .flatMap(Marks::on)
            .flatMap(Marks::lastWrite)
            .filter(write -> now.isBefore(write.time().plus(work.unavailablePeriod())));
    if (recent.isEmpty()) {
      return ObjectState.applied(availability);
    }
    Instant until = recent.get().time().plus(work.unavailablePeriod());
    if (availability.state() == Availability.State.PRESUMED) {
      return ObjectState.applied(availability).unsettledUntil(until);
    }
    return recent.get().isUnanswered(live)
        ? ObjectState.applied(Availability.UNCHANGED).unsettledUntil(until)
        : ObjectState.applied(availability);
  }

  /**
   * For an object that is labelled as this placement's and is not wanted. It is deleted only if
   * Lull created it or the placement asks, it still bears these marks, and its deletion takes
   * nothing else with it unasked.
   *
   * @param staying the unwanted objects that are still there; empty if not all could be seen
   */
  Step forUnwanted(
      ObjectNode live,
      Optional<List<ObjectId>> staying,
      Supplier<OtherPlacements.Claim> claim,
      Predicate<ObjectNode> othersDependOn) {
    ObjectId id = ObjectId.of(live);
    Optional<Marks> marks = Marks.on(live).filter(owner::owns);
    if (marks.isEmpty() || Exclusions.terminating(live)) {
      return Step.none(ObjectState.HEALTHY);
    }
    if (work.goal() == Work.Goal.OBSERVE || work.onlyReportsDiff()) {
      return Step.WAIT;
    }
    if (work.goal() == Work.Goal.ABANDON || isNoLongerSent(id)) {
      return Step.RELEASE;
    }
    if (!(claim.get() instanceof OtherPlacements.Claim.None)) {
      return Step.WAIT;
    }
    if (!marks.get().created() && Footprint.isNamespace(id)) {
      return Step.leave("Lull did not create it");
    }
    if (!marks.get().created() && !work.deleteStrategy().deleteAdopted()) {
      return Step.leave("It was adopted, and deleteAdopted is false");
    }
    boolean cascade = work.deleteStrategy().cascade();
    boolean goesIfEmpty = work.bundleOnly() && Footprint.isContainer(id) && marks.get().created();
    if (Kinds.holdsData(id.type()) && !cascade && !goesIfEmpty) {
      return Step.leave("It holds data, and cascade is false");
    }
    if (HelmHook.isKept(live)) {
      return Step.leave("It has the annotation helm.sh/resource-policy: keep");
    }
    boolean leftTheHub = work.goal() == Work.Goal.PLACE && !work.wanted().withheld().contains(id);
    if (leftTheHub
        && marks.get().finishFirst()
        && Availability.of(live).state() == Availability.State.PENDING) {
      return Step.WAIT;
    }
    if (!Footprint.isContainer(id)) {
      return cascade || !Kinds.mayOwnData(id.type()) ? Step.DELETE : Step.DELETE_IF_HARMLESS;
    }
    if (Footprint.of(Lists.transform(work.wanted().objects(), Item::id)).dependsOn(live)
        || othersDependOn.test(live)) {
      return Step.leave("Placed objects still need it");
    }
    if (staying.isEmpty() || (!work.suspended() && Footprint.of(staying.get()).dependsOn(live))) {
      return Step.WAIT;
    }
    return cascade ? Step.DELETE : Step.DELETE_IF_HARMLESS;
  }

  /** Whether the later steps of a deletion wait for this object, once it is deleted. */
  boolean holdsLaterDeletes(ObjectNode live) {
    return ApplyOrder.holdsLaterSteps(live)
        && !work.suspended()
        && Marks.on(live).filter(owner::owns).isPresent();
  }

  /** How a deleted object stands that others wait for. Only after a while is that a failure. */
  ObjectState finalizing(ObjectNode live) {
    JsonNode metadata = live.path("metadata");
    Instant due =
        metadata
            .optional("deletionTimestamp")
            .map(time -> Instant.parse(time.asString()))
            .orElse(now)
            .plus(FINALIZING_PATIENCE);
    String message =
        "Other objects are deleted once it is gone"
            + metadata
                .optional("finalizers")
                .map(names -> "; it has the finalizers " + names)
                .orElse("");
    return now.isBefore(due)
        ? ObjectState.failed(Reasons.NOT_AVAILABLE_YET, message).unsettledUntil(due)
        : ObjectState.failed("Terminating", message);
  }

  private boolean isNoLongerSent(ObjectId id) {
    return (exclusions.ofKind(id.type()).isPresent() && !Authored.isWrittenOnly(id.type()))
        || exclusions.denial(id).isPresent()
        || work.released().contains(id);
  }

  private static Step refuse(String reason, String message, Differences diff) {
    return Step.none(ObjectState.failed(reason, message).withDiff(diff));
  }

  private static String where(Differences differences) {
    int more = differences.total() - 1;
    return "It differs at "
        + differences.first().get(0).path()
        + (more == 0 ? "" : " and " + more + " more");
  }
}
