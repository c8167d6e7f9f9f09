package dev.lull.controllers.fleet.placement;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.ResourceOverride;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.overridestatus.PlacedContents;
import dev.lull.controllers.fleet.rollout.MemberStates;
import dev.lull.controllers.fleet.rollout.Recovery;
import dev.lull.controllers.fleet.source.ChangeDetector;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.model.Change;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * In a sharded agent, gives the members that this replica serves their work for every placement,
 * whichever replica decides it. It writes nothing: the stored record says all that a member is to
 * do.
 *
 * <p>It also reads what each placement selects, since an object must not be deleted from a member
 * while another placement is about to send it.
 */
public final class RecordFollower implements Controller<RawObject> {
  private final Class<? extends Placement> type;
  private final boolean namespaced;
  private final FleetSettings settings;
  private final Function<Cluster, Shared> shared;
  private final Map<Key, Followed> followed = new ConcurrentHashMap<>();
  private @Nullable Caches caches;
  private @Nullable Shared parts;
  private @Nullable Function<Key, Store> newStore;

  /** What the followers of both kinds have one of. */
  private record Shared(ChangeDetector detector, Handout handout, List<Waker> wakers) {}

  private record Caches(
      Cache<RawObject> placements, MemberList members, Cache<RawObject> secrets) {}

  /** A status has an entry for each member, and is most of a placement. */
  private record WithoutStatus(ObjectNode metadata, ObjectNode spec) {}

  /** What is kept of one placement. */
  private static final class Followed {
    final Store store;
    final Ending ending = new Ending();

    /** The version of its spec whose picks are known. Until then, a status is worth a look. */
    volatile String decided = "";

    @Nullable Instant unrecordedSince;

    private @Nullable Placement placement;
    private String decodedVersion = "";

    Followed(Store store) {
      this.store = store;
    }

    /** Its metadata may be older. What a confirmation lets go comes by way of the record. */
    Placement withoutStatus(RawObject object, Class<? extends Placement> type) {
      String version = HubCaches.specVersion(object);
      if (placement == null || !decodedVersion.equals(version)) {
        placement = Json.MAPPER.convertValue(object.as(WithoutStatus.class), type);
        decodedVersion = version;
      }
      return placement;
    }
  }

  private RecordFollower(
      Class<? extends Placement> type, FleetSettings settings, Function<Cluster, Shared> shared) {
    this.type = type;
    this.namespaced = type == ResourcePlacement.class;
    this.settings = settings;
    this.shared = shared;
  }

  /** The followers of both kinds. */
  public static List<Controller<?>> both(
      FleetSettings settings, Dispatcher dispatcher, PlacedContents contents) {
    Map<String, Shared> byHub = new ConcurrentHashMap<>();
    Function<Cluster, Shared> shared =
        hub ->
            byHub.computeIfAbsent(hub.name(), name -> share(hub, settings, dispatcher, contents));
    return List.of(
        new RecordFollower(ClusterResourcePlacement.class, settings, shared),
        new RecordFollower(ResourcePlacement.class, settings, shared));
  }

  private static Shared share(
      Cluster hub, FleetSettings settings, Dispatcher dispatcher, PlacedContents contents) {
    List<Waker> wakers = new CopyOnWriteArrayList<>();
    Waker all =
        (key, cause, background) -> {
          wakers.forEach(it -> it.wake(key, cause, background));
          if (!background) {
            dispatcher.edited(key, cause);
          }
        };
    ChangeDetector detector = new ChangeDetector(hub, settings, all, List.of());
    Claims claims = new Claims(detector, hub.clock());
    return new Shared(detector, Handout.to(dispatcher, claims, contents), wakers);
  }

  @Override
  public void declare(Declaration<RawObject> declaration) {
    declaration.name(namespaced ? "fleet-records" : "fleet-cluster-records");
    declaration.readOnly();
    caches =
        new Caches(
            declaration.reconciles(Source.of(Source.of(type).kind())).filter(this::isNews),
            new MemberList(
                declaration
                    .watches(
                        Source.of(Source.of(MemberCluster.class).kind()),
                        member -> List.copyOf(followed.keySet()))
                    .filter(change -> change.labelsChanged() || change.object().terminating())),
            declaration.watches(
                StateSecrets.source(settings.namespace()),
                secret -> PlacementController.owners(secret, namespaced)));
    declaration.reads(ClusterResourceOverride.class);
    declaration.reads(ResourceOverride.class);
    declaration.followsApis();
    declaration.needs(RbacRule.of("*", "*", "get", "list", "watch"));
  }

  private boolean isNews(Change change) {
    Followed known = followed.get(change.object().key());
    return change.generationChanged()
        || known == null
        || !known.decided.equals(HubCaches.specVersion(change.object()));
  }

  @Override
  public void start(Cluster hub, Loop loop) {
    parts = shared.apply(hub);
    newStore = key -> new Store(hub, caches().secrets(), settings.namespace(), key);
    parts.wakers().add(Waker.of(loop, followed::containsKey));
    parts.handout().register(caches().placements());
  }

  private Caches caches() {
    return requireNonNull(caches);
  }

  private Shared parts() {
    return requireNonNull(parts);
  }

