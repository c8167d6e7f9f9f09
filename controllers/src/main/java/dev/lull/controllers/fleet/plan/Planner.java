package dev.lull.controllers.fleet.plan;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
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
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.bundle.BundleChange;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.member.Members;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Controls;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.rollout.Decider;
import dev.lull.controllers.fleet.rollout.Inputs;
import dev.lull.controllers.fleet.rollout.Intake;
import dev.lull.controllers.fleet.rollout.Recovery;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.source.ChangeDetector;
import dev.lull.controllers.fleet.status.Explanations;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.controllers.fleet.sync.DryRun;
import dev.lull.controllers.fleet.sync.OtherPlacements;
import dev.lull.controllers.fleet.sync.WorkOrder;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.model.ApiException;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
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

  private static final String NOT_READY = "The MemberCluster is not Ready";

  private static final Reports NO_REPORTS =
      new Reports() {
        @Override
        public Optional<MemberReport> on(String member, Work work) {
          return Optional.empty();
        }

        @Override
        public boolean isUntouched(String member, Instant since) {
          return false;
        }

        /** The dry run on the member finds out. */
        @Override
        public boolean hasPlaced(String member, String namespace) {
          return true;
        }
      };

  private final Cluster hub;
  private final FleetSettings settings;
  private final Signal signal = new Signal();

  private final Cache<RawObject> secrets;
  private final String hubId;
  private final Map<String, Member> members = new TreeMap<>();

  /** The members that pull, each with the namespaces that its last join granted. */
  private final Map<String, Set<String>> pulling = new HashMap<>();

  private final Map<Key, Placement> placements = new LinkedHashMap<>();
  private final Map<Key, OverridePolicy> overrides = new HashMap<>();
  private final Map<String, DryRun> dryRuns = new HashMap<>();
  private final List<Cluster> opened = new ArrayList<>();

  private Planner(Cluster hub, FleetSettings settings) throws InterruptedException {
    this.hub = hub;
    this.settings = settings;
    for (RawObject member : all(MemberCluster.class)) {
      if (!member.terminating()) {
        MemberCluster decoded = member.as(MemberCluster.class);
        members.put(member.name(), Member.of(decoded));
        if (decoded.spec().pulls()) {
          pulling.put(member.name(), Credential.scopeIn(member.tree()).namespaces());
        }
      }
    }
    for (Class<?> type : TYPES) {
      all(type).stream().filter(each -> !each.terminating()).forEach(each -> add(each.as(type)));
    }
    secrets = synced(StateSecrets.source(settings.namespace()));
    hubId = HubId.read(hub, settings);
  }

  /**
   * One plan for each placement among the manifests, and for each other that their overrides
   * change.
   *
   * @throws IllegalArgumentException if a manifest is no placement or override
   */
  public static List<Plan> plan(Cluster hub, FleetSettings settings, List<ObjectNode> manifests)
      throws InterruptedException {
    return plan(hub, settings, manifests, Map.of());
  }

  /** The plan for a placement with a new bundle. */
  public static List<Plan> plan(Cluster hub, FleetSettings settings, BundleChange change)
      throws InterruptedException {
    return plan(
        hub,
        settings,
        List.of(change.placement()),
        Map.of(Key.of(change.name()), change.objects()));
  }

  private static List<Plan> plan(
      Cluster hub, FleetSettings settings, List<ObjectNode> manifests, Map<Key, List<Item>> bundles)
      throws InterruptedException {
    List<Object> given =
        manifests.stream().map(manifest -> decode(asApplied(hub, manifest))).toList();
    Planner planner = new Planner(hub, settings);
    try {
      return planner.plan(given, bundles);
    } finally {
      planner.opened.forEach(Cluster::close);
    }
  }

  /** Applying a placement's manifest keeps its UID, and its bundle unless it names one. */
  private static ObjectNode asApplied(Cluster hub, ObjectNode manifest) {
    Kind kind = new Kind(FleetApi.GROUP, FleetApi.VERSION, manifest.path("kind").asString(""));
    ObjectNode copy = manifest.deepCopy();
    Optional<Key> key = placementKey(manifest);
    if (key.isPresent() && copy.path("spec") instanceof ObjectNode spec) {
      Optional<RawObject> live = hub.getLive(kind, key.get());
      copy.withObjectProperty("metadata").put("uid", live.map(RawObject::uid).orElse(""));
      live.map(found -> found.tree().at("/spec/bundle"))
          .filter(bundle -> bundle.isObject() && !spec.has("bundle"))
          .ifPresent(bundle -> spec.set("bundle", bundle));
    }
    return copy;
  }

  /** Empty for an override, and for a placement that is not fully named. */
  private static Optional<Key> placementKey(ObjectNode manifest) {
    String namespace = manifest.at("/metadata/namespace").asString("");
    String name = manifest.at("/metadata/name").asString("");
    if (name.isEmpty()) {
      return Optional.empty();
    }
    return switch (manifest.path("kind").asString("")) {
      case "ClusterResourcePlacement" -> Optional.of(Key.of(name));
      case "ResourcePlacement" ->
          namespace.isEmpty() ? Optional.empty() : Optional.of(Key.of(namespace, name));
      default -> Optional.empty();
    };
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

  private List<Plan> plan(List<Object> given, Map<Key, List<Item>> bundles)
      throws InterruptedException {
    List<OverridePolicy> edited = new ArrayList<>();
    for (OverridePolicy override : Iterables.filter(given, OverridePolicy.class)) {
      edited.add(override);
      Optional.ofNullable(overrides.get(key(override.metadata()))).ifPresent(edited::add);
    }
    given.forEach(this::add);
    ChangeDetector detector =
        new ChangeDetector(
            hub,
            settings,
            (placement, cause, background) -> signal.raise(),
            ImmutableList.copyOf(Iterables.filter(given, OverridePolicy.class)));
    bundles.forEach(detector::assumeBundle);
    try {
      List<Plan> plans = new ArrayList<>();
      for (Placement placement : placements.values()) {
        if (given.contains(placement) || !edited.isEmpty()) {
          Store store = new Store(hub, secrets, settings.namespace(), placement.key());
          PlacementRecord record = record(placement, store);
          Proposal proposal = detector.await(placement, record, store.chunks(), signal);

          if (given.contains(placement)
              || !Content.overridesFor(placement, edited, proposal.content().objects())
                  .sources()
                  .isEmpty()) {
            plans.add(plan(placement, record, proposal, store));
          }
        }
      }
      return plans;
    } finally {
      placements.keySet().forEach(detector::forget);
    }
  }

  private PlacementRecord record(Placement placement, Store store) {
    try {
      return store.read(placement.spec(), members).orElse(PlacementRecord.EMPTY);
    } catch (DamagedStateException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  private Plan plan(Placement placement, PlacementRecord record, Proposal proposal, Store store)
      throws InterruptedException {
    Optional<Hold> incomplete = Recovery.awaitMembers(placement, record, members.keySet());
    if (incomplete.isPresent() && store.isRestoredFor(placement)) {
      throw new IllegalStateException(Explanations.held(placement, incomplete.get()).message());
    }
    RolloutDecision decision =
        new Decider(settings.limits())
            .decide(
                new Inputs(
                    withoutBudget(placement),
                    record,
                    Optional.of(proposal),
                    store.chunks(),
                    members,
                    NO_REPORTS,
                    Controls.NONE,
                    hub.clock().instant().truncatedTo(ChronoUnit.MILLIS)));
    Set<String> problems = new LinkedHashSet<>();
    Explanations.obstacles(placement, decision, proposal, Optional.empty())
        .forEach(obstacle -> problems.add(obstacle.message()));
    proposal.problems().forEach(problem -> problems.add(StatusText.abbreviate(problem.message())));
    proposal.skipped().forEach((id, reason) -> problems.add(id + " is not placed: " + reason));
    List<Plan.Member> foreseen = new ArrayList<>();
    if (decision.intake() instanceof Intake.Current) {
      for (MemberState state : decision.members()) {
        if (pulling.containsKey(state.name())) {
          foreseen.add(fromAssignment(state, record, store));
          continue;
        }
        WorkOrder order =
            new WorkOrder(
                Map.of(state.name(), state.work().asDryRun()),
                () -> true,
                OtherPlacements.of(
                    store::othersDependOn, (member, id) -> new OtherPlacements.Claim.None()),
                store.markKey());
        foreseen.add(dryRun(placement.key(), state, order));
      }
    }
    return new Plan(
        StateSecrets.describe(placement.key()),
        Explanations.scheduled(placement, decision),
        decision.schedule().decisions(),
        List.copyOf(problems),
        foreseen);
  }

  /** With no limits and no stages, one decision gives what the whole rollout would come to. */
  private static Placement withoutBudget(Placement placement) {
    ObjectNode tree = Json.MAPPER.valueToTree(placement);
    tree.withObject("/spec").put("suspend", false).put("paused", false);
    tree.withObject("/spec/strategy")
        .remove(
            List.of("type", "stagedUpdateStrategyName", "progressDeadlineSeconds", "autoRollback"));
    tree.withObject("/spec/strategy/rollingUpdate")
        .put("maxUnavailable", "100%")
        .put("maxSurge", 999_999_999);
    return Json.MAPPER.treeToValue(tree, placement.getClass());
  }

  private Plan.Member fromAssignment(MemberState next, PlacementRecord record, Store store) {
    String name = next.name();
    Assignment now = record.members().get(name);
    Optional<Rendering> assigned =
        now == null || !now.admitted()
            ? Optional.of(Rendering.NOTHING)
            : record
                .revision(now.revision())
                .filter(any -> now.desired().isKnown())
                .flatMap(store.chunks()::of)
                .map(content -> now.desired().render(content, name));
    if (assigned.isEmpty()
        || (next.work().goal() == Work.Goal.PLACE && next.work().rendering().isEmpty())) {
      return new Plan.Member(
          name, "What it is assigned is not known", List.of(), /* fromAssignment= */ true);
    }
    return new Plan.Member(
        name,
        next.member().candidate().ready() ? "" : NOT_READY,
        AssignedChanges.within(
            pulling.getOrDefault(name, Set.of()),
            AssignedChanges.between(assigned.get(), next.work())),
        /* fromAssignment= */ true);
  }

  private Plan.Member dryRun(Key placement, MemberState state, WorkOrder order)
      throws InterruptedException {
    String name = state.name();
    if (!state.member().candidate().ready()) {
      return new Plan.Member(name, NOT_READY, List.of());
    }
    try {
      DryRun.Forecast forecast = dryRuns.computeIfAbsent(name, this::open).run(placement, order);
      String problem =
          forecast.obstacle().map(Explanations::obstacle).map(Condition::message).orElse("");
      return new Plan.Member(name, problem, forecast.changes());
    } catch (ApiException | IllegalArgumentException e) {
      return new Plan.Member(name, Strings.nullToEmpty(e.getMessage()), List.of());
    }
  }

  private DryRun open(String name) {
    Cluster member = Members.open(hub, settings, name);
    opened.add(member);
    return new DryRun(member, Members.scope(hub, settings, name), hubId, settings);
  }
}
