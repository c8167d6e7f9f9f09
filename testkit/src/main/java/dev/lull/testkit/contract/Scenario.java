package dev.lull.testkit.contract;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Cache;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Explanation;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.spi.Backend;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Relay;
import dev.lull.testkit.TestCluster;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What each test of the contract starts from: a namespace of its own, and quick timings. */
abstract class Scenario {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Supplier<TestCluster> SERVER =
      Suppliers.memoize(
          () -> {
            TestCluster cluster = TestCluster.shared("contract");
            cluster.admin().apply(Widget.definition("Widget"));
            return cluster;
          });

  final TestCluster server = SERVER.get();
  final Admin admin = server.admin();
  final String namespace = admin.newNamespace();
  final AuditLog audit = server.audit().mark();
  final MeterRegistry meters = new SimpleMeterRegistry();
  final Source<Widget> widgets = Source.of(Widget.class).inNamespace(namespace);
  final Source<ConfigMap> configMaps = Source.of(ConfigMap.class).inNamespace(namespace);

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  private @Nullable Backend backend;

  /** One reconcile, as a lambda. */
  interface Step {
    void run(Widget widget, Context<Widget> context) throws Exception;
  }

  final void use(Backend underTest) {
    backend = underTest;
  }

  @AfterEach
  final void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  static ConditionFactory eventually() {
    return await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
  }

  /** For what must not happen: the condition has to hold throughout a short time. */
  static ConditionFactory throughout(long millis) {
    return eventually()
        .during(Duration.ofMillis(millis))
        .atMost(Duration.ofMillis(millis + 10_000));
  }

  <C extends AutoCloseable> C closing(C resource) {
    opened.push(resource);
    return resource;
  }

  Relay httpRelay() {
    return closing(Relay.http(server));
  }

  Manager.Builder builder() {
    return builder(server.kubeconfig());
  }

  Manager.Builder builder(Kubeconfig kubeconfig) {
    return Manager.builder()
        .backend(requireNonNull(backend))
        .access(kubeconfig.access())
        .meters(meters)
        .timing(Timing.RECONNECT_MIN, Duration.ofMillis(40))
        .timing(Timing.RECONNECT_MAX, Duration.ofMillis(300))
        .timing(Timing.RETRY_MAX, Duration.ofMillis(200))
        .timing(Timing.SHUTDOWN_GRACE, Duration.ZERO)
        .timing(Timing.DISCOVERY_MIN_INTERVAL, Duration.ofMillis(100));
  }

  /** Has a manager act as a ServiceAccount with only the rights that the builder derives. */
  @CanIgnoreReturnValue
  Manager.Builder withDerivedRights(Manager.Builder builder) {
    RbacRule.manifests("operator", key("operator"), builder.rbacRules()).forEach(admin::apply);
    return builder.access(server.kubeconfig(namespace, "operator").access());
  }

  @CanIgnoreReturnValue
  Manager ready(Manager.Builder builder) throws InterruptedException {
    Manager manager = closing(builder.start());
    manager.awaitReady(PATIENCE);
    return manager;
  }

  /** A controller of this namespace's widgets. */
  Controller<Widget> controller(Consumer<Declaration<Widget>> more, Step step) {
    return new Controller<>() {
      @Override
      public void declare(Declaration<Widget> declaration) {
        declaration.reconciles(widgets);
        more.accept(declaration);
      }

      @Override
      public Outcome reconcile(Widget widget, Context<Widget> context) throws Exception {
        step.run(widget, context);
        return Outcome.done();
      }
    };
  }

  Controller<Widget> controller(Step step) {
    return controller(declaration -> {}, step);
  }

  /** Watches a source and waits until it is current. */
  @CanIgnoreReturnValue
  static <U> Cache<U> synced(Manager manager, Source<U> source, Listener listener) {
    Cache<U> cache = manager.cluster().watch("test", source, listener);
    eventually().until(() -> cache.freshness().isCurrent());
    return cache;
  }

  @CanIgnoreReturnValue
  ObjectNode putWidget(String name, String spec) {
    String yaml =
        "{apiVersion: contract.lull.dev/v1, kind: Widget, metadata: {name: %s}, spec: %s}";
    return admin.apply(namespace, yaml.formatted(name, spec)).get(0);
  }

  @CanIgnoreReturnValue
  ObjectNode putWidget(String name) {
    return putWidget(name, "{size: 1}");
  }

  String widgetPath(String name) {
    return admin.path("contract.lull.dev/v1", "Widget", namespace, name);
  }

  String configMapPath(String name) {
    return admin.path("v1", "ConfigMap", namespace, name);
  }

  JsonNode statusOf(String widget) {
    return admin.get(widgetPath(widget)).path("status");
  }

  Key key(String name) {
    return Key.of(namespace, name);
  }

  double count(String counter, String... tags) {
    return meters.find(counter).tags(tags).counters().stream().mapToDouble(Counter::count).sum();
  }

  String lastError(Manager manager, String name) {
    return manager.explain(key(name)).stream()
        .map(Explanation::lastError)
        .collect(Collectors.joining());
  }

  static List<String> names(Cache<?> cache) {
    return cache.raw().all().stream().map(RawObject::name).sorted().toList();
  }

  /** An object in the test's namespace. */
  final ObjectNode manifest(String yaml) {
    ObjectNode manifest = new YAMLMapper().readValue(yaml, ObjectNode.class);
    manifest.withObjectProperty("metadata").put("namespace", namespace);
    return manifest;
  }
}
