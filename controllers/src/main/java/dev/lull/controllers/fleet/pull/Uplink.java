package dev.lull.controllers.fleet.pull;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.member.HubConnection;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.remote.Heartbeat;
import dev.lull.controllers.fleet.remote.MemberWork;
import dev.lull.controllers.fleet.remote.ReportWriter;
import dev.lull.controllers.fleet.remote.WorkReader;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Condition;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pulling member's three watches of the hub, and its two kinds of write there: the report and the
 * heartbeat. It ends with its connection.
 */
final class Uplink {
  private static final Logger log = LoggerFactory.getLogger(Uplink.class);

  private final HubConnection connection;
  private final Cluster hub;
  private final Supplier<State> state;
  private final Runnable onChange;
  private final Instant opened;
  private final Loop loop;
  private final Cache<RawObject> work;
  private final Cache<RawObject> report;
  private final Cache<RawObject> lease;
  private final WorkReader reader = new WorkReader();

  private Optional<MemberWork> read = Optional.empty();
  private String readVersion = "";

  /** These belong to the loop. */
  private @Nullable Reporting reporting;

  private Instant nextBeat = Instant.EPOCH;
  private String beatUid = "";
  private String failure = "";

  private volatile @Nullable ReportWriter writer;

  /** Until when the last heartbeat shows that the hub answers. */
  private volatile Instant answeredUntil = Instant.EPOCH;

  /**
   * What there is to tell the hub.
   *
   * @param header that of the newest work, whomever it is for
   * @param trouble why the work cannot be taken; empty if it can
   */
  record State(Optional<LocalWork> local, Optional<MemberWork.Header> header, String trouble) {}

  /** A writer serves one worker, since it waits for that one's first passes. */
  private record Reporting(LocalWork local, ReportWriter writer, Instant since) {}

  /**
   * Starts watching.
   *
   * @param onChange hears when the work may have changed, or the hub answers again
   */
  Uplink(HubConnection connection, Supplier<State> state, Runnable onChange) {
    this.connection = connection;
    this.hub = connection.hub();
    this.state = state;
    this.onChange = onChange;
    this.opened = hub.clock().instant();
    this.loop = hub.loop("fleet-uplink", 1, key -> sendOrRetry());
    String member = connection.member();
    this.work = watch(StateSecrets.SECRET, PullNames.work(member, 0), change -> true, onChange);
    this.report =
        watch(
            StateSecrets.SECRET,
            PullNames.report(member),
            change -> true,
            () -> changed(/* urgent= */ false));
    this.lease =
        watch(
            Manifests.LEASE,
            PullNames.heartbeat(member),
            change -> change.before() == null,
            this::wake);
  }

  private Cache<RawObject> watch(
      Kind kind, String name, Predicate<Change> filter, Runnable listener) {
    return hub.watch(
        "fleet-uplink",
        Source.of(kind).inNamespace(connection.namespace()).named(name),
        new Listener() {
          @Override
          public void changed(Change change) {
            if (filter.test(change)) {
              listener.run();
            }
          }

          @Override
          public void recheck() {
            listener.run();
          }
        });
  }

  HubConnection connection() {
    return connection;
  }

  /** Whether the hub says, just now, what this member's work is. */
  boolean isCurrent() {
    return work.freshness().isCurrent();
  }

  /** Until when it is too early to give up on the hub's first answer; empty once it is not. */
  Optional<Instant> awaitedUntil(Duration patience) {
    return Optional.of(opened.plus(patience))
        .filter(
            end ->
                work.freshness().state() == Freshness.State.SYNCING
                    && hub.clock().instant().isBefore(end));
  }

  /** A watch can go dead without a sign, so it takes a recent heartbeat too. */
  boolean isInTouch() {
    return isCurrent() && hub.clock().instant().isBefore(answeredUntil);
  }

  /** The work on the hub; empty if there is none. Call it only while {@link #isCurrent}. */
  Optional<MemberWork> read() throws DamagedStateException {
    Optional<RawObject> first = work.get(key(PullNames.work(connection.member(), 0)));
    String version = first.map(RawObject::resourceVersion).orElse("");
    if (!version.equals(readVersion)) {
      read =
          first.isEmpty()
              ? Optional.empty()
              : Optional.of(
                  reader.read(
                      first.get(),
                      part ->
                          hub.getLive(
                              StateSecrets.SECRET,
                              key(PullNames.work(connection.member(), part)))));
      readVersion = version;
    }
    return read;
  }