  @Override
  public Outcome reconcile(RawObject object, Context<RawObject> context) {
    Cluster hub = context.cluster();
    return follow(
        context.key(),
        hub,
        (state, wake) -> {
          if (object.terminating()) {
            clear(hub, object, state, wake);
          } else {
            place(object, state, wake);
          }
        });
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    return follow(
        key,
        hub,
        (state, wake) -> {
          forget(key);
          Optional<PlacementRecord> record =
              state.store.read(Deletion.NO_SPEC, caches().members().byName());
          publish(key, state, Deletion.NO_SPEC, Work.Goal.OBSERVE, record, () -> true);
          if (record.isEmpty()) {
            followed.remove(key);
          }
        });
  }

  private Outcome follow(Key key, Cluster hub, Action action) {
    Followed state =
        followed.computeIfAbsent(key, any -> new Followed(requireNonNull(newStore).apply(key)));
    if (!caches().members().isCurrent() || !caches().secrets().freshness().isCurrent()) {
      return Outcome.requeueAfter(settings.intervals().retry());
    }
    WakeTime wake = new WakeTime();
    try {
      action.run(state, wake);
    } catch (DamagedStateException e) {
      // The replica that decides the placement says so in its status.
      parts().handout().withdraw(key);
    }
    return wake.outcome(hub.clock().instant());
  }

  private void place(RawObject object, Followed state, WakeTime wake) throws DamagedStateException {
    Placement placement = state.withoutStatus(object, type);
    Map<String, Member> members = caches().members().byName();
    Optional<PlacementRecord> stored = state.store.read(placement.spec(), members);
    if (state.store.isAheadOf(object)) {
      // The newer spec may suspend the placement, or forbid a delete.
      return;
    }
    PlacementRecord record = stored.orElse(PlacementRecord.EMPTY);
    if (state.store.isRestoredFor(placement)
        && !Recovery.missingMembers(record, members.keySet()).isEmpty()) {
      // The decider holds it, and stores a new record once that is confirmed.
      parts().handout().withdraw(object.key());
      return;
    }
    // Reports count only on the work that the decider derives, and that may have just started.
    state.store.chunks().trim(record);
    publish(
        object.key(),
        state,
        placement.spec(),
        Work.Goal.PLACE,
        stored,
        HubCaches.isUnchanged(caches().placements(), object));
    Optional<Proposal> proposal =
        parts().detector().propose(placement, record, state.store.chunks(), wake);
    String version = HubCaches.specVersion(object);
    boolean decided =
        state.decided.equals(version) || state.store.isFor(object) || isDecided(object, record);
    if (decided && proposal.isPresent()) {
      parts()
          .handout()
          .note(object, placement, proposal.get().content(), record.picks().members(), members);
      state.decided = version;
    }
  }

  /** Status and record come by different watches, so the record may not have the picks yet. */
  private static boolean isDecided(RawObject object, PlacementRecord record) {
    JsonNode status = object.tree().path("status");
    Set<String> picks = record.picks().members();
    return status.path("observedGeneration").asLong(0) == object.generation()
        && status
            .path("decisions")
            .valueStream()
            .filter(decision -> decision.path("picked").asBoolean(false))
            .allMatch(decision -> picks.contains(decision.path("clusterName").asString("")));
  }

  private void clear(Cluster hub, RawObject object, Followed state, WakeTime wake)
      throws DamagedStateException {
    Key key = object.key();
    ObjectNode tree = object.tree();
    forget(key);
    Placement placement = Json.MAPPER.treeToValue(tree, type);
    boolean awaited =
        tree.at("/metadata/finalizers")
            .valueStream()
            .anyMatch(name -> name.asString("").equals(PlacementController.FINALIZER));
    Work.Goal goal =
        awaited ? state.ending.goal(hub, object, placement.spec(), wake) : Work.Goal.OBSERVE;
    BooleanSupplier unchanged = HubCaches.isUnchanged(caches().placements(), object);
    Optional<PlacementRecord> record =
        state.store.read(placement.spec(), caches().members().byName());
    if (record.isEmpty() && awaited) {
      // Mostly the members are clear, and the finalizer is about to go as the record has.
      Instant now = hub.clock().instant();
      state.unrecordedSince = requireNonNullElse(state.unrecordedSince, now);
      wake.at(now.plus(settings.intervals().retry()));
      if (!now.isBefore(state.unrecordedSince.plus(settings.intervals().retry()))) {
        List<MemberState> searched =
            MemberStates.searching(placement, goal, caches().members().byName(), Reports.NONE);
        parts().handout().publish(key, state.store, searched, unchanged);
        return;
      }
    } else {
      state.unrecordedSince = null;
    }
    publish(key, state, placement.spec(), goal, record, unchanged);
  }

  private void publish(
      Key key,
      Followed state,
      PlacementSpec spec,
      Work.Goal goal,
      Optional<PlacementRecord> record,
      BooleanSupplier specIsCurrent) {
    Set<String> members = caches().members().byName().keySet();
    Map<String, Work> work =
        record
            .map(found -> MemberStates.workOf(spec, goal, found, state.store.chunks(), members))
            .orElse(Map.of());
    parts().handout().publish(key, state.store, work, specIsCurrent);
  }

  private void forget(Key key) {
    parts().detector().forget(key);
    parts().handout().forget(key);
  }

  private interface Action {
    void run(Followed state, WakeTime wake) throws DamagedStateException;
  }
}
