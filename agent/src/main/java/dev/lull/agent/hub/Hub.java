package dev.lull.agent.hub;

import dev.lull.Cluster;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Kind;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A hub that has answered, behind a manager without controllers. */
public final class Hub implements AutoCloseable {
  /** Someone is waiting, so a silent server is given up on sooner than the agent would. */
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(10);

  private final Manager manager;

  private Hub(Manager manager) {
    this.manager = manager;
  }

  /** Connects, and fails unless the hub answers and serves these kinds of Lull's. */
  public static Hub open(Configuration configuration, Collection<Kind> needed) {
    Manager.Builder builder = configuration.managerBuilder();
    if (!configuration.isGiven("--request-timeout")) {
      builder.timing(Timing.REQUEST_TIMEOUT, USUAL_TIMEOUT);
    }
    Hub hub = new Hub(builder.start());
    try {
      hub.require(needed, configuration.runsOnMember() ? "member" : "hub");
      return hub;
    } catch (RuntimeException e) {
      hub.close();
      throw e;
    }
  }

  /** As {@link #open}, for a command that needs the fleet's kinds. */
  public static Hub ofFleet(Configuration configuration) {
    return open(
        configuration,
        Stream.of(MemberCluster.class, ClusterResourcePlacement.class, ResourcePlacement.class)
            .map(type -> Source.of(type).kind())
            .toList());
  }

  /** The hub, with all the rights of the kubeconfig. */
  public Cluster cluster() {
    return manager.cluster();
  }

  /** Every MemberCluster, by name. */
  public List<MemberCluster> members() throws InterruptedException {
    return new Observer(cluster())
        .watch(Source.of(MemberCluster.class)).all().stream()
            .sorted(Comparator.comparing(member -> member.metadata().name()))
            .toList();
  }

  @Override
  public void close() {
    manager.close();
  }

  private void require(Collection<Kind> needed, String noun) {
    ApiCatalog apis = cluster().refreshApis();
    if (apis.failure().isPresent()) {
      throw new Failure(Exit.UNREACHABLE, "Cannot reach the %s: %s", noun, apis.failure().get());
    }
    List<String> missing =
        needed.stream()
            .filter(kind -> apis.doubt(kind).isEmpty() && apis.find(kind).isEmpty())
            .map(Kind::name)
            .toList();
    if (!missing.isEmpty()) {
      throw new Failure(
          Exit.NOT_INSTALLED,
          "The hub has no CRD for %s; install with: lull crds | kubectl apply"
              + " --server-side -f -",
          String.join(", ", missing));
    }
  }
}
