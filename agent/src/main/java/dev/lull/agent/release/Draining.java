package dev.lull.agent.release;

import com.google.common.collect.Maps;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.agent.hub.Observer;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Cordons, drains and uncordons one member, by its taints. */
public final class Draining {
  private static final MemberCluster.Taint CORDON =
      new MemberCluster.Taint(FleetApi.GROUP + "/cordon", "", "NoSchedule");
  private static final MemberCluster.Taint DRAIN =
      new MemberCluster.Taint(FleetApi.GROUP + "/drain", "", "NoExecute");

  private final Cluster hub;
  private final String member;

  /** How a placement stands with a member that is being drained. */
  public enum State {
    Moving,
    Moved,
    /** It is no longer picked, and is cleared once it answers. */
    Replaced,
    /** The placement tolerates the taint, so it is meant to stay. */
    Tolerated,
    /** It stays until its placement is edited. */
    NotMovable
  }

  /** One placement that was on the member. */
  public record Entry(String placement, State state, String cause) {}

  /** Whether the member is drained, and what became of each placement. */
  public record Result(String member, boolean drained, List<Entry> placements) {}

  /** For the MemberCluster of this name. */
  public Draining(Cluster hub, String member) {
    this.hub = hub;
    this.member = member;
  }

  /** Keeps further placements away, and leaves a drain in force. */
  public void cordon() {
    taint(List.of(CORDON), List.of(CORDON));
  }

  /** Undoes a cordon and a drain. Other taints stay. */
  public void uncordon() {
    taint(List.of(CORDON, DRAIN), List.of());
  }

  private void taint(List<MemberCluster.Taint> removed, List<MemberCluster.Taint> added) {
    LivePlacement.patchSpec(
        hub,
        Source.of(MemberCluster.class).kind(),
        Key.of(member),
        live -> {
          List<MemberCluster.Taint> taints =
              new ArrayList<>(live.as(MemberCluster.class).spec().taints());
          if (added.isEmpty() || !taints.containsAll(added)) {
            taints.removeAll(removed);
            taints.addAll(added);
          }
          ArrayNode written = Json.MAPPER.valueToTree(taints);
          written.forEach(
              taint -> ((ObjectNode) taint).removeIf(field -> field.asString().isEmpty()));
          return Json.object().set("taints", taints.isEmpty() ? null : written);
        });
  }

  /** Taints the member, and waits until nothing more can leave it. */
  public Result drain(Duration timeout, Consumer<Entry> progress) throws InterruptedException {
    Observer observer = new Observer(hub);
    Cache<MemberCluster> members =
        observer.watch(Source.of(MemberCluster.class).where("metadata.name", member));
    List<Cache<? extends Placement>> caches =
        List.of(
            observer.watch(Source.of(ClusterResourcePlacement.class)),
            observer.watch(Source.of(ResourcePlacement.class)));
    SortedMap<String, Entry> entries = new TreeMap<>();
    BooleanSupplier settled =
        () -> {
          boolean answers =
              members.get(Key.of(member)).filter(it -> it.status().ready()).isPresent();
          Map<String, Entry> now =
              new TreeMap<>(
                  Maps.transformValues(
                      entries, last -> new Entry(last.placement(), State.Moved, "")));
          caches.stream()
              .flatMap(cache -> cache.all().stream())
              .filter(this::isOnMember)
              .forEach(placement -> now.put(placement.key().toString(), entry(placement, answers)));
          now.values().stream()
              .filter(entry -> !entry.equals(entries.get(entry.placement())))
              .forEach(progress);
          entries.putAll(now);
          return now.values().stream().noneMatch(entry -> entry.state() == State.Moving);
        };
    taint(List.of(DRAIN), List.of(DRAIN));
    boolean done = observer.await(timeout, settled);
    return new Result(
        member,
        done && entries.values().stream().noneMatch(it -> it.state() == State.NotMovable),
        List.copyOf(entries.values()));
  }

  /** A status that has no room for every member does not show that this one is clear. */
  private boolean isOnMember(Placement placement) {
    PlacementStatus status = placement.status();
    int holding = status.totals().holding();
    return status.placementStatuses().stream().anyMatch(it -> it.clusterName().equals(member))
        || (holding > status.placementStatuses().size() && holding > status.totals().picked())
        || decision(placement)
            .map(Decision::picked)
            .orElse(status.totals().picked() > status.decisions().size());
  }

  private Optional<Decision> decision(Placement placement) {
    return placement.status().decisions().stream()
        .filter(it -> it.clusterName().equals(member))
        .findAny();
  }

  private Entry entry(Placement placement, boolean answers) {
    String name = placement.key().toString();
    Optional<Decision> picked = decision(placement).filter(Decision::picked);
    if (picked.isPresent()
        && placement.spec().policy().tolerations().stream().anyMatch(it -> it.tolerates(DRAIN))) {
      return new Entry(name, State.Tolerated, "");
    }
    String reason = picked.map(Decision::reason).orElse("");
    if (reason.equals(Reasons.NOT_MOVABLE) || reason.equals(Reasons.MOVE_BLOCKED)) {
      return new Entry(
          name,
          reason.equals(Reasons.NOT_MOVABLE) ? State.NotMovable : State.Moving,
          picked.orElseThrow().message());
    }
    Condition ready = LivePlacement.ready(placement);
    if (picked.isEmpty() && !answers && ready.holds()) {
      return new Entry(name, State.Replaced, "Its objects are deleted once the member answers");
    }
    return new Entry(
        name, State.Moving, picked.isPresent() ? "It is still picked" : ready.message());
  }
}
