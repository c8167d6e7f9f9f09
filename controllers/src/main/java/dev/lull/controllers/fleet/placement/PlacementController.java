package dev.lull.controllers.fleet.placement;

import static java.util.Objects.requireNonNull;

import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Declared;
import dev.lull.Listener;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.ResourceOverride;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.delivery.Dispatch;
import dev.lull.controllers.fleet.delivery.Order;
import dev.lull.controllers.fleet.delivery.Work;
import dev.lull.controllers.fleet.hub.ChangeDetector;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.PlacementRecord;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.controllers.fleet.watch.Alarm;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reconciles one of the two kinds of placement. */
public final class PlacementController implements Controller<RawObject> {
  private static final String FINALIZER = FleetApi.GROUP + "/placement";
  private static final PlacementSpec NO_SPEC =
      Json.MAPPER.treeToValue(Json.object(), PlacementSpec.class);

  private final Class<? extends Placement> type;
  private final boolean namespaced;
  private final FleetSettings settings;
  private final Dispatch dispatch;
  private final Function<Cluster, ChangeDetector> detectors;
  private final Map<Key, Session> sessions = new ConcurrentHashMap<>();
  private @Nullable Function<ChangeDetector, Surroundings> declared;
  private @Nullable Surroundings around;

  private PlacementController(
      Class<? extends Placement> type,
      FleetSettings settings,
      Dispatch dispatch,
      Function<Cluster, ChangeDetector> detectors) {
    this.type = type;
    this.namespaced = type == ResourcePlacement.class;
    this.settings = settings;
    this.dispatch = dispatch;
    this.detectors = detectors;
  }

  /** The controllers of both kinds. They share their watches of the hub. */
  public static List<Controller<?>> both(FleetSettings settings, Dispatch dispatch) {
    Map<String, ChangeDetector> shared = new ConcurrentHashMap<>();
    Function<Cluster, ChangeDetector> detectors =
        hub -> shared.computeIfAbsent(hub.name(), name -> detector(hub, settings, dispatch));
    return List.of(
        new PlacementController(ClusterResourcePlacement.class, settings, dispatch, detectors),
        new PlacementController(ResourcePlacement.class, settings, dispatch, detectors));
  }

