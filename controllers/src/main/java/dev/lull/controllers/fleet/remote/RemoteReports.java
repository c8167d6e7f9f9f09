package dev.lull.controllers.fleet.remote;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Listener;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.model.Change;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads the reports and heartbeats of the members that other processes serve. It runs on every
 * replica, so one that takes over already knows who is there.
 */
public final class RemoteReports implements Controller<RawObject> {
  /** However often a member writes its report, reading it takes at most this share of a thread. */
  private static final int IDLE_PER_READ = 10;

  private final FleetSettings settings;
  private final boolean sharded;
  private final Map<String, Seen> seen = new ConcurrentHashMap<>();
  private final BelievedSheets believed = new BelievedSheets();
  private final Dispatcher dispatcher;
  private volatile Consumer<String> listener = member -> {};
  private volatile Instant watchedSince = Instant.EPOCH;

  private @Nullable Cache<RawObject> secrets;
  private @Nullable Cache<RawObject> leases;
  private @Nullable ReportBatches batches;
  private volatile @Nullable BatchTrust trust;

  /**
   * One member's signs of life, which the watches note, and its sheet, which the reconcile does.
   */
  private final class Seen {
    /** An honest member writes no faster than this reads. */
    final Pacer pacer = new Pacer(settings.intervals().status());

    volatile Optional<Instant> heard = Optional.empty();

    /** When a pushed member's sheet was last written or confirmed. */
    volatile Optional<Instant> batched = Optional.empty();

    volatile Optional<String> cluster = Optional.empty();
    volatile ReportSheet sheet = ReportSheet.EMPTY;
    volatile String damage = "";

    List<Object> announced = List.of();
    String version = "";
    Instant read = Instant.EPOCH;
    Instant nextRead = Instant.EPOCH;
  }

  /** With shards, pushed members report in this way too. */
  public RemoteReports(FleetSettings settings, boolean sharded) {
    this.settings = settings;
    this.sharded = sharded;
    this.dispatcher = new Dispatcher(believed::about);
  }

  /** One that has these reports beside those of its own workers. */
  public Dispatcher dispatcher() {
    return dispatcher;
  }

  /** The listener hears of each pulling member whose {@link #presence} has changed. */
  public void listen(Consumer<String> only) {
    listener = only;
  }

  /**
   * Stores the reports of this replica's pushed members.
   *
   * @param hub of a controller that may write the agent's Secrets
   */
  public BatchWriter newWriter(Cluster hub) {
    return new BatchWriter(hub, requireNonNull(secrets), requireNonNull(batches), settings);
  }

  /** The Leases of the agent's namespace. */
  public static Source<RawObject> leasesIn(String namespace) {
    return Source.of(Manifests.LEASE).inNamespace(namespace);
  }

  @Override
  public void declare(Declaration<RawObject> declaration) {
    declaration.name("fleet-reports");
    declaration.readOnly();
    declaration.workers(2);
    declaration.reconciles(Source.of(Source.of(MemberCluster.class).kind()));
    secrets = declaration.reads(ReportBatches.source(settings.namespace()));
    batches = new ReportBatches(secrets);
    leases = declaration.reads(leasesIn(settings.namespace()));
  }

  @Override
  public void start(Cluster hub, Loop loop) {
    believed.announceTo(new ReportWakes(hub, settings.intervals(), dispatcher));
    trust = new BatchTrust(hub.clock().instant(), settings.intervals().connectDeadline());
    if (sharded) {
      dispatcher.shardSince(hub.clock().instant());
      watchBatches(hub, loop);
    }
    watchedSince = hub.clock().instant();
    watch(
        hub,
        loop,
        StateSecrets.source(settings.namespace()),
        PullNames::report,
        (member, secret) -> secret.tree().path("data").has("gzip"));
    watch(
        hub,
        loop,
        leasesIn(settings.namespace()),
        PullNames::heartbeat,
        (member, lease) -> {
          member.cluster = Heartbeat.clusterIn(lease);
          return member.cluster.isPresent();
        });
  }

  private void watchBatches(Cluster hub, Loop loop) {
    ReportBatches stored = requireNonNull(batches);
    // What is there already is no sign of life.
    stored.refresh();
    stored.listen(
        member -> {
          seen.computeIfAbsent(member, any -> new Seen()).batched =
              Optional.of(hub.clock().instant());
          requireNonNull(trust).heard(member, stored.of(member));
          loop.trigger(Key.of(member), "the member's reports have changed");
        });
    hub.watch(
        "fleet-report-batches",
        StateSecrets.source(settings.namespace()),
        change -> {
          if (ReportBatches.isBatch(change.object())) {
            stored.refresh();
          }
        });
  }

