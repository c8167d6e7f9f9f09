package dev.lull.agent.run;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Key;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.log.Logging;
import dev.lull.controllers.fleet.api.FleetCrds;
import dev.lull.controllers.fleet.credential.ScopeRights;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.identity.PodIdentity;
import dev.lull.server.Route;
import dev.lull.server.Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** The running agent: its routes, its manager, and whatever its features listen on. */
public final class Agent implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Agent.class);

  private final Configuration configuration;
  private final Injector injector;
  private final Closer closer = Closer.create();

  /** Assembles it, and starts nothing. */
  public Agent(Configuration configuration) {
    this.configuration = configuration;
    // Generated proxies and recorded call sites cost start-up time, and nothing here needs them.
    System.setProperty("guice_bytecode_gen_option", "DISABLED");
    System.setProperty("guice_include_stack_traces", "OFF");
    this.injector = Guice.createInjector(new AgentModule(configuration));
  }

  /** The release, which the jar's manifest states. */
  public static String version() {
    return requireNonNullElse(Agent.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  /** The CRDs of every controller. */
  public static List<ObjectNode> crds() {
    return Stream.concat(FleetCrds.all().stream(), PodIdentity.crds().stream()).toList();
  }

  /** The least rights that it needs on its cluster. */
  public List<RbacRule> rbacRules() {
    List<RbacRule> declared = injector.getInstance(Manager.Builder.class).rbacRules();
    // A member's agent places objects through a second connection, which declares nothing.
    return configuration.runsOnMember()
        ? Stream.concat(declared.stream(), ScopeRights.of(MemberScope.ALL).stream()).toList()
        : declared;
  }

  /**
   * Takes its ports, checks the hub, and starts the controllers. Only this can fail: from then on
   * the agent waits out whatever happens to the hub.
   *
   * @param logDestination written to once the checks have passed
   */
  public void start(PrintWriter logDestination) {
    Set<Feature> features = injector.getInstance(new Key<Set<Feature>>() {});
    Server http = injector.getInstance(Server.class);
    closer.register(http::close);
    Closer listeners = closer.register(Closer.create());
    features.forEach(feature -> listeners.register(feature.listener().get()));
    Hub.open(configuration, features.stream().flatMap(feature -> feature.kinds().stream()).toList())
        .close();

    Logging.start(logDestination, configuration.logFormat, configuration.logLevel);
    closer.register(injector.getInstance(Manager.class)::close);
    closer.register(listeners);
    http.serve(injector.getInstance(new Key<Set<Route>>() {}));
    log.info(
        "Lull {} runs {} on the {} backend, and serves http://{}",
        version(),
        String.join(", ", configuration.controllers),
        configuration.backend,
        HostAndPort.fromParts(configuration.http.getHostString(), http.port()));
  }

  /** Stops the features' listeners, then the controllers and the Lease, then the routes. */
  @Override
  public void close() throws IOException {
    closer.close();
    log.info("Stopped");
  }
}
