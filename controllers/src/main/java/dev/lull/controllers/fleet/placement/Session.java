package dev.lull.controllers.fleet.placement;

import com.google.common.base.Ascii;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.schedule.Picks;
import dev.lull.controllers.fleet.schedule.Schedule;
import dev.lull.controllers.fleet.schedule.Scheduler;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is kept in memory between the reconciles of one placement. None of it is the only copy. */
final class Session {
  final Store store;
  final Waves waves;
  final StatusWriter status;

  private @Nullable Placement placement;
  private List<Object> scheduledFrom = List.of();
  private @Nullable Schedule schedule;
  private String endingUid = "";
  private boolean endsWithItsKind;

  Session(Store store, FleetSettings.Intervals intervals) {
    this.store = store;
    this.waves = new Waves(intervals);
    this.status = new StatusWriter(intervals.status());
  }

  /** Each member's report causes a reconcile, so what has not changed is not decoded again. */
  Placement decode(RawObject object, Class<? extends Placement> type) {
    if (placement == null
        || !placement.metadata().resourceVersion().equals(object.resourceVersion())) {
      placement = object.as(type);
    }
    return placement;
  }

  /** Nor is it scheduled again. */
  Schedule schedule(Policy policy, Map<String, Candidate> members, Picks picks) {
    List<Object> inputs = List.of(policy, members, picks);
    if (schedule == null || !inputs.equals(scheduledFrom)) {
      schedule = Scheduler.schedule(policy, members.values(), picks);
      scheduledFrom = inputs;
    }
    return schedule;
  }

  /** Whether a placement is being deleted because its CRD is. The cache might lag, so it asks. */
  boolean endsWithItsKind(Cluster hub, RawObject object) {
    if (!endingUid.equals(object.uid())) {
      Kind definition = Kind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition");
      String name = Ascii.toLowerCase(object.kind().name()) + "s." + object.kind().group();
      endsWithItsKind =
          hub.getLive(definition, Key.of(name)).map(RawObject::terminating).orElse(true);
      endingUid = object.uid();
    }
    return endsWithItsKind;
  }
}