  private static ChangeDetector detector(Cluster hub, FleetSettings settings, Dispatch dispatch) {
    ChangeDetector detector = new ChangeDetector(hub, settings, dispatch);
    Listener overrides =
        change -> {
          if (!change.initial() && change.generationChanged()) {
            detector.overrideChanged(change.object().namespace());
          }
        };
    hub.watch("fleet-overrides", Source.of(ClusterResourceOverride.class), overrides);
    hub.watch("fleet-overrides", Source.of(ResourceOverride.class), overrides);
    return detector;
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
                member -> List.copyOf(sessions.keySet()))
            .filter(Roster::matters);
    Declared<RawObject> secrets =
        declaration.watches(StateSecrets.source(settings.namespace()), this::owners).writable();
    Declared<ClusterResourceOverride> clusterOverrides =
        declaration.reads(ClusterResourceOverride.class);
    Declared<ResourceOverride> overrides = declaration.reads(ResourceOverride.class);
    declaration.followsApis();
    declaration.needs(RbacRule.of("*", "*", "get", "list", "watch"));
    declared =
        detector ->
            new Surroundings(
                settings,
                dispatch,
                detector,
                new Roster(members),
                placements,
                secrets,
                clusterOverrides,
                overrides);
  }

  private List<Key> owners(RawObject secret) {
    return StateSecrets.placementOf(secret)
        .filter(placement -> placement.namespace().isEmpty() != namespaced)
        .stream()
        .toList();
  }

  @Override
  public void start(Cluster hub, Loop loop) {
    dispatch.register(namespaced, loop);
    around = requireNonNull(declared).apply(detectors.apply(hub));
  }

  private Surroundings around() {
    return requireNonNull(around);
  }

  private Session session(Key key, Cluster hub) {
    return sessions.computeIfAbsent(
        key,
        absent ->
            new Session(
                new Store(hub, around().secrets(), settings.namespace(), key),
                settings.intervals()));
  }

  @Override
  public Outcome reconcile(RawObject object, Context<RawObject> context) {
    return withRecord(
        context,
        (session, record) ->
            new Round(around(), context, session, session.decode(object, type)).run(record));
  }

  private Outcome withRecord(
      Context<RawObject> context, BiFunction<Session, Optional<PlacementRecord>, Outcome> work) {
    Session session = session(context.key(), context.cluster());
    if (!around().isCurrent()) {
      return Outcome.requeueAfter(settings.intervals().retry());
    }
    try {
      return work.apply(session, session.store.read());
    } catch (DamagedStateException e) {
      dispatch.publish(context.key(), Order.NONE);
      Placement placement = session.decode(context.object(), type);
      String message = e.getMessage() + "; nothing is done until it is restored or deleted";
      Alarm alarm = new Alarm();
      session.status.offer(
          context,
          placement.status(),
          new StatusComposer(placement, List.of()).halted("RecordDamaged", message),
          alarm);
      return alarm.outcome();
    }
  }

  private Outcome cleanUp(RawObject object, Context<RawObject> context) {
    return withRecord(context, (session, record) -> clear(context, session, record));
  }

  /** Done only when every member is cleared, since that lets the finalizer go. */
  private Outcome clear(
      Context<RawObject> context, Session session, Optional<PlacementRecord> record) {
    Placement placement = session.decode(context.object(), type);
    boolean abandon =
        placement.spec().strategy().deleteStrategy().propagationPolicy()
                == Strategy.Propagation.Abandon
            || session.endsWithItsKind(context.cluster(), context.object());
    List<Standing> left =
        order(
            context.key(),
            session,
            record,
            placement.spec(),
            abandon ? Work.Goal.ABANDON : Work.Goal.REMOVE,
            around().isUnchanged(context.object()));
    if (left.isEmpty()) {
      return Outcome.done();
    }
    Alarm alarm = new Alarm();
    alarm.at(Instant.now().plus(Duration.ofHours(1)));
    new StatusComposer(placement, left)
        .deleting()
        .ifPresent(status -> session.status.offer(context, placement.status(), status, alarm));
    return alarm.outcome();
  }

  /**
   * A placement whose finalizer was taken off has left objects behind. They are never deleted. Its
   * record stays while they do, so that they are watched and reported.
   */
  @Override
  public Outcome gone(Key key, Cluster hub) {
    if (!around().isCurrent()) {
      return Outcome.requeueAfter(settings.intervals().retry());
    }
    Session session = session(key, hub);
    try {
      Optional<PlacementRecord> record = session.store.read();
      if (order(key, session, record, NO_SPEC, Work.Goal.OBSERVE, () -> true).isEmpty()) {
        sessions.remove(key);
      }
    } catch (DamagedStateException e) {
      // It may be a newer agent's, so it stays.
      dispatch.publish(key, Order.NONE);
      sessions.remove(key);
    }
    return Outcome.done();
  }

  /** Returns the members that still have objects. If none has, the stored state is deleted. */
  private List<Standing> order(
      Key key,
      Session session,
      Optional<PlacementRecord> record,
      PlacementSpec spec,
      Work.Goal goal,
      BooleanSupplier specIsCurrent) {
    around().detector().forget(key);
    Orders orders =
        new Orders(key, session.store, dispatch, around().roster().members(), spec, goal);
    List<Standing> standings = record.map(orders::standings).orElse(List.of());
    List<Standing> left = standings.stream().filter(standing -> !standing.isCleared()).toList();
    orders.publish(left.isEmpty() ? left : standings, Optional.empty(), specIsCurrent);
    if (left.isEmpty()) {
      session.store.purge();
    }
    return left;
  }
}
