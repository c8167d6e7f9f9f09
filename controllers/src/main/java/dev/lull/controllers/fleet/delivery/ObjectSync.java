package dev.lull.controllers.fleet.delivery;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.store.Footprint;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.controllers.fleet.store.Rendering;
import dev.lull.controllers.fleet.watch.Alarm;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Brings the wanted objects of one pass in line, one at a time. */
final class ObjectSync {
  private static final String CONTESTED = "Contested";

  private final Cluster member;
  private final Site.View view;
  private final Owner owner;
  private final ApplyStrategy strategy;
  private final Rendering rendering;
  private final Memory memory;
  private final Hands hands;
  private final Alarm alarm;
  private final Set<String> newNamespaces = new HashSet<>();

  ObjectSync(Pass pass) {
    member = pass.site().cluster();
    view = pass.view();
    owner = pass.owner();
    strategy = pass.work().strategy().applyStrategy();
    rendering = pass.rendering();
    memory = pass.memory();
    hands = pass.hands();
    alarm = pass.alarm();
  }

  /** Asks for the watches that an item needs, so that they all sync at once. */
  void watch(Item item) {
    view.marked(item.id().type());
    if (item.hasReplicas()) {
      view.autoscalers();
    }
    if (isForeign(item)) {
      view.whole(item.id());
    }
  }

  private boolean isForeign(Item item) {
    return strategy.type() == ApplyStrategy.Type.ReportDiff
        || memory.seen(item.id()).filter(last -> last.finding().foreign()).isPresent();
  }

  /** Returns how the object stands afterwards; empty if a write lost a race. */
  Optional<Finding> sync(Item item) {
    ObjectId id = item.id();
    boolean foreign = isForeign(item);
    Watch watch = foreign ? view.whole(id) : view.marked(id.type());
    for (Watch needed : item.hasReplicas() ? List.of(watch, view.autoscalers()) : List.of(watch)) {
      if (!needed.isCurrent()) {
        return Optional.of(Finding.failed(Messages.CANNOT_WATCH, needed.trouble()));
      }
    }
    Key key = Key.of(id.namespace(), id.name());
    Optional<RawObject> cached = watch.cache().get(key);
    boolean autoscaled = item.hasReplicas() && view.isAutoscaled(id);
    Optional<Memory.Seen> last = memory.seen(id);
    if (cached.isPresent()
        && last.isPresent()
        && last.get().version().equals(cached.get().resourceVersion())
        && last.get().autoscaled() == autoscaled) {
      return Optional.of(last.get().finding());
    }
    String state = cached.map(ObjectSync::state).orElse("absent");
    Optional<Finding> refusal =
        memory.pastSetbacks(id).flatMap(setbacks -> setbacks.standingRefusal(state, alarm));
    if (refusal.isPresent()) {
      return refusal;
    }
    Memory.Seen seen;
    try {
      boolean certain = cached.isPresent() || foreign || newNamespaces.contains(id.namespace());
      seen = settle(item, certain ? cached : member.getLive(id.type(), key), autoscaled);
    } catch (ApiException e) {
      Optional<Finding> failure = Hands.failed(e, state, memory.setbacks(id), alarm);
      failure.ifPresent(
          finding ->
              memory.saw(
                  new Memory.Seen(
                      item, "", autoscaled, foreign ? finding.withDiff(Finding.SAME) : finding)));
      return failure;
    }
    memory.saw(seen);
    if (seen.finding().foreign()) {
      view.whole(id);
    }
    return Optional.of(seen.finding());
  }

  /** Changes with the object, though not with its status. */
  private static String state(RawObject live) {
    return live.uid() + (live.generation() == 0 ? live.resourceVersion() : live.generation());
  }

  private Memory.Seen settle(Item item, Optional<RawObject> found, boolean autoscaled) {
    ObjectId id = item.id();
    Wanted wanted =
        new Wanted(owner, item, strategy, rendering.autoscaled().contains(id), autoscaled);
    Optional<ObjectNode> live = found.map(RawObject::tree);
    Verdict verdict =
        found.isEmpty()
            ? Verdict.ofAbsent(strategy)
            : Verdict.of(
                wanted, live.get(), strategy, intent -> member.isApplied(intent, found.get()));
    Finding finding = verdict.finding();
    String version = found.map(RawObject::resourceVersion).orElse("");

    if (verdict.action() != Verdict.Action.NONE) {
      if (hands.holdBack(() -> intended(id, verdict, wanted, live))) {
        return new Memory.Seen(item, version, autoscaled, finding.because(Messages.SUSPENDED));
      }
      boolean undone = isUndone(id, verdict.action());
      if (undone && !memory.setbacks(id).mayRepair(alarm)) {
        return new Memory.Seen(item, "", autoscaled, contested(finding));
      }
      ObjectNode written = live.isEmpty() ? hands.create(wanted) : hands.update(wanted, live.get());
      if (live.isEmpty() && Footprint.isNamespace(id)) {
        newNamespaces.add(id.name());
      }
      memory.pastSetbacks(id).ifPresent(Setbacks::succeeded);
      if (undone) {
        memory.setbacks(id).repaired();
      }
      finding = afterWrite(wanted, written);
      version = written.at("/metadata/resourceVersion").asString();
    }
    if (memory.pastSetbacks(id).filter(setbacks -> setbacks.stillContested(alarm)).isPresent()) {
      Finding before = memory.seen(id).map(Memory.Seen::finding).orElse(verdict.finding());
      return new Memory.Seen(item, "", autoscaled, contested(before));
    }
    return new Memory.Seen(item, version, autoscaled, finding);
  }

  /** Whether this very content was in place before, and someone has changed or deleted it. */
  private boolean isUndone(ObjectId id, Verdict.Action action) {
    return action == Verdict.Action.REPAIR
        || memory
            .seen(id)
            .map(Memory.Seen::finding)
            .filter(last -> last.isApplied() || last.reason().equals(CONTESTED))
            .isPresent();
  }

  private static Finding contested(Finding finding) {
    return finding.reason().equals(CONTESTED)
        ? finding
        : Finding.failed(CONTESTED, finding.message() + ", again and again")
            .withDrift(finding.drift());
  }

  private Finding afterWrite(Wanted wanted, ObjectNode written) {
    return strategy.comparisonOption() == ApplyStrategy.Comparison.FullComparison
        ? Verdict.of(wanted, written, strategy, intent -> true).finding()
        : Verdict.working(written);
  }

  private Intended intended(
      ObjectId id, Verdict verdict, Wanted wanted, Optional<ObjectNode> live) {
    Intended.Action action =
        switch (verdict.action()) {
          case CREATE -> Intended.Action.Create;
          case ADOPT -> Intended.Action.Adopt;
          default -> Intended.Action.Update;
        };
    return new Intended(
        action,
        id,
        "",
        live.map(found -> wanted.differences(found, strategy.comparisonOption()).first())
            .orElse(List.of()));
  }
}
