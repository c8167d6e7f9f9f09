package dev.lull.controllers.fleet.placement;

import static java.util.Objects.requireNonNull;

import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Declared;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourceOverride;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.mirror.StatusMirror;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.overridestatus.PlacedContents;
import dev.lull.controllers.fleet.source.ChangeDetector;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reconciles one of the two kinds of placement. */
public final class PlacementController implements Controller<RawObject> {
  static final String FINALIZER = FleetApi.GROUP + "/placement";

  private final Class<? extends Placement> type;
  private final boolean namespaced;
  private final FleetSettings settings;
  private final Dispatcher dispatcher;
  private final Function<Cluster, Shared> shared;
  private final Map<Key, PlacementState> states = new ConcurrentHashMap<>();
  private @Nullable Function<Shared, HubCaches> declared;
  private @Nullable HubCaches caches;
  private @Nullable Function<Key, Store> newStore;

  /** What the controllers of both kinds have one of. */
  private record Shared(ChangeDetector detector, Handout handout, StatusMirror mirror) {}

  private PlacementController(
      Class<? extends Placement> type,
      FleetSettings settings,
      Dispatcher dispatcher,
      Function<Cluster, Shared> shared) {
    this.type = type;
    this.namespaced = type == ResourcePlacement.class;
    this.settings = settings;
    this.dispatcher = dispatcher;
    this.shared = shared;
  }

  /** The controllers of both kinds. They share their watches of the hub. */
  public static List<Controller<?>> both(
      FleetSettings settings, Dispatcher dispatcher, PlacedContents contents) {
    return both(
        settings,
        dispatcher,
        (hub, detector) -> Handout.to(dispatcher, new Claims(detector, hub.clock()), contents));
  }

  /**
   * The same for a sharded agent, in which they decide and leave the rest to {@link
   * RecordFollower}.
   */
  public static List<Controller<?>> deciding(FleetSettings settings, Dispatcher dispatcher) {
    return both(settings, dispatcher, (hub, detector) -> Handout.NONE);
  }

  private static List<Controller<?>> both(
      FleetSettings settings,
      Dispatcher dispatcher,
      BiFunction<Cluster, ChangeDetector, Handout> handout) {
    Map<String, Shared> byHub = new ConcurrentHashMap<>();
    Function<Cluster, Shared> shared =
        hub ->
            byHub.computeIfAbsent(
                hub.name(),
                name -> {
                  ChangeDetector detector =
                      new ChangeDetector(hub, settings, dispatcher, List.of());
                  return new Shared(
                      detector,
                      handout.apply(hub, detector),
                      new StatusMirror(hub, settings, dispatcher));
                });
    return List.of(
        new PlacementController(ClusterResourcePlacement.class, settings, dispatcher, shared),
        new PlacementController(ResourcePlacement.class, settings, dispatcher, shared));
  }

  @Override
  public void declare(Declaration<RawObject> declaration) {
    declaration.name(namespaced ? "fleet-placements" : "fleet-cluster-placements");
    Declared<RawObject> placements = declaration.reconciles(Source.of(Source.of(type).kind()));
    declaration.cleanUp(FINALIZER, this::cleanUp);
    Declared<RawObject> members =
        declaration
            .watches(
                Source.of(Source.of(MemberCluster.class).kind()),
                member -> List.copyOf(states.keySet()))
            .filter(MemberList::matters);
    Declared<RawObject> secrets =
        declaration
            .watches(
                StateSecrets.source(settings.namespace()), secret -> owners(secret, namespaced))
            .writable();
    ControlCaches controls = new ControlCaches(declaration, namespaced, states::keySet);
    declaration.reads(ClusterResourceOverride.class);
    declaration.reads(ResourceOverride.class);
    declaration.followsApis();
    StatusMirror.rules(settings).forEach(declaration::needs);
    declaration.needs(RbacRule.of("*", "*", "get", "list", "watch"));
    declared =
        both ->
            new HubCaches(
                settings,
                dispatcher,
                both.detector(),
                both.handout(),
                both.mirror(),
                new MemberList(members),
                controls,
                placements,
                secrets);
  }

  static List<Key> owners(RawObject secret, boolean namespaced) {
    return StateSecrets.placementOf(secret)
        .filter(placement -> placement.namespace().isEmpty() != namespaced)
        .stream()
        .toList();
  }

  @Override
  public void start(Cluster hub, Loop loop) {
    dispatcher.register(Waker.of(loop, states::containsKey));
    // The loop notes the keys of other shards, and after a take-over looks at the latest first.
    dispatcher.onEdit(
        (key, cause) -> {
          if (key.namespace().isEmpty() != namespaced && !states.containsKey(key)) {
            loop.trigger(key, cause);
          }
        });
    Shared both = shared.apply(hub);
    caches = requireNonNull(declared).apply(both);
    both.handout().register(caches.placements());
    newStore = key -> new Store(hub, caches().secrets(), settings.namespace(), key);
  }

  private HubCaches caches() {
    return requireNonNull(caches);
  }

  private PlacementState state(Key key) {
    return states.computeIfAbsent(
        key, absent -> new PlacementState(requireNonNull(newStore).apply(key), settings));
  }

  @Override
  public Outcome reconcile(RawObject object, Context<RawObject> context) {
    return run(
        context,
        (state, placement) -> new Reconciliation(caches(), context, state, placement).run());
  }

  private Outcome cleanUp(RawObject object, Context<RawObject> context) {
    return run(
        context,
        (state, placement) ->
            new Deletion(caches(), context.key(), state).clear(context, placement));
  }

  private Outcome run(Context<RawObject> context, Action action) {
    PlacementState state = state(context.key());
    if (!caches().isCurrent()) {
      return Outcome.requeueAfter(settings.intervals().retry());
    }
    Placement placement = state.decode(context.object(), type);
    try {
      return action.run(state, placement);
    } catch (DamagedStateException e) {
      String message = e.getMessage() + "; nothing is done until it is restored or deleted";
      return new Reconciliation(caches(), context, state, placement)
          .halt(Condition.of("Applied", false, "RecordDamaged", message));
    }
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    if (!caches().isCurrent()) {
      return Outcome.requeueAfter(settings.intervals().retry());
    }
    WakeTime wake = new WakeTime();
    try {
      if (!new Deletion(caches(), key, state(key)).observe(hub.clock().instant(), wake)) {
        states.remove(key);
      }
    } catch (DamagedStateException e) {
      // It may be a newer agent's, so it stays.
      caches().handout().withdraw(key);
      states.remove(key);
    }
    ControlCaches controls = caches().controls();
    new ControlWriter(hub, controls, key, controls.of(key, ""), wake).refuseAll();
    return wake.outcome(hub.clock().instant());
  }

  @Override
  public void released(Key key) {
    states.remove(key);
    caches().detector().forget(key);
    caches().mirror().forget(key);
  }

  private interface Action {
    Outcome run(PlacementState state, Placement placement) throws DamagedStateException;
  }
}