  private Key key(String name) {
    return new Key(hub.name(), connection.namespace(), name);
  }

  /** Hears, on any thread, that there is something new to report. */
  void changed(boolean urgent) {
    ReportWriter current = writer;
    if (current == null) {
      wake();
    } else {
      current.changed(urgent);
    }
  }

  /** Has it look at the {@link State} again. */
  void wake() {
    loop.trigger(Key.of(connection.member()), "there may be news for the hub");
  }

  /** A back-off would grow past the time after which the hub counts the member as unreachable. */
  private Outcome sendOrRetry() {
    FleetSettings.Intervals intervals =
        state
            .get()
            .header()
            .map(MemberWork.Header::intervals)
            .orElse(FleetSettings.Intervals.DEFAULT);
    try {
      Outcome outcome = send(intervals);
      failure = "";
      return outcome;
    } catch (ApiException e) {
      if (e.code() != 409 && !failure.equals(e.reason())) {
        log.warn("Cannot write to the hub: {}", e.getMessage());
      }
      failure = e.reason();
      return Outcome.requeueAfter(e.code() == 409 ? intervals.burstGap() : intervals.retry());
    }
  }

  private Outcome send(FleetSettings.Intervals intervals) {
    State now = state.get();
    Optional<String> clusterId = now.local().flatMap(LocalWork::clusterId);
    if (clusterId.isEmpty()) {
      // While the member does not answer, silence tells the hub the truth.
      return Outcome.done();
    }
    WakeTime wake = new WakeTime();
    boolean accepted =
        now.header().filter(it -> it.clusterId().equals(clusterId.get())).isPresent();
    // A heartbeat vouches for the stored report, so it waits until that is this process's.
    boolean mayBeat =
        (accepted || !now.trouble().isEmpty())
            ? report(now.local().orElseThrow(), now.trouble(), intervals, wake)
            : now.header().isPresent();
    if (mayBeat) {
      beat(clusterId.get(), intervals, wake);
    }
    return wake.outcome(hub.clock().instant());
  }

  private boolean report(
      LocalWork local, String trouble, FleetSettings.Intervals intervals, WakeTime wake) {
    Instant now = hub.clock().instant();
    if (reporting == null || !reporting.local().equals(local)) {
      reporting =
          new Reporting(
              local,
              new ReportWriter(
                  hub, report, key(PullNames.report(connection.member())), intervals, this::wake),
              now);
      writer = reporting.writer();
    }
    ReportWriter current = reporting.writer();
    Instant deadline = reporting.since().plus(intervals.connectDeadline());
    if (!current.hasCaughtUp()
        && trouble.isEmpty()
        && local.isSettling()
        && now.isBefore(deadline)) {
      current.await(deadline, wake);
      return false;
    }
    String renewalFailure = connection.renewal().map(Condition::message).orElse("");
    current.flush(local.worker(), () -> local.extras(renewalFailure, trouble), wake);
    return current.hasCaughtUp();
  }

  private void beat(String clusterId, FleetSettings.Intervals intervals, WakeTime wake) {
    Instant now = hub.clock().instant();
    Optional<RawObject> found =
        lease.freshness().isCurrent()
            ? lease.get(key(PullNames.heartbeat(connection.member())))
            : Optional.empty();
    if (found.isEmpty()) {
      return;
    }
    Duration period = Heartbeat.period(intervals);
    // The clock may have been set back.
    boolean waits = now.isBefore(nextBeat) && !now.plus(period).isBefore(nextBeat);
    if (!waits || !found.get().uid().equals(beatUid)) {
      boolean wasInTouch = isInTouch();
      try {
        hub.patch(found.get(), Heartbeat.renewal(clusterId, now));
      } catch (ApiException e) {
        answeredUntil = Instant.EPOCH;
        throw e;
      }
      beatUid = found.get().uid();
      nextBeat = now.plus(period);
      answeredUntil = now.plus(period.multipliedBy(2));
      if (!wasInTouch) {
        onChange.run();
      }
    }
    wake.at(nextBeat);
  }
}
