package dev.lull.controllers.fleet.delivery;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.hub.Snapshot;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.store.Footprint;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.model.ApiException;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Deletes or releases the objects that a placement has on a member and no longer wants there.
 *
 * <p>An object is deleted only if Lull created it, it still bears this placement's marks, the hub
 * certainly does not want it, and its deletion takes nothing else with it unasked. The delete fails
 * if the object has changed since this was decided.
 */
final class Sweep {
  private final Pass pass;
  private final Work work;

  /** What stays for now, so that its Namespace and CRD must stay too. */
  private final List<ObjectId> waiting = new ArrayList<>();

  private boolean awaitsHub;
  private boolean raced;

  Sweep(Pass pass) {
    this.pass = pass;
    this.work = pass.work();
  }

  enum Step {
    DELETE,
    RELEASE,
    WAIT
  }

  /** Whether deleting such an object destroys more than the object. */
  static boolean cascades(ObjectId id) {
    return Footprint.isNamespace(id)
        || Footprint.isDefinition(id)
        || (id.group().isEmpty() && id.kind().startsWith("PersistentVolume"));
  }

  /** Whether the next snapshot of the hub may let it do more. */
  boolean awaitsHub() {
    return awaitsHub;
  }

  /** Whether a write lost a race, and should be made again. */
  boolean raced() {
    return raced;
  }

  /**
   * Sweeps in reverse apply order.
   *
   * @param complete whether these are all of the placement's objects on the member
   */
  void run(List<RawObject> labelled, boolean complete, Tally tally) {
    SortedMap<ObjectId, RawObject> strays = new TreeMap<>(ApplyOrder.DELETE);
    for (RawObject object : labelled) {
      ObjectId id = ObjectId.of(object.kind(), object.namespace(), object.name());
      if (!pass.rendering().has(id)) {
        strays.put(id, object);
      }
    }
    strays.forEach(
        (id, object) -> {
          ObjectNode live = object.tree();
          Optional<Marks> marks = Marks.on(live).filter(pass.owner()::owns);
          if (marks.isEmpty() || object.terminating()) {
            return;
          }
          Step step = decide(id, live, marks.get(), complete);
          if (step == Step.WAIT) {
            tally.lingers();
            waiting.add(id);
          } else if (!take(step, id, object, tally)) {
            waiting.add(id);
          }
        });
  }

  private Step decide(ObjectId id, ObjectNode live, Marks marks, boolean complete) {
    if (work.goal() == Work.Goal.OBSERVE) {
      return Step.WAIT;
    }
    if (work.goal() == Work.Goal.ABANDON || isExcluded(id)) {
      return Step.RELEASE;
    }
    Snapshot.Fate fate = pass.hub().map(hub -> hub.fateOf(id)).orElse(Snapshot.Fate.UNDECIDED);
    if (fate == Snapshot.Fate.SKIPPED) {
      return Step.RELEASE;
    }
    boolean leftTheHub =
        work.goal() == Work.Goal.PLACE && !pass.rendering().withheld().contains(id);
    if (leftTheHub && fate == Snapshot.Fate.UNDECIDED) {
      awaitsHub = true;
      return Step.WAIT;
    }
    if (!marks.created() || (cascades(id) && !work.strategy().deleteStrategy().cascade())) {
      return Step.RELEASE;
    }
    if (leftTheHub
        && marks.finishFirst()
        && Availability.of(live).state() == Availability.State.PENDING) {
      return Step.WAIT;
    }
    return Footprint.isNamespace(id) || Footprint.isDefinition(id)
        ? decideContainer(live, complete)
        : Step.DELETE;
  }

  private boolean isExcluded(ObjectId id) {
    String namespace = Footprint.isNamespace(id) ? id.name() : id.namespace();
    return pass.exclusions().ofKind(id.type()).isPresent()
        || (!namespace.isEmpty() && pass.exclusions().ofNamespace(namespace).isPresent());
  }

  private Step decideContainer(ObjectNode live, boolean complete) {
    if (Footprint.of(Lists.transform(pass.rendering().objects(), Item::id)).dependsOn(live)
        || pass.othersNeed().test(live)) {
      return Step.RELEASE;
    }
    return !complete || (!work.suspended() && Footprint.of(waiting).dependsOn(live))
        ? Step.WAIT
        : Step.DELETE;
  }

  /** Returns whether the step was taken. */
  private boolean take(Step step, ObjectId id, RawObject object, Tally tally) {
    Intended.Action action = step == Step.DELETE ? Intended.Action.Delete : Intended.Action.Release;
    if (pass.hands().holdBack(() -> new Intended(action, id, "", List.of()))) {
      tally.stuck(id, Finding.failed(Messages.SUSPENDED, "It is to be removed"));
      return false;
    }
    String state = object.resourceVersion();
    Optional<Finding> failure =
        pass.memory().pastSetbacks(id).flatMap(past -> past.standingRefusal(state, pass.alarm()));
    if (failure.isEmpty()) {
      try {
        if (step == Step.DELETE) {
          pass.hands().delete(object);
        } else {
          pass.hands().release(object);
        }
        return true;
      } catch (ApiException e) {
        failure = Hands.failed(e, state, pass.memory().setbacks(id), pass.alarm());
      }
    }
    raced |= failure.isEmpty();
    failure.ifPresent(finding -> tally.stuck(id, finding));
    return false;
  }
}
