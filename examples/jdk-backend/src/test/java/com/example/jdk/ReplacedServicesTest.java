package com.example.jdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Loop;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.StatusPatcher;
import dev.lull.spi.Transport;
import dev.lull.spi.WorkQueue;
import dev.lull.spi.WorkQueues;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.Request;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** An application replaces each of the four services, with public types alone. */
class ReplacedServicesTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @ApiKind(version = "v1")
  record ConfigMap(Metadata metadata, Map<String, String> data) {}

  private final TestCluster cluster = TestCluster.shared("hub");
  private final Admin admin = cluster.admin();
  private final String namespace = admin.newNamespace();
  private final Manager.Builder builder = Manager.builder().access(cluster.kubeconfig().access());
  private final List<String> reconciled = new CopyOnWriteArrayList<>();

  @Test
  void informersThatNeverWatchFeedAController() throws InterruptedException {
    createConfigMaps("a", "b");
    AuditLog audit = cluster.audit().mark();
    builder.replace(Informers.class, (connection, unused) -> new ListOnceInformers(connection));
    try (Manager manager = builder.add(new Recorder()).start()) {
      manager.awaitReady(PATIENCE);
      await().atMost(PATIENCE).until(() -> reconciled.size() == 2);
      manager.cluster().apply(new ConfigMap(Metadata.named(namespace, "c"), Map.of("k", "v")));
    }
    assertThat(reconciled).containsExactlyInAnyOrder("a", "b");
    assertThat(audit.where(request -> request.namespace().equals(namespace)).requests())
        .extracting(Request::verb)
        .containsExactly("list", "get", "patch");
  }

  @Test
  void aQueueDecidesTheOrderOfWork() throws InterruptedException {
    assertThat(orderOfWork("a", "b", "c")).containsExactly("a", "b", "c");
    builder.replace(
        WorkQueues.class,
        (connection, unused) ->
            new WorkQueues() {
              @Override
              public <K> WorkQueue<K> create() {
                return new LastInFirstOut<>();
              }
            });
    assertThat(orderOfWork("a", "b", "c")).containsExactly("c", "b", "a");
  }

  /** Queues the names while the only worker is busy. */
  private List<String> orderOfWork(String... names) throws InterruptedException {
    List<String> order = new CopyOnWriteArrayList<>();
    CountDownLatch queued = new CountDownLatch(1);
    try (Manager manager = builder.start()) {
      Loop loop =
          manager
              .cluster()
              .loop(
                  "order",
                  1,
                  key -> {
                    order.add(key.name());
                    queued.await();
                    return Outcome.done();
                  });
      loop.trigger(Key.of(namespace, "busy"), "a test");
      await().atMost(PATIENCE).until(() -> !order.isEmpty());
      List.of(names).forEach(name -> loop.trigger(Key.of(namespace, name), "a test"));
      queued.countDown();
      manager.awaitIdle(PATIENCE);
    }
    return order.subList(1, order.size());
  }

  @Test
  void aStatusPatcherDecidesWhatIsWritten() {
    String path = "/api/v1/namespaces/" + namespace + "/resourcequotas";
    ObjectNode quota = admin.create(path, "metadata: {name: q}");
    builder.replace(
        StatusPatcher.class,
        (connection, patcher) ->
            (target, status, replaced, manager) -> {
              ObjectNode more = status.deepCopy();
              more.withObjectProperty("used").put("secrets", "2");
              return patcher.patch(target, more, replaced, manager);
            });
    try (Manager manager = builder.start()) {
      manager.cluster().status(quota, Json.object("{\"used\": {\"pods\": \"1\"}}"));
    }
    assertThat(admin.get(path + "/q").at("/status/used"))
        .isEqualTo(Json.object("{\"pods\": \"1\", \"secrets\": \"2\"}"));
  }

  @Test
  void aFixedCatalogSparesInformersAndWritersTheDiscoveryRequests() throws InterruptedException {
    createConfigMaps("a");
    ApiCatalog saved;
    try (Manager manager = builder.start()) {
      saved = manager.cluster().refreshApis();
    }
    AuditLog audit = cluster.audit().mark();
    builder.replace(Discovery.class, (connection, live) -> new FixedDiscovery(saved, live));
    try (Manager manager = builder.add(new Recorder()).start()) {
      manager.awaitIdle(PATIENCE);
      manager.cluster().apply(new ConfigMap(Metadata.named(namespace, "b"), Map.of("k", "v")));
      await().atMost(PATIENCE).until(() -> reconciled.equals(List.of("a", "b")));
    }
    assertThat(audit.requests()).extracting(Request::resource).containsOnly("configmaps");
  }

  @Test
  void aBadReplacementFailsAtOnceAndLeavesNothing() {
    assertThatThrownBy(() -> builder.replace(Transport.class, (connection, same) -> same))
        .hasMessageContaining("Transport cannot be replaced");
    Leaks leaks = Leaks.snapshot();
    builder.replace(
        Discovery.class,
        (connection, discovery) -> {
          discovery.refreshSoon();
          discovery.follow(connection.informers());
          return discovery;
        });
    assertThatThrownBy(builder::start).hasMessageContaining("Informers is not made yet");
    leaks.assertNoNewThreads();
    leaks.assertNoNewSockets();
  }

  private void createConfigMaps(String... names) {
    for (String name : names) {
      admin.create(
          "/api/v1/namespaces/" + namespace + "/configmaps", "metadata: {name: " + name + "}");
    }
  }

  private final class Recorder implements Controller<ConfigMap> {
    @Override
    public void declare(Declaration<ConfigMap> declaration) {
      declaration.reconciles(Source.of(ConfigMap.class).inNamespace(namespace));
    }

    @Override
    public Outcome reconcile(ConfigMap map, Context<ConfigMap> context) {
      reconciled.add(map.metadata().name());
      return Outcome.done();
    }
  }

  private record FixedDiscovery(ApiCatalog catalog, Discovery live) implements Discovery {
    @Override
    public ApiCatalog refresh() {
      return catalog;
    }

    @Override
    public void refreshSoon() {}

    @Override
    public void onChange(Object owner, Runnable action) {}

    @Override
    public void follow(Informers informers) {}

    @Override
    public String serverVersion() {
      return live.serverVersion();
    }
  }

  /** Enough of a queue for one worker and reconciles that succeed. */
  private static final class LastInFirstOut<K> implements WorkQueue<K> {
    private final Deque<K> keys = new ArrayDeque<>();

    @Override
    public void add(K key, Priority priority, Duration delay) {
      if (!keys.contains(key)) {
        keys.push(key);
      }
    }

    @Override
    public void retry(K key, Priority priority, Duration atLeast) {
      add(key, priority, atLeast);
    }

    @Override
    public void forget(K key) {}

    @Override
    public Optional<Work<K>> poll() {
      return Optional.ofNullable(keys.poll())
          .map(key -> new Work<>(key, Priority.HIGH, Duration.ZERO));
    }

    @Override
    public void done(K key) {}

    @Override
    public int depth() {
      return keys.size();
    }

    @Override
    public boolean onlyLowIsDue() {
      return false;
    }

    @Override
    public Optional<Duration> nextDue() {
      return Optional.empty();
    }
  }
}
