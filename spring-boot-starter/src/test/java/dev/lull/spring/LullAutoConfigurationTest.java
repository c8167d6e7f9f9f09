package dev.lull.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpServer;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.access.ClusterAccess;
import dev.lull.internal.runtime.DeferredManager;
import dev.lull.internal.runtime.ManagerBuilder;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import dev.lull.model.Timing;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.kubernetes.client.openapi.ApiClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.SpringBootTestContextBootstrapper;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import tools.jackson.databind.JsonNode;

/** The wiring, against a server that refuses everything and notes the first step of each path. */
class LullAutoConfigurationTest {
  private static final String IN_TEST = SpringBootTestContextBootstrapper.class.getName() + "=true";

  private final Set<String> called = ConcurrentHashMap.newKeySet();
  private final ApplicationContextRunner bare =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(LullAutoConfiguration.class));
  private final ApplicationContextRunner noCluster = bare.withBean(Sites.class);
  private ApplicationContextRunner runner;
  private HttpServer server;
  private Path kubeconfig;

  @ApiKind(group = "example.com", version = "v1")
  record Site(Metadata metadata) {}

  static class Sites implements Controller<Site> {
    @Override
    public Outcome reconcile(Site site, Context<Site> context) {
      return Outcome.done();
    }
  }

  @BeforeEach
  void serve(@TempDir Path folder) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          called.add(Path.of(exchange.getRequestURI().getPath()).getName(0).toString());
          exchange.sendResponseHeaders(403, -1);
          exchange.close();
        });
    server.start();
    kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            current-context: east
            contexts:
            - {name: east, context: {cluster: east}}
            - {name: west, context: {cluster: west}}
            clusters:
            - {name: east, cluster: {server: "%s"}}
            - {name: west, cluster: {server: "%s"}}
            """
                .formatted(url("east"), url("west")));
    runner = noCluster.withPropertyValues("lull.backend=official", "lull.kubeconfig=" + kubeconfig);
  }

  @AfterEach
  void stopServing() {
    server.stop(0);
  }

  @Test
  void passesThePropertiesOn() {
    runner
        .withBean(SimpleMeterRegistry.class)
        .withPropertyValues(
            "lull.context=west",
            "lull.workers=7",
            "lull.namespaces=a,b",
            "lull.leader-election.name=sites",
            "POD_NAMESPACE=home")
        .run(
            context -> {
              assertCalls("west");
              assertThat(workers(context)).isEqualTo(7);
              List<RbacRule> rules = context.getBean(RbacRules.class).list();
              assertThat(namespaces(rules, "sites")).containsExactly("a", "b");
              assertThat(namespaces(rules, "leases")).containsExactly("home");
            });
  }

  @Test
  void aCustomizerOverridesAProperty() {
    runner
        .withBean(SimpleMeterRegistry.class)
        .withBean(ManagerCustomizer.class, () -> builder -> builder.workers(9))
        .withPropertyValues("lull.workers=7")
        .run(context -> assertThat(workers(context)).isEqualTo(9));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lull.wrokers=2                       | lull.wrokers
          lull.leader-election.lease=a         | lull.leader-election.lease
          lull.timings.nap=1s                  | lull.timings
          lull.workers=many                    | lull.workers
          lull.workers=0                       | lull.workers: The number of workers must be
          lull.requests-per-second=-1          | lull.requests-per-second: The request rate
          lull.field-manager=Not Valid         | lull.field-manager: The field manager
          lull.timings.reconcile-timeout=0s    | lull.timings.reconcile-timeout: RECONCILE_TIMEOUT
          lull.leader-election.namespace=a     | Set lull.leader-election.name
          lull.leader-election.enabled=true    | Set lull.leader-election.name
          lull.leader-election.name=a          | Set lull.leader-election.namespace
          lull.backend=curl                    | choose from [fabric8, official]
          lull.context=north                   | north
          """)
  void aBadPropertyFailsTheStart(String property, String message) {
    assertFails(runner.withPropertyValues("POD_NAMESPACE=", property), message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LULL_TIMINGS_SHUTDOWN_GRACE", "LULL_TIMINGS_SHUTDOWNGRACE"})
  void aVariableOverridesATiming(String name) {
    List<Duration> seen = new CopyOnWriteArrayList<>();
    PropertySource<?> variables =
        new SystemEnvironmentPropertySource("systemEnvironment", Map.of(name, "3s"));
    PropertySource<?> file =
        new MapPropertySource("file", Map.of("lull.timings.shutdown-grace", "1m"));
    noCluster
        .withPropertyValues("lull.enabled=false")
        .withInitializer(
            context -> {
              context.getEnvironment().getPropertySources().addFirst(variables);
              context.getEnvironment().getPropertySources().addLast(file);
            })
        .withBean(
            ManagerCustomizer.class,
            () ->
                builder ->
                    seen.add(ManagerBuilder.summaryOf(builder).timings().of(Timing.SHUTDOWN_GRACE)))
        .run(context -> assertThat(context.getBean(RbacRules.class).list()).isNotEmpty());
    assertThat(seen).containsExactly(Duration.ofSeconds(3));
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void warnsIfNoBeanIsAController(CapturedOutput output) {
    noCluster
        .withPropertyValues("lull.enabled=false")
        .run(context -> assertThat(context.getBean(RbacRules.class).list()).isNotEmpty());
    assertThat(output).doesNotContain("No bean is a controller");
    bare.withPropertyValues("lull.backend=official", "lull.kubeconfig=" + kubeconfig)
        .run(context -> assertThat(output).contains("No bean is a controller"));
  }

  @Test
  void leaderElectionCanBeSwitchedOff() {
    runner
        .withPropertyValues("lull.leader-election.name=a", "lull.leader-election.enabled=false")
        .run(context -> assertThat(context.getBean(Manager.class).health().leading()).isTrue());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aProxiedControllerKeepsItsNameAndType(boolean subclass) {
    ProxyFactory proxy = new ProxyFactory(new Sites());
    proxy.setProxyTargetClass(subclass);
    proxy.addAdvice((MethodInterceptor) MethodInvocation::proceed);
    bare.withPropertyValues("lull.backend=official", "lull.kubeconfig=" + kubeconfig)
        .withBean("proxied", Controller.class, () -> (Controller<?>) proxy.getProxy())
        .withBean(SimpleMeterRegistry.class)
        .run(
            context -> {
              assertThat(workers(context)).isEqualTo(4);
              assertThat(namespaces(context.getBean(RbacRules.class).list(), "sites")).hasSize(1);
            });
  }

  /** A controller that is also a lifecycle bean, and notes whether the manager runs. */
  static final class Witness extends Sites implements SmartLifecycle {
    private final List<String> seen = new CopyOnWriteArrayList<>();
    private final Manager manager;
    private boolean running;

    Witness(Manager manager) {
      this.manager = manager;
      assertThatThrownBy(manager::cluster).hasMessageContaining("starts after the other beans");
    }

    @Override
    public void declare(Declaration<Site> sites) {
      seen.add("declared");
    }

    @Override
    public void start() {
      seen.add("started, leading " + manager.health().leading());
      running = true;
    }

    @Override
    public void stop() {
      seen.add("stopped, leading " + manager.health().leading());
      running = false;
    }

    @Override
    public boolean isRunning() {
      return running;
    }
  }

  @Test
  void aControllerMayInjectTheManagerWhichStartsLastAndStopsFirst() {
    runner
        .withBean(Witness.class)
        .run(
            context -> {
              Witness witness = context.getBean(Witness.class);
              assertThat(witness.manager.health().leading()).isTrue();
              context.close();
              assertThat(witness.seen)
                  .containsExactly("started, leading false", "declared", "stopped, leading false");
            });
  }

  @Test
  void aWaitThatBeganBeforeTheStartFollowsTheManager() throws Exception {
    DeferredManager manager =
        new DeferredManager(
            true,
            () ->
                Manager.builder().backend("official").access(ClusterAccess.kubeconfig(kubeconfig)));
    FutureTask<Boolean> ready =
        new FutureTask<>(
            () -> {
              manager.awaitReady(Duration.ofMinutes(1));
              return manager.health().ready();
            });
    Thread waiter = new Thread(ready);
    waiter.start();
    await().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
    try (manager) {
      manager.start();
      assertThat(ready.get()).isTrue();
    }
  }

  @Test
  void followsItsOwnContextThroughAPauseAndIgnoresAChilds() {
    runner.run(
        context -> {
          Manager manager = context.getBean(Manager.class);
          context.stop();
          assertThat(manager.health().leading()).isFalse();
          context.start();
          try (GenericApplicationContext child = new GenericApplicationContext(context)) {
            child.refresh();
          }
          assertThat(manager.health().leading()).isTrue();
        });
  }

  @Test
  void startsUnderLazyInitializationAndWithoutActuator() {
    runner
        .withClassLoader(new FilteredClassLoader("org.springframework.boot.actuate"))
        .withInitializer(
            context ->
                context.addBeanFactoryPostProcessor(
                    new LazyInitializationBeanFactoryPostProcessor()))
        .run(
            context -> {
              assertCalls("east");
              assertThat(context).doesNotHaveBean("lullHealthIndicator");
            });
  }

  @Test
  void keepsTheJvmAliveUntilTheContextCloses() {
    runner.run(context -> assertThat(threadsThatKeepTheJvmAlive()).isNotEmpty());
    assertThat(threadsThatKeepTheJvmAlive()).isEmpty();
  }

  @Test
  void healthCanBeSwitchedOff() {
    runner
        .withPropertyValues("management.health.lull.enabled=false")
        .run(context -> assertThat(context).doesNotHaveBean(HealthIndicator.class));
  }

  @Test
  void aDisabledManagerCanBeInjectedAndGivesItsRules() {
    noCluster
        .withPropertyValues("lull.enabled=false")
        .run(
            context -> {
              assertThatThrownBy(context.getBean(Manager.class)::cluster)
                  .hasMessageContaining("lull.enabled is false");
              assertThat(context.getBean(HealthIndicator.class).health().getStatus())
                  .isEqualTo(Status.UP);
              assertThat(context.getBean(RbacRules.class).yaml(Key.of("home", "robot")))
                  .contains("ClusterRoleBinding", "sites/status", "robot");
            });
  }

  @Test
  void aTestRunsNoControllerUnlessItAsks() {
    noCluster.run(
        context ->
            assertThat(context.getBean(Manager.class).health().problems())
                .containsExactly("not enabled"));
    runner.withPropertyValues(IN_TEST).run(context -> assertCalls("east"));
    withApiClient(noCluster, "own")
        .withPropertyValues(IN_TEST, "lull.enabled=true")
        .run(context -> assertCalls("east", "own"));
  }

  @Test
  void outsideATestTheControllersRunUnasked() {
    ApplicationContextRunner application =
        noCluster.withBean(ApiClient.class, () -> apiClient("own"));
    // No test framework is on the other thread's stack.
    CompletableFuture.runAsync(() -> application.run(context -> assertCalls("own"))).join();
  }

  @Test
  void leavesAnApplicationWithItsOwnManagerAlone() {
    runner
        .withBean("own", Manager.class, () -> Manager.builder().client(apiClient("own")).start())
        .withPropertyValues("lull.its-own-setting=1")
        .run(
            context -> {
              assertThat(context).getBeanNames(Manager.class).containsExactly("own");
              assertThat(context).doesNotHaveBean(ManagerLifecycle.class);
            });
  }

  @Test
  void usesTheApplicationsKubernetesClientAndLeavesItOpen() {
    try (KubernetesClient client = kubernetesClient("own")) {
      withApiClient(noCluster, "other")
          .withInitializer(context -> context.getBeanFactory().registerSingleton("own", client))
          .withPropertyValues("lull.backend=fabric8")
          .run(context -> assertCalls("own"));
      assertThat(client.getHttpClient().isClosed()).isFalse();
    }
  }

  @Test
  void prefersThePrimaryClient() {
    withApiClient(noCluster, "other")
        .withBean("own", ApiClient.class, () -> apiClient("own"), bean -> bean.setPrimary(true))
        .run(context -> assertCalls("own"));
  }

  @Test
  void ignoresAClientThatIsInjectedOnlyByQualifier() {
    runner
        .withBean(
            ApiClient.class,
            () -> apiClient("other"),
            bean -> ((AbstractBeanDefinition) bean).setDefaultCandidate(false))
        .run(context -> assertCalls("east"));
  }

  @Test
  void neverGuessesBetweenClientsOrAgainstAProperty() {
    ApplicationContextRunner one = withApiClient(noCluster, "a");
    assertFails(withApiClient(one, "b"), "several client beans, [a, b]. Mark one @Primary");
    assertFails(one.withPropertyValues("lull.backend=fabric8"), "cannot use the client bean [a]");
    assertFails(one.withPropertyValues("lull.context=west"), "set lull.use-client-bean=false");
    assertFails(withApiClient(runner, "a"), "set lull.use-client-bean=false");
    assertThat(called).isEmpty();

    withApiClient(runner, "a")
        .withPropertyValues("lull.use-client-bean=false")
        .run(context -> assertCalls("east"));
  }

  @Test
  void describesEveryPropertyToIdes() throws IOException {
    JsonNode metadata =
        Json.object(
            Files.readString(
                Path.of("target/classes/META-INF/spring-configuration-metadata.json")));
    assertThat(metadata.get("properties").values())
        .allMatch(property -> property.has("description"))
        .extracting(property -> property.get("name").asString())
        .contains("lull.enabled", "lull.timings", "lull.leader-election.name");
  }

  private String url(String cluster) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + cluster;
  }

  private ApiClient apiClient(String cluster) {
    return new ApiClient().setBasePath(url(cluster));
  }

  private KubernetesClient kubernetesClient(String cluster) {
    return new KubernetesClientBuilder()
        .withConfig(new ConfigBuilder(Config.empty()).withMasterUrl(url(cluster)).build())
        .build();
  }

  private ApplicationContextRunner withApiClient(ApplicationContextRunner base, String name) {
    return base.withBean(name, ApiClient.class, () -> apiClient(name))
        .withPropertyValues("lull.enabled=true");
  }

  private void assertCalls(String... clusters) {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(called).containsExactlyInAnyOrder(clusters));
  }

  private static void assertFails(ApplicationContextRunner runner, String message) {
    runner.run(context -> assertThat(context).getFailure().hasStackTraceContaining(message));
  }

  private static double workers(ApplicationContext context) {
    MeterRegistry meters = context.getBean(MeterRegistry.class);
    return await()
        .ignoreExceptions()
        .until(
            () ->
                meters
                    .get("controller_runtime_max_concurrent_reconciles")
                    .tag("controller", "sites")
                    .gauge(),
            gauge -> true)
        .value();
  }

  private static List<Thread> threadsThatKeepTheJvmAlive() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !thread.isDaemon() && thread.getName().startsWith("lull"))
        .toList();
  }

  private static List<String> namespaces(List<RbacRule> rules, String resource) {
    return rules.stream()
        .filter(rule -> rule.resource().equals(resource))
        .map(RbacRule::namespace)
        .toList();
  }
}
