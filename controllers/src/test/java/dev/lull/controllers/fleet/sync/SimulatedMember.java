package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/**
 * A member in memory, on which the real planner's steps are taken. A Deployment becomes available a
 * few seconds after its image changes or it is scaled up, unless that starts with "bad".
 */
public final class SimulatedMember {
  public static final Duration START_UP = Duration.ofSeconds(5);
  private static final JsonPointer IMAGE =
      JsonPointer.compile("/spec/template/spec/containers/0/image");
  private static final ObjectId DEPLOYMENT =
      ObjectId.of(Kind.of("apps/v1", "Deployment"), "shop", "web");
  private static final Owner OWNER = new Owner("hub", Key.of("shop"));
  private static final Exclusions EXCLUSIONS = Exclusions.defaults("lull-system");

  private final Map<ObjectId, ObjectNode> objects = new LinkedHashMap<>();
  private final Set<String> refused = new HashSet<>();
  private Optional<Instant> startsAt = Optional.empty();

  /** Hears of each write before it is made. */
  public interface Observer {
    void created(ObjectId id);

    void updated(ObjectId id);

    void deleted(ObjectId id);
  }

  /** Has the member refuse every write of the object with this name, or accept them again. */
  public void refuse(String name, boolean refusing) {
    if (refusing) {
      refused.add(name);
    } else {
      refused.remove(name);
    }
  }

  /** The image that a manifest runs; empty if it is no workload. */
  public static String imageOf(ObjectNode object) {
    return object.at(IMAGE).asString("");
  }

  /** The image of its Deployment; empty if it has none. */
  public String image() {
    return deployment().map(SimulatedMember::imageOf).orElse("");
  }

  public boolean isServing() {
    return available() > 0;
  }

  /** The replicas that run. */
  public int available() {
    return deployment()
        .map(live -> live.path("status").path("availableReplicas").asInt(0))
        .orElse(0);
  }

  /** The replicas that a manifest asks for. */
  public static int replicasOf(ObjectNode object) {
    return object.path("spec").path("replicas").asInt(1);
  }

  /** When its Deployment will be available, if it is starting. */
  public Optional<Instant> startsAt() {
    return startsAt;
  }

  public Set<ObjectId> ids() {
    return objects.keySet();
  }

  /** Whether it has exactly these objects, with this content. */
  public boolean holds(Rendering rendering) {
    return objects.size() == rendering.objects().size() && hasAll(rendering);
  }

  public boolean hasAll(Rendering rendering) {
    return rendering.objects().stream()
        .allMatch(
            item ->
                Optional.ofNullable(objects.get(item.id()))
                    .map(
                        live ->
                            live.path("metadata")
                                .path("annotations")
                                .path("fleet.lull.dev/content")
                                .asString())
                    .filter(item.digest()::equals)
                    .isPresent());
  }

  private Optional<ObjectNode> deployment() {
    return Optional.ofNullable(objects.get(DEPLOYMENT));
  }

  /** Lets its controllers work until this time, and says whether anything has changed. */
  public boolean runUntil(Instant now) {
    if (startsAt.filter(time -> !now.isBefore(time)).isEmpty()) {
      return false;
    }
    startsAt = Optional.empty();
    deployment().ifPresent(live -> setAvailable(live, replicasOf(live)));
    return true;
  }

  private static void setAvailable(ObjectNode deployment, int replicas) {
    deployment
        .putObject("status")
        .put("observedGeneration", 1)
        .put("replicas", replicasOf(deployment))
        .put("updatedReplicas", replicasOf(deployment))
        .put("availableReplicas", replicas);
  }

  /** Deletes an object behind the agent's back. */
  public void delete(ObjectId id) {
    objects.remove(id);
  }

  /**
   * Does the work, as one pass would.
   *
   * @param claims says whether another placement wants an object that is to go
   */
  public MemberReport sync(
      Work work, Instant now, Function<ObjectId, OtherPlacements.Claim> claims, Observer observer) {
    SyncPlanner planner = new SyncPlanner(OWNER, work, EXCLUSIONS, now);
    ReportBuilder report = new ReportBuilder(work);
    if (planner.hasNothingToDo()) {
      return report.build();
    }
    Optional<MemberReport.Obstacle> obstacle = planner.obstacle(objects.values().stream());
    if (obstacle.isPresent()) {
      report.obstructed(obstacle.get());
      objects.forEach(
          (id, live) ->
              report.wanted(id, Marks.on(live).orElseThrow().content(), planner.working(live)));
      return report.build();
    }
    for (Item item : work.wanted().objects()) {
      report.wanted(item.id(), item.digest(), apply(planner, item, work, now, observer));
    }
    for (ObjectId id : List.copyOf(objects.keySet())) {
      if (work.wanted().has(id)) {
        continue;
      }
      Step step =
          planner.forUnwanted(
              objects.get(id), Optional.of(List.of()), () -> claims.apply(id), any -> false);
      if (step.action() == Step.Action.DELETE && !work.suspended()) {
        observer.deleted(id);
        objects.remove(id);
      } else {
        report.lingers();
      }
    }
    return report.build();
  }

  private ObjectState apply(
      SyncPlanner planner, Item item, Work work, Instant now, Observer observer) {
    ObjectId id = item.id();
    DesiredObject wanted = planner.desired(item, false, "", now);
    ObjectNode live = objects.get(id);
    Step step =
        live == null ? planner.forAbsent() : planner.forWanted(wanted, live, false, any -> true);
    if (step.action() == Step.Action.NONE) {
      return step.state();
    }
    if (work.suspended() || refused.contains(id.name())) {
      return ObjectState.failed(work.suspended() ? Reasons.SUSPENDED : "Forbidden", "");
    }
    if (live == null) {
      observer.created(id);
    } else {
      observer.updated(id);
    }
    ObjectNode written = live == null ? wanted.creation() : wanted.update(live);
    String image = imageOf(written);
    if (live != null && live.has("status") && imageOf(live).equals(image)) {
      setAvailable(written, Math.min(available(), replicasOf(written)));
      if (replicasOf(written) > replicasOf(live) && !image.startsWith("bad")) {
        startsAt = Optional.of(now.plus(START_UP));
      }
    } else if (!image.isEmpty()) {
      setAvailable(written, 0);
      startsAt = Optional.of(now.plus(START_UP)).filter(any -> !image.startsWith("bad"));
    }
    objects.put(id, written);
    return planner.afterWrite(wanted, written);
  }
}
