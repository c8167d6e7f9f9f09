package dev.lull.controllers.identity;

import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.TestCluster;
import dev.lull.testkit.contract.SharedOutBackends;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;

/** Runs each test in a new namespace, and every agent under its derived RBAC. */
@ParameterizedClass
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ArgumentsSource(SharedOutBackends.class)
abstract class AgentScenario {
  static final String WEB = "127.0.0.11";
  static final String OTHER = "127.0.0.12";
  static final String THIRD = "127.0.0.13";
  static final String VAULT = "audience=vault";
  static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  static TestCluster cluster;

  @Parameter String backend;
  Tenant tenant;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @BeforeAll
  static void install() {
    if (cluster == null) {
      cluster = TestCluster.shared("default");
      PodIdentity.crds().forEach(cluster.admin()::apply);
    }
  }

  @BeforeEach
  void openNamespace() {
    tenant = newTenant();
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  Tenant newTenant() {
    Tenant added = new Tenant(cluster.admin(), cluster.admin().newNamespace());
    opened.addLast(added);
    return added;
  }

  <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  /** An agent that may request the tenant's tokens, and has synced. */
  Agent agent() throws InterruptedException {
    return new Launch().ready();
  }

  record Agent(Manager manager, PodIdentity identity) implements AutoCloseable {
    Caller from(String ip) {
      return new Caller(ip, identity.listen().orElseThrow());
    }

    @Override
    public void close() {
      identity.close();
      manager.close();
    }
  }

  /** How to start an agent; a test changes what it is about. */
  final class Launch {
    Set<String> namespaces = Set.of(tenant.namespace());
    Optional<String> node = Optional.empty();
    InetSocketAddress listen = LOOPBACK;
    Duration newPodWait = Duration.ofMillis(20);
    UnaryOperator<Kubeconfig> route = UnaryOperator.identity();
    final Manager.Builder builder =
        Manager.builder()
            .backend(backend)
            .fieldManager("lull")
            .timing(Timing.RECONNECT_MIN, Duration.ofMillis(20))
            .timing(Timing.RECONNECT_MAX, Duration.ofMillis(200))
            .timing(Timing.LEASE_RETRY, Duration.ofMillis(100));

    Agent start() {
      TokenServerLimits limits =
          new TokenServerLimits(1024, 1024, 8192, Duration.ofSeconds(60), newPodWait);
      PodIdentity identity =
          new PodIdentity(new IdentitySettings(namespaces, Optional.of(listen), node), limits);
      identity.controllers().forEach(builder::add);
      String user = tenant.namespace() + node.map(name -> "-" + name).orElse("");
      RbacRule.manifests(user, Key.of("default", user), builder.rbacRules())
          .forEach(cluster.admin()::apply);
      builder.access(route.apply(cluster.kubeconfig("default", user)).access());
      return closing(new Agent(builder.start(), identity));
    }

    Agent ready() throws InterruptedException {
      Agent agent = start();
      agent.manager().awaitReady(Duration.ofSeconds(60));
      return agent;
    }
  }
}