  /** Notes the changes to each member's object of this name that are signs of life. */
  private void watch(
      Cluster hub,
      Loop loop,
      Source<RawObject> source,
      UnaryOperator<String> nameOf,
      BiPredicate<Seen, RawObject> isSign) {
    hub.watch(
        "fleet-reports",
        source,
        new Listener() {
          private boolean wasCurrent;

          @Override
          public void changed(Change change) {
            RemoteObjects.memberOf(change.object())
                .filter(member -> nameOf.apply(member).equals(change.object().name()))
                .ifPresent(
                    name -> {
                      Seen member = seen.computeIfAbsent(name, any -> new Seen());
                      if (!change.initial()
                          && change.after() != null
                          && isSign.test(member, change.after())) {

                        member.heard = Optional.of(hub.clock().instant());
                      }
                      loop.trigger(Key.of(name), change);
                    });
          }

          @Override
          public void recheck() {
            if (!wasCurrent) {
              watchedSince = hub.clock().instant();
              requireNonNull(trust).caughtUp(watchedSince);
            }
            wasCurrent = isCurrent();
            seen.keySet()
                .forEach(name -> loop.trigger(Key.of(name), "the hub's caches synced or failed"));
          }
        });
  }

  /** What is known of a member; empty while the hub's caches are behind. */
  public Optional<Presence> presence(String member) {
    Seen found = seen.getOrDefault(member, new Seen());
    return Optional.of(presenceOf(found))
        .filter(any -> isCurrent() && !watchedSince.equals(Instant.EPOCH));
  }

  private Presence presenceOf(Seen member) {
    return new Presence(member.sheet, member.damage, member.heard, member.cluster, watchedSince);
  }

  private boolean isCurrent() {
    return requireNonNull(secrets).freshness().isCurrent()
        && requireNonNull(leases).freshness().isCurrent();
  }

  @Override
  public Outcome reconcile(RawObject object, Context<RawObject> context) {
    MemberCluster member = object.as(MemberCluster.class);
    String name = object.name();
    boolean pulls = member.spec().pulls();
    if (!pulls && !sharded) {
      return gone(context.key(), context.cluster());
    }
    Instant now = context.cluster().clock().instant();
    WakeTime wake = new WakeTime();
    Seen state = seen.computeIfAbsent(name, any -> new Seen());
    boolean usable = isCurrent() && member.status().ready();
    if (!pulls) {
      state.version = "";
      state.sheet = ReportSheet.EMPTY;
      ReportBatch.Numbered stored = requireNonNull(batches).of(name);
      boolean holds = usable && requireNonNull(trust).holds(name, now, wake);
      believed.put(
          name,
          holds ? stored.sheet() : ReportSheet.EMPTY,
          state.batched.orElse(watchedSince),
          stored.untouched());
      return wake.outcome(now);
    }
    read(name, state, context.cluster().clock(), wake);
    boolean holds = usable && presenceOf(state).isBelieved(now, settings.intervals(), wake);
    believed.put(name, holds ? state.sheet : ReportSheet.EMPTY, state.read, Map.of());
    Presence presence = presenceOf(state);
    List<Object> news =
        List.of(
            state.version,
            state.cluster,
            presence.isAlive(now, settings.intervals()),
            watchedSince);
    if (!news.equals(state.announced)) {
      state.announced = news;
      listener.accept(name);
    }
    return wake.outcome(now);
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    believed.remove(key.name());
    seen.remove(key.name());
    requireNonNull(trust).forget(key.name());
    return Outcome.done();
  }

  private void read(String name, Seen member, InstantSource clock, WakeTime wake) {
    Instant now = clock.instant();
    Optional<RawObject> secret =
        requireNonNull(secrets).get(Key.of(settings.namespace(), PullNames.report(name)));
    String version = secret.map(RawObject::resourceVersion).orElse("");
    if (version.equals(member.version)) {
      return;
    }
    if (now.isBefore(member.nextRead)) {
      wake.at(member.nextRead);
      return;
    }
    JsonNode data = secret.map(found -> found.tree().path("data")).orElse(Json.object());
    member.version = version;
    member.read = now;
    try {
      member.sheet = ReportSheet.unpack(PullNames.report(name), data);
      member.damage = "";
    } catch (DamagedStateException e) {
      member.sheet = ReportSheet.EMPTY;
      member.damage = Strings.nullToEmpty(e.getMessage());
    }
    Duration took = Duration.between(now, clock.instant());
    member.pacer.wrote(now, 0);
    member.nextRead =
        Comparators.max(
            member.pacer.due(/* urgent= */ true),
            now.plus(
                Comparators.min(took.multipliedBy(IDLE_PER_READ), settings.intervals().retry())));
  }
}
