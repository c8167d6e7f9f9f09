package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.controllers.fleet.kinds.Replicas;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.RawObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads replica counts and status from a placement's objects on a member, once for each version.
 */
final class Observations {
  private Map<ObjectId, Observation> known = Map.of();
  private boolean withStatus;

  record Observation(
      String version,
      Optional<WorkloadStatus> workload,
      Optional<MemberReport.ObjectStatus> status) {}

  /**
   * Adds what the wanted objects say to a report.
   *
   * @param live finds an object if it is on the member as this placement's
   */
  void report(Work work, Function<ObjectId, Optional<RawObject>> live, ReportBuilder report) {
    Map<ObjectId, Observation> last =
        withStatus == work.reportBack().isPresent() ? known : Map.of();
    withStatus = work.reportBack().isPresent();
    Map<ObjectId, Observation> next = new HashMap<>();
    for (Item item : work.wanted().objects()) {
      ObjectId id = item.id();
      Optional<RawObject> found =
          withStatus || Replicas.areCounted(id.type()) ? live.apply(id) : Optional.empty();
      if (found.isPresent()) {
        Observation observation = last.get(id);
        if (observation == null || !observation.version().equals(found.get().resourceVersion())) {
          observation = observe(id, found.get());
        }
        next.put(id, observation);
        report.observed(observation);
      }
    }
    known = next.isEmpty() ? Map.of() : next;
  }

  boolean isEmpty() {
    return known.isEmpty();
  }

  private Observation observe(ObjectId id, RawObject live) {
    ObjectNode tree = live.tree();
    return new Observation(
        live.resourceVersion(),
        Replicas.areCounted(id.type()) ? Optional.of(Replicas.of(tree)) : Optional.empty(),
        withStatus && tree.path("status") instanceof ObjectNode status && !status.isEmpty()
            ? Optional.of(new MemberReport.ObjectStatus(id, live.generation(), status))
            : Optional.empty());
  }
}
