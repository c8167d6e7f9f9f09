package dev.lull.controllers.fleet.plan;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourceOverride;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.content.Overrides;
import dev.lull.controllers.fleet.delivery.Order;
import dev.lull.controllers.fleet.delivery.Rehearsal;
import dev.lull.controllers.fleet.delivery.Work;
import dev.lull.controllers.fleet.hub.ChangeDetector;
import dev.lull.controllers.fleet.hub.Snapshot;
import dev.lull.controllers.fleet.member.Members;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.schedule.Schedule;
import dev.lull.controllers.fleet.schedule.Scheduler;
import dev.lull.controllers.fleet.store.Content;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.controllers.fleet.store.PlacementRecord;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.controllers.fleet.watch.Alarm;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Makes the plans for one set of manifests. */
public final class Planner {
  private static final List<Class<?>> TYPES =
      List.of(
          ClusterResourcePlacement.class,
          ResourcePlacement.class,
          ClusterResourceOverride.class,
          ResourceOverride.class);

  private final Cluster hub;
  private final FleetSettings settings;
  private final Signal signal = new Signal();
  private final ChangeDetector detector;
  private final Cache<RawObject> secrets;
  private final String hubId;
  private final Map<String, Candidate> members = new TreeMap<>();
  private final Map<Key, Placement> placements = new LinkedHashMap<>();
  private final Map<Key, OverridePolicy> overrides = new HashMap<>();
  private final Map<String, Rehearsal> rehearsals = new HashMap<>();
  private final List<Cluster> opened = new ArrayList<>();

  private Planner(Cluster hub, FleetSettings settings) throws InterruptedException {
    this.hub = hub;
    this.settings = settings;
    for (RawObject member : all(MemberCluster.class)) {
      if (!member.terminating()) {
        members.put(member.name(), Candidate.of(member.as(MemberCluster.class)));
      }
    }
    for (Class<?> type : TYPES) {
      all(type).stream().filter(each -> !each.terminating()).forEach(each -> add(each.as(type)));
    }
    secrets = synced(StateSecrets.source(settings.namespace()));
    hubId = HubId.read(hub, settings);
    detector = new ChangeDetector(hub, settings, (placement, cause, background) -> signal.raise());
  }

  /**
   * One plan for each placement among the manifests, and for each other that their overrides
   * change.
   *
   * @throws IllegalArgumentException if a manifest is no placement or override
   */
  public static List<Plan> plan(Cluster hub, FleetSettings settings, List<ObjectNode> manifests)
      throws InterruptedException {
    List<Object> given = manifests.stream().map(Planner::decode).toList();
    Planner planner = new Planner(hub, settings);
    try {
      return planner.plan(given);
    } finally {
      planner.opened.forEach(Cluster::close);
      planner.placements.keySet().forEach(planner.detector::forget);
    }
  }

