package dev.lull.controllers.fleet.pull;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.member.HubConnection;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.remote.MemberWork;
import dev.lull.controllers.fleet.remote.WorkSecrets;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does, on the cluster that it runs in, the work that a hub has for it. */
public final class PullController implements Controller<RawObject> {
  /** The name under which the member keeps its copy of the work. */
  private static final String COPY = "lull";

  private static final int FAILURES_BEFORE_STATUS = 5;
  private static final Logger log = LoggerFactory.getLogger(PullController.class);

  private final FleetSettings settings;
  private final ClusterAccess self;
  private final Key credential;

  private @Nullable Cache<RawObject> secrets;
  private @Nullable Cluster own;
  private @Nullable Loop loop;
  private @Nullable WorkSecrets copy;
  private Optional<MemberWork> copied = Optional.empty();
  private int failures;

  private volatile @Nullable Uplink uplink;
  private volatile Uplink.State state = new Uplink.State(Optional.empty(), Optional.empty(), "");

  /** See {@code Fleet.memberControllers}. */
  public PullController(FleetSettings settings, ClusterAccess self) {
    this.settings = settings;
    this.self = self;
    this.credential = Key.of(settings.namespace(), HubConnection.SECRET);
  }

  @Override
  public void declare(Declaration<RawObject> declaration) {
    declaration.name("fleet-pull");
    declaration.withoutStatus();
    declaration.backOff(Duration.ofMillis(100), settings.intervals().connectDeadline());
    Source<RawObject> all = Source.of(StateSecrets.SECRET).inNamespace(settings.namespace());
    declaration.reconciles(all.named(credential.name()));
    secrets =
        declaration
            .watches(all, any -> List.of(credential))
            .filter(change -> change.after() == null)
            .writable();
  }

  @Override
  public void start(Cluster member, Loop ownLoop) {
    own = member;
    loop = ownLoop;
    copy = new WorkSecrets(member, requireNonNull(secrets), settings.namespace(), COPY);
    wake("the agent has started");
  }

  @Override
  public void stop() {
    Optional.ofNullable(uplink).ifPresent(it -> it.connection().deleteToken());
  }

  private void wake(String cause) {
    requireNonNull(loop).trigger(credential, cause);
  }

  @Override
  public Outcome reconcile(RawObject secret, Context<RawObject> context)
      throws DamagedStateException {

    Uplink hub = connect(secret);
    // The copy may be older than the hub's work, but a hub that is silent must not put off repairs.
    Optional<Instant> awaited = hub.awaitedUntil(settings.intervals().retry());
    if (awaited.isPresent()) {
      return Outcome.requeueAfter(
          Duration.between(context.cluster().clock().instant(), awaited.get()));
    }
    try {
      follow(hub);
    } finally {
      hub.changed(/* urgent= */ false);
      hub.wake();
    }
    return Outcome.done();
  }

  private void follow(Uplink hub) throws DamagedStateException {
    if (!hub.isCurrent()) {
      take(hub, stored(hub), /* fromHub= */ false);
      return;
    }
    try {
      take(hub, hub.read(), /* fromHub= */ true);
    } catch (DamagedStateException | ApiException e) {
      // One failure is mostly a race with the hub's next write, and not worth a status.
      String trouble =
          ++failures < FAILURES_BEFORE_STATUS ? "" : Strings.nullToEmpty(e.getMessage());
      take(hub, stored(hub), /* fromHub= */ false);
      state = new Uplink.State(state.local(), state.header(), trouble);
      throw e;
    }
    failures = 0;
  }

  /** The copy has none of the hub's answers, which hold only while the hub repeats them. */
  private Optional<MemberWork> stored(Uplink hub) {
    return copied
        .or(requireNonNull(copy)::read)
        .filter(work -> work.header().member().equals(hub.connection().member()));
  }

  private void take(Uplink hub, Optional<MemberWork> work, boolean fromHub) {
    Optional<MemberWork.Header> header =
        work.map(MemberWork::header).or(() -> state.header().filter(any -> !fromHub));
    MemberScope scope = hub.connection().scope();
    LocalWork local =
        state.local().filter(it -> it.fits(scope, work)).orElseGet(() -> restart(scope));
    state = new Uplink.State(Optional.of(local), state.header(), "");
    Optional<MemberWork> mine =
        work.filter(it -> local.clusterId().equals(Optional.of(it.header().clusterId())));
    if (fromHub && mine.isPresent()) {
      // Stored first, so that a restart never finds work that is older than the objects.
      MemberWork next = new MemberWork(mine.get().header(), mine.get().orders(), Map.of());
      requireNonNull(copy).write(next);
      copied = Optional.of(next);
    } else if (fromHub && local.clusterId().isPresent()) {
      copied = Optional.empty();
      requireNonNull(copy).delete();
    }
    mine.ifPresent(found -> local.take(found, settings.namespace()));
    state = new Uplink.State(Optional.of(local), header, "");
    if (hub.isInTouch()) {
      local.reconnected();
    }
  }

  private LocalWork restart(MemberScope scope) {
    stopWork();
    return new LocalWork(
        requireNonNull(own).connect("member", self),
        scope,
        () -> Optional.ofNullable(uplink).filter(Uplink::isInTouch).isPresent(),
        () -> wake("the member answers, or has stopped"),
        urgent -> Optional.ofNullable(uplink).ifPresent(it -> it.changed(urgent)));
  }

  private void stopWork() {
    Optional<LocalWork> local = state.local();
    state = new Uplink.State(Optional.empty(), Optional.empty(), "");
    local.ifPresent(LocalWork::close);
  }

  /** The connection for the credential as it is now. The work goes on while that changes. */
  private Uplink connect(RawObject secret) {
    Uplink current = uplink;
    if (current == null || !current.connection().follow(secret)) {
      disconnect();
      Runnable onChange = () -> wake("there is news from the hub");
      current =
          new Uplink(
              HubConnection.open(requireNonNull(own), secret, onChange), () -> state, onChange);
      uplink = current;
    }
    return current;
  }

  private void disconnect() {
    Uplink current = uplink;
    uplink = null;
    if (current != null) {
      current.connection().close();
    }
  }

  @Override
  public Outcome gone(Key key, Cluster member) {
    log.warn("There is no Secret {}, so nothing is pulled; lull join --pull makes it", credential);
    stopWork();
    disconnect();
    return Outcome.done();
  }
}
