package dev.lull.agent.run;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.lull.Manager;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.page.StatusPage;
import dev.lull.agent.view.FleetCaches;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.model.Timing;
import dev.lull.server.Route;
import dev.lull.server.Server;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What every agent is made of. */
final class AgentModule extends AbstractModule {
  private final Configuration configuration;

  AgentModule(Configuration configuration) {
    this.configuration = configuration;
    Set<String> chosen = configuration.controllers;
    checkArgument(!chosen.isEmpty(), "--controllers must name at least one controller");
    if (configuration.runsOnMember()) {
      checkArgument(
          chosen.size() == 1, "member runs against a member, so it must be alone in --controllers");
      checkArgument(!configuration.shard.on(), "--shard is for the hub's agent; leave it out");
    }
    if (!chosen.contains("identity")) {
      checkArgument(
          configuration.identityListen.isEmpty(),
          "--identity-listen needs identity among --controllers");
      checkArgument(configuration.node.isEmpty(), "--node needs identity among --controllers");
    }
    checkArgument(
        configuration.node.isEmpty() || !chosen.contains("fleet"),
        "--node runs on every node, so fleet cannot be among --controllers");
    checkArgument(
        Comparators.isInStrictOrder(
            List.of(
                configuration.leaseRetry,
                configuration.leaseRenewDeadline,
                configuration.leaseDuration),
            Comparator.naturalOrder()),
        "--lease-retry must be shorter than --lease-renew-deadline, and that than --lease-duration");
    if (configuration.shard.on()) {
      checkArgument(
          configuration.leaderElect.on(),
          "--shard divides the work by Leases, so leave out --leader-elect=false");
      checkArgument(
          writes(),
          "--shard divides writes, and an agent with --node or only discovery makes none; leave it out");
    }
  }

  @Override
  protected void configure() {
    bind(Configuration.class).toInstance(configuration);

    Multibinder<Route> routes = Multibinder.newSetBinder(binder(), Route.class);
    routes.addBinding().to(MetricsRoute.class);
    routes.addBinding().to(StatusPage.class);
    install(new ExplainModule());

    Map<String, AbstractModule> features =
        Map.of(
            "fleet",
            new FleetModule(),
            "discovery",
            new DiscoveryModule(),
            "identity",
            new IdentityModule(),
            "member",
            new MemberModule());
    configuration.controllers.forEach(name -> install(requireNonNull(features.get(name))));
  }

  @Provides
  Manager.Builder builder(Set<Feature> features) {
    Manager.Builder builder =
        configuration
            .managerBuilder()
            .workers(configuration.workers)
            .requestsPerSecond(configuration.requestsPerSecond)
            .timing(Timing.RESYNC, configuration.resync)
            .timing(Timing.LEASE_DURATION, configuration.leaseDuration)
            .timing(Timing.LEASE_RENEW_DEADLINE, configuration.leaseRenewDeadline)
            .timing(Timing.LEASE_RETRY, configuration.leaseRetry);
    features.forEach(feature -> feature.controllers().forEach(builder::add));
    if (configuration.shard.on()) {
      builder.sharding(configuration.namespace, configuration.leaseName);
    } else if (configuration.leaderElect.on() && writes()) {
      boolean usual = configuration.runsOnMember() && !configuration.isGiven("--lease-name");
      builder.leaderElection(
          configuration.namespace, usual ? MemberModule.LEASE : configuration.leaseName);
    }
    return builder;
  }

  @Provides
  @Singleton
  Manager manager(Manager.Builder builder, PrometheusMeterRegistry meters, Replica replica) {
    return builder.meters(meters).identity(replica.identity()).start();
  }

  @Provides
  @Singleton
  Server endpoint() {
    try {
      return Server.listen(configuration.http);
    } catch (UncheckedIOException e) {
      throw new Failure(
          Exit.CANNOT_LISTEN, "%s; choose another address with --http", e.getMessage());
    }
  }

  @ProvidesIntoSet
  Route probes(Manager manager) {
    return Route.probes(manager);
  }

  /** Without the fleet controllers, the agent has neither their caches nor their rights. */
  @Provides
  @Singleton
  Supplier<FleetSnapshot> fleet(Manager manager) {
    return configuration.controllers.contains("fleet")
        ? new FleetCaches(manager.cluster())
        : FleetSnapshot.Off::new;
  }

  @Provides
  Replica replica(Server endpoint) {
    return new Replica(configuration.replicaName, endpoint.port());
  }

  @Provides
  @Singleton
  PrometheusMeterRegistry meters() {
    PrometheusMeterRegistry meters = Server.newRegistry();
    Gauge.builder("lull_agent", () -> 1)
        .tags("version", Agent.version(), "backend", configuration.backend)
        .register(meters);
    return meters;
  }

  /** An agent that only reads must not take the Lease from one that writes. */
  private boolean writes() {
    return configuration.node.isEmpty() && !configuration.controllers.equals(Set.of("discovery"));
  }
}
