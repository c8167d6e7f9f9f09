package dev.lull.server;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.Cluster;
import dev.lull.Explanation;
import dev.lull.Health;
import dev.lull.Manager;
import dev.lull.internal.thread.ShutdownHook;
import dev.lull.internal.thread.Task;
import dev.lull.model.Key;
import dev.lull.spi.Connection;
import dev.lull.spi.WorkQueues;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A manager with its ports and certificates, and the order in which they begin and end. */
final class RunningOperator implements Manager {
  /**
   * What an {@link Operator} collected.
   *
   * @param endpoint is given the bound port
   * @param certificateFolder null to issue certificates
   * @param drain how long webhooks are served at least, once closing has begun
   */
  record Settings(
      Manager.Builder builder,
      WatchedNamespaces watched,
      PrometheusMeterRegistry meters,
      List<Route> routes,
      InetSocketAddress httpAddress,
      Webhooks webhooks,
      InetSocketAddress webhookAddress,
      IntFunction<WebhookEndpoint> endpoint,
      @Nullable Path certificateFolder,
      Duration drain) {}

  private final Settings settings;
  private final Server http;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile WatchedNamespaces watched;
  private volatile @Nullable WebhookServer webhookServer;
  private volatile @Nullable Manager manager;
  private volatile @Nullable CertificateSource certificates;
  private volatile boolean managerWasReady;

  private RunningOperator(Settings settings) {
    this.settings = settings;
    this.watched = settings.watched();
    this.http = Server.listen(settings.httpAddress());
  }

  static Operator.Running start(Settings settings) {
    RunningOperator operator = new RunningOperator(settings);
    try {
      operator.begin();
    } catch (RuntimeException | Error e) {
      operator.close(Duration.ZERO);
      throw e;
    }
    WebhookServer webhooks = operator.webhookServer;
    return new Operator.Running(
        operator, operator.http.port(), webhooks == null ? 0 : webhooks.port());
  }

  private void begin() {
    if (settings.webhooks().isEmpty()) {
      manager = settings.builder().start();
    } else {
      beginWithWebhooks();
    }
    List<Route> routes = new ArrayList<>(settings.routes());
    routes.add(new ProbeRoute(this::readiness));
    routes.add(Route.metrics(settings.meters()));
    routes.add(Route.explain(this));
    http.serve(routes);
  }

  private void beginWithWebhooks() {
    WebhookServer server =
        new WebhookServer(
            settings.webhookAddress(),
            settings.webhooks(),
            namespace -> watched.contains(namespace),
            settings.meters());
    webhookServer = server;
    // The manager's own cluster is the first that a replacement is shown.
    AtomicReference<Connection> first = new AtomicReference<>();
    Manager.Builder builder = settings.builder();
    builder.replace(
        WorkQueues.class,
        (connection, unchanged) -> {
          first.compareAndSet(null, connection);
          return unchanged;
        });
    manager = builder.start();
    Connection connection = requireNonNull(first.get());
    WebhookEndpoint endpoint = settings.endpoint().apply(server.port());
    CertificateSource source =
        settings.certificateFolder() != null
            ? new CertificateFiles(settings.certificateFolder(), server::use)
            : new CertificateKeeper(
                cluster(),
                connection,
                endpoint,
                settings.webhooks().registrations(endpoint.operator()),
                () -> watched,
                server::use);
    certificates = source;
    connection.run("webhook certificate", source);
  }

  /**
   * With webhooks, readiness decides whether the API server reaches this Pod. So a later outage of
   * the caches does not end it. And a conversion does not wait for the caches, which wait for it.
   */
  private Health readiness() {
    Health health = health();
    if (settings.webhooks().isEmpty()) {
      return health;
    }
    if (health.ready()) {
      managerWasReady = true;
    }
    boolean ready =
        !closing.get()
            && pendingCertificate().isEmpty()
            && (managerWasReady || !settings.webhooks().converters().isEmpty());
    return new Health(ready, health.leading(), health.problems());
  }

  @Override
  public Health health() {
    Health health = inner().health();
    Optional<String> pending = pendingCertificate();
    List<String> problems = new ArrayList<>(health.problems());
    pending.ifPresent(problems::add);
    return new Health(health.ready() && pending.isEmpty(), health.leading(), problems);
  }

  @Override
  public void awaitReady(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (pendingCertificate().isPresent() && !closing.get()) {
      checkState(
          System.nanoTime() - deadline < 0,
          "Not ready after %s: %s",
          limit,
          String.join("; ", health().problems()));
      TimeUnit.MILLISECONDS.sleep(10);
    }
    inner().awaitReady(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
  }

  @Override
  public void awaitIdle(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    awaitReady(limit);
    inner().awaitIdle(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
  }

  @Override
  public void namespaces(Collection<String> names) {
    inner().namespaces(names);
    watched = WatchedNamespaces.only(names);
    if (certificates instanceof CertificateKeeper keeper) {
      keeper.wake();
    }
  }

  @Override
  public Cluster cluster() {
    return inner().cluster();
  }

  @Override
  public List<Explanation> explain(Key key) {
    return inner().explain(key);
  }

  @Override
  public void awaitShutdown() throws InterruptedException {
    ShutdownHook.await(closed, this::close);
  }

  @Override
  public void close() {
    close(settings.drain());
  }

  private void close(Duration drain) {
    if (closing.getAndSet(true)) {
      // One of the manager's own tasks must not wait for the close that waits for it.
      if (Task.current().isEmpty()) {
        Uninterruptibles.awaitUninterruptibly(closed);
      }
      return;
    }
    long drained = System.nanoTime() + drain.toNanos();
    try (Server probes = http;
        WebhookServer webhooks = webhookServer) {
      if (webhooks != null) {
        webhooks.drain();
      }
      if (manager != null) {
        manager.close();
      }
      if (webhooks != null) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(drained - System.nanoTime()));
      }
    } finally {
      closed.countDown();
    }
  }

  private Optional<String> pendingCertificate() {
    CertificateSource source = certificates;
    return source == null ? Optional.empty() : source.pending();
  }

  private Manager inner() {
    return requireNonNull(manager);
  }
}