  private static Object decode(ObjectNode manifest) {
    String apiVersion = manifest.path("apiVersion").asString("");
    String kind = manifest.path("kind").asString("");
    Class<?> type =
        TYPES.stream()
            .filter(each -> Source.of(each).kind().toString().equals(apiVersion + " " + kind))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "Only placements and overrides of %s/%s can be planned, not '%s %s'"
                            .formatted(FleetApi.GROUP, FleetApi.VERSION, apiVersion, kind)));
    ObjectId id = ObjectId.of(manifest);
    checkArgument(!id.name().isEmpty(), "A %s needs metadata.name", kind);
    checkArgument(manifest.path("spec").isObject(), "%s needs a spec", id);
    ObjectNode copy = manifest.deepCopy();
    if (kind.startsWith("Cluster")) {
      copy.withObjectProperty("metadata").remove("namespace");
    } else {
      checkArgument(!id.namespace().isEmpty(), "%s needs metadata.namespace", id);
    }
    try {
      return Json.MAPPER.treeToValue(copy, type);
    } catch (JacksonException e) {
      throw new IllegalArgumentException(id + " is not valid: " + e.getOriginalMessage(), e);
    }
  }

  private List<RawObject> all(Class<?> type) throws InterruptedException {
    return synced(Source.of(Source.of(type).kind())).all();
  }

  private Cache<RawObject> synced(Source<RawObject> source) throws InterruptedException {
    return Signal.synced(hub, source, settings.intervals().connectDeadline());
  }

  private void add(Object object) {
    if (object instanceof Placement placement) {
      placements.put(key(placement.metadata()), placement);
    } else if (object instanceof OverridePolicy override) {
      overrides.put(key(override.metadata()), override);
    }
  }

  private static Key key(Metadata metadata) {
    return Key.of(metadata.namespace(), metadata.name());
  }

  private List<Plan> plan(List<Object> given) throws InterruptedException {
    List<OverridePolicy> edited = new ArrayList<>();
    for (OverridePolicy override : Iterables.filter(given, OverridePolicy.class)) {
      edited.add(override);
      Optional.ofNullable(overrides.get(key(override.metadata()))).ifPresent(edited::add);
    }
    given.forEach(this::add);
    List<Plan> plans = new ArrayList<>();
    for (Placement placement : placements.values()) {
      if (given.contains(placement) || !edited.isEmpty()) {
        Snapshot snapshot = look(placement);
        List<ObjectId> ids = Lists.transform(snapshot.content().objects(), Item::id);
        if (given.contains(placement)
            || !Overrides.of(placement, edited, ids).sources().isEmpty()) {
          plans.add(plan(placement, snapshot));
        }
      }
    }
    return plans;
  }

  private Snapshot look(Placement placement) throws InterruptedException {
    while (true) {
      Alarm alarm = new Alarm();
      Optional<Snapshot> snapshot =
          detector.look(placement, namespaces -> List.copyOf(overrides.values()), List::of, alarm);
      if (snapshot.isPresent()) {
        return snapshot.get();
      }
      signal.await(alarm.time().orElseThrow());
    }
  }

  private Plan plan(Placement placement, Snapshot snapshot) throws InterruptedException {
    Key key = key(placement.metadata());
    Store store = new Store(hub, secrets, settings.namespace(), key);
    PlacementRecord record;
    try {
      record = store.read().orElse(PlacementRecord.EMPTY);
    } catch (DamagedStateException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
    Schedule schedule =
        Scheduler.schedule(placement.spec().policy(), members.values(), record.picks());
    Set<String> picks = schedule.picks().members();
    Content content = snapshot.content();
    Optional<String> held =
        content
            .excess(settings.limits())
            .or(() -> snapshot.emptiedByAnEdit(placement.spec(), record));
    List<String> problems = new ArrayList<>();
    held.ifPresent(problems::add);
    snapshot.incomplete().ifPresent(problems::add);
    snapshot.problems().forEach(problem -> problems.add(problem.message()));

    List<Plan.Member> foreseen = new ArrayList<>();
    for (Candidate member : held.isPresent() ? List.<Candidate>of() : members.values()) {
      boolean picked = picks.contains(member.name());
      if (picked || record.members().containsKey(member.name())) {
        Work work =
            new Work(
                picked ? Work.Goal.PLACE : Work.Goal.REMOVE,
                Optional.of(content).filter(wanted -> picked),
                member.labels(),
                record.footprint().and(content.footprint()).kinds(),
                placement.spec().strategy(),
                /* suspended= */ true,
                /* admitted= */ true);
        Order order =
            new Order(
                Map.of(member.name(), work),
                Optional.of(snapshot.frozen()),
                () -> true,
                store::othersDependOn);
        foreseen.add(rehearse(key, member, order));
      }
    }
    return new Plan(
        StateSecrets.describe(key), schedule.condition(), schedule.decisions(), problems, foreseen);
  }

  private Plan.Member rehearse(Key placement, Candidate member, Order order)
      throws InterruptedException {
    String name = member.name();
    if (!member.ready()) {
      return new Plan.Member(name, "The MemberCluster is not Ready", List.of());
    }
    try {
      Rehearsal.Forecast forecast =
          rehearsals.computeIfAbsent(name, this::open).run(placement, name, order);
      return new Plan.Member(name, forecast.obstacle(), forecast.changes());
    } catch (ApiException | IllegalArgumentException e) {
      return new Plan.Member(name, Strings.nullToEmpty(e.getMessage()), List.of());
    }
  }

  private Rehearsal open(String name) {
    Cluster member = Members.open(hub, settings, name);
    opened.add(member);
    return new Rehearsal(member, hubId, settings);
  }
}
