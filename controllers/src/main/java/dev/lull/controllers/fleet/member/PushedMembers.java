package dev.lull.controllers.fleet.member;

import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.credential.Validity;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.Condition;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one connection to each member that the hub pushes to, and says how it stands. */
final class PushedMembers {
  private static final int MOST_ORPHANS_LISTED = 20;

  private final MemberController.Parts parts;
  private final ProxyRoutes proxies;
  private final Map<String, MemberConnection> connections = new ConcurrentHashMap<>();

  PushedMembers(MemberController.Parts parts) {
    this.parts = parts;
    this.proxies =
        new ProxyRoutes(
            parts.hub(),
            parts.settings().namespace(),
            name -> parts.wake(name, "the proxies have changed"));
  }

  /** The status to store; empty while the stored one stands. */
  Optional<MemberStatus> observe(MemberCluster member, WakeTime wake) throws RefusedException {
    MemberConnection connection = connection(member);

    try {
      return observe(member, connection, parts.hub().clock().instant(), wake);
    } catch (RefusedException e) {
      if (!connection.served().acceptedId().isEmpty()) {
        close(member.metadata().name());
      }
      throw e;
    }
  }

  /** The connection for the member's kubeconfig as it is now. An earlier one has ended by then. */
  private MemberConnection connection(MemberCluster member) throws RefusedException {
    String name = member.metadata().name();
    FleetSettings settings = parts.settings();
    Optional<RawObject> secret =
        parts.secrets().get(Key.of(settings.namespace(), MemberAccess.referenceOf(member).name()));
    MemberAccess access;
    try {
      access = MemberAccess.of(member, secret, settings, route -> proxies.check(name, route));
    } catch (RefusedException e) {
      close(name);
      throw e;
    }
    MemberConnection connection = connections.get(name);
    if (connection == null || !connection.follow(member.metadata(), access)) {
      close(name);
      // The connection outlives this reconcile, whose cluster may write only while it runs.
      connection =
          MemberConnection.open(
              parts.hub(), member.metadata(), access, () -> parts.wake(name, "the member changed"));
      connections.put(name, connection);
    }
    return connection;
  }

  private Optional<MemberStatus> observe(
      MemberCluster member, MemberConnection connection, Instant now, WakeTime wake)
      throws RefusedException {
    MemberStatus stored = member.status();
    ServedMember served = connection.served();
    Instant deadline = connection.opened().plus(parts.settings().intervals().connectDeadline());
    boolean young = now.isBefore(deadline);
    Optional<String> clusterId = served.clusterId();
    if (clusterId.isEmpty()) {
      return unanswered(stored, connection, now, deadline, wake);
    }
    parts.claims().accept(member, clusterId.get(), served.acceptedId());
    MemberWorker worker = served.worker().orElseGet(() -> serve(connection, clusterId.get()));
    if (young && served.isSettling()) {
      wake.at(deadline);
      return Optional.empty();
    }
    List<ObjectId> orphans = worker.orphans(parts.placementExists());
    // At first, the kinds that the missing ones are of may just not be watched yet.
    boolean unsure = young && !connection.hasFoundAll(orphans.size(), stored.orphanTotal());
    if (unsure) {
      wake.at(deadline);
    }
    MemberScope scope = connection.access().scope();
    String limits = scope.isLimited() ? StatusText.abbreviate(scope.describe()) : "";
    List<Condition> conditions = new ArrayList<>();
    conditions.add(Condition.of("Ready", true, "Connected", limits));
    connection.renewal().ifPresent(conditions::add);
    return Optional.of(
        new MemberStatus(
            conditions,
            served.version().orElse(stored.kubernetesVersion()),
            clusterId.get(),
            served.properties().orElse(stored.properties()),
            unsure ? stored.orphans() : orphans.stream().limit(MOST_ORPHANS_LISTED).toList(),
            unsure ? stored.orphanTotal() : orphans.size()));
  }

  private MemberWorker serve(MemberConnection connection, String clusterId) {
    MemberWorker worker =
        connection
            .served()
            .serve(
                clusterId,
                connection.access().scope(),
                parts.hubId().get(),
                parts.settings(),
                parts.dispatcher());
    if (parts.sharded()) {
      parts.batches().serve(connection.name(), worker);
    }
    return worker;
  }

  private static Optional<MemberStatus> unanswered(
      MemberStatus stored,
      MemberConnection connection,
      Instant now,
      Instant deadline,
      WakeTime wake) {
    Freshness freshness = connection.served().freshness();
    boolean young = now.isBefore(deadline);
    boolean starting = young && connection.served().acceptedId().isEmpty();
    boolean stands =
        switch (freshness.state()) {
          case SYNCING -> starting;
          case CATCHING_UP -> true;
          default -> starting && stored.ready();
        };
    if (stands) {
      if (young) {
        wake.at(deadline);
      }
      return Optional.empty();
    }
    String cause =
        switch (freshness.state()) {
          case SYNCING -> "The member does not answer";
          case CURRENT -> "The member has no namespace kube-system";
          default -> freshness.reason();
        };
    Optional<Validity> validity =
        connection.access().joined().map(joined -> joined.credential().validity());
    if (validity.filter(token -> token.hasExpired(now)).isPresent()) {
      String message =
          "Its token expired at %s; run lull join again. %s"
              .formatted(validity.get().expires(), cause);
      return Optional.of(
          stored.with(
              Condition.of("Ready", false, "TokenExpired", StatusText.abbreviate(message))));
    }
    validity.map(Validity::expires).filter(now::isBefore).ifPresent(wake::at);
    String message =
        validity.isPresent() && cause.contains("Unauthorized")
            ? "The member refuses its token; run lull join again. " + cause
            : cause;
    return Optional.of(
        stored.with(Condition.of("Ready", false, "Unreachable", StatusText.abbreviate(message))));
  }

  /** Stops serving a member, if it is served, and waits until nothing more is written to it. */
  void leave(String name) {
    close(name);
    proxies.forget(name);
  }

  private void close(String name) {
    MemberConnection connection = connections.remove(name);
    if (connection != null) {
      parts.batches().release(name);
      connection.close(parts.dispatcher());
      parts.claims().release(name);
    }
  }

  /** For when the manager closes the connections. */
  void deleteTokens() {
    connections.values().forEach(MemberConnection::deleteToken);
  }
}
