package dev.lull.server;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.RbacRule;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Controllers and webhooks with all that they need in production: leader election, probes, metrics,
 * explain and certificates. Each setter changes this object, and it is not safe for several
 * threads.
 *
 * <p>It reads {@code $POD_NAMESPACE} for its own namespace, and {@code $WATCH_NAMESPACES} for those
 * that it is limited to. In a Pod it listens on every interface, and elsewhere on loopback.
 */
public final class Operator {
  /** Where probes, metrics and explain are served by default. */
  public static final int HTTP_PORT = 8080;

  /** Where webhooks are served by default. */
  public static final int WEBHOOK_PORT = 9443;

  private static final InetAddress LOOPBACK = InetAddresses.forString("127.0.0.1");

  /** How long the API server may go on calling a Pod that is terminating. */
  private static final Duration DRAIN = Duration.ofSeconds(5);

  private final String name;
  private final boolean inPod;
  private final List<String> watchedByDefault;
  private final List<Controller<?>> controllers = new ArrayList<>();
  private final List<Webhook> webhooks = new ArrayList<>();
  private final List<Route> routes = new ArrayList<>();
  private final List<Consumer<Manager.Builder>> settings = new ArrayList<>();
  private final Map<String, String> annotations = new TreeMap<>();
  private String namespace;
  private InetSocketAddress httpAddress;
  private InetSocketAddress webhookAddress;
  private @Nullable URI webhookUrl;
  private @Nullable Path certificateFolder;
  private @Nullable PrometheusMeterRegistry meters;

  /** Kept, since declaring a running controller again would replace its Declared fields. */
  private @Nullable Prepared prepared;

  private record Prepared(WatchedNamespaces watched, Manager.Builder builder) {}

  /**
   * A started operator.
   *
   * @param manager stands for all of it: it is ready once the webhooks are too, and closing it
   *     closes the ports
   * @param webhookPort 0 if there are no webhooks
   */
  public record Running(Manager manager, int httpPort, int webhookPort) implements AutoCloseable {
    /** Stops the controllers, then the webhooks that they may need, then the probes. */
    @Override
    public void close() {
      manager.close();
    }
  }

  Operator(String name, Map<String, String> environment) {
    checkArgument(
        name.matches("[a-z]([-a-z0-9]{0,53}[a-z0-9])?"),
        "'%s' cannot name an operator. Use up to 55 lower-case letters, digits and hyphens,"
            + " beginning with a letter",
        name);
    this.name = name;
    this.inPod = environment.containsKey("KUBERNETES_SERVICE_HOST");
    String own = environment.getOrDefault("POD_NAMESPACE", "");
    this.namespace = checkedNamespace(own.isEmpty() ? name : own);
    this.watchedByDefault =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(environment.getOrDefault("WATCH_NAMESPACES", ""));
    this.httpAddress = defaultAddress(HTTP_PORT);
    this.webhookAddress = defaultAddress(WEBHOOK_PORT);
  }

  /** An operator whose Lease, Pods, Service and webhook configurations are named after it. */
  public static Operator named(String name) {
    return new Operator(name, System.getenv());
  }

  /** Adds a controller. */
  @CanIgnoreReturnValue
  public Operator add(Controller<?> controller) {
    controllers.add(controller);
    prepared = null;
    return this;
  }

  /** Adds a webhook. Mutations of one kind run in the order in which they were added. */
  @CanIgnoreReturnValue
  public Operator add(Webhook webhook) {
    webhooks.add(webhook);
    return this;
  }

  /** Serves one more route beside the probes, to loopback peers only. */
  @CanIgnoreReturnValue
  public Operator route(Route route) {
    routes.add(route);
    return this;
  }

  /** Changes the manager's settings. The function may be called several times. */
  @CanIgnoreReturnValue
  public Operator manager(Consumer<Manager.Builder> setting) {
    settings.add(setting);
    prepared = null;
    return this;
  }

  /** Sets the namespace of its Lease, Service and Secret, in place of {@code $POD_NAMESPACE}. */
  @CanIgnoreReturnValue
  public Operator namespace(String own) {
    namespace = checkedNamespace(own);
    prepared = null;
    return this;
  }

  /** Keeps and serves metrics in this registry, which may hold your own too. */
  @CanIgnoreReturnValue
  public Operator meters(PrometheusMeterRegistry registry) {
    meters = registry;
    return this;
  }

  /** Sets where probes, metrics and explain are served. Port 0 takes a free one. */
  @CanIgnoreReturnValue
  public Operator httpAddress(InetSocketAddress address) {
    httpAddress = address;
    return this;
  }

  /** Where probes, metrics and explain will be served. */
  public InetSocketAddress httpAddress() {
    return httpAddress;
  }

  /** Where webhooks will be served. */
  public InetSocketAddress webhookAddress() {
    return webhookAddress;
  }

  /** Sets where webhooks are served. Port 0 takes a free one. */
  @CanIgnoreReturnValue
  public Operator webhookAddress(InetSocketAddress address) {
    webhookAddress = address;
    return this;
  }

  /**
   * Has the API server call this URL in place of the Service. At its start, the operator points its
   * installed webhooks there, and they stay so until the manifests are applied again.
   *
   * @param url such as {@code https://host.docker.internal:9443}; port 0 stands for the bound port
   */
  @CanIgnoreReturnValue
  public Operator webhookUrl(URI url) {
    checkArgument(
        "https".equals(url.getScheme())
            && url.getHost() != null
            && url.getUserInfo() == null
            && url.getQuery() == null
            && url.getFragment() == null
            && List.of("", "/").contains(url.getPath()),
        "A webhook URL has the form https://HOST[:PORT], with nothing else");
    webhookUrl = URI.create("https://" + url.getRawAuthority());
    return this;
  }

  /**
   * For an API server on this machine, as in a test: free ports on loopback, and a URL to match.
   */
  @CanIgnoreReturnValue
  public Operator local() {
    return httpAddress(new InetSocketAddress(LOOPBACK, 0))
        .webhookAddress(new InetSocketAddress(LOOPBACK, 0))
        .webhookUrl(URI.create("https://127.0.0.1:0"));
  }

  /**
   * Serves {@code tls.crt} and {@code tls.key} from this folder, and reloads them when they change.
   * The operator then issues nothing, writes no {@code caBundle}, and needs no rights for either.
   */
  @CanIgnoreReturnValue
  public Operator certificateFiles(Path folder) {
    certificateFolder = folder;
    return this;
  }

  /**
   * Annotates each manifest that needs a {@code caBundle}, as with {@code
   * cert-manager.io/inject-ca-from}. It goes with {@link #certificateFiles}.
   */
  @CanIgnoreReturnValue
  public Operator caInjectionAnnotation(String key, String value) {
    annotations.put(key, value);
    return this;
  }

  /** The name. */
  public String name() {
    return name;
  }

  /** Its own namespace: the one that was set, else {@code $POD_NAMESPACE}, else its name. */
  public String namespace() {
    return namespace;
  }

  /** Whether a webhook was added. */
  public boolean hasWebhooks() {
    return !webhooks.isEmpty();
  }

  /** The least rights for its controllers, Lease and certificates. Contacts no cluster. */
  public List<RbacRule> rbacRules() {
    List<RbacRule> rules = new ArrayList<>(prepared().builder().rbacRules());
    if (hasWebhooks() && certificateFolder == null) {
      rules.addAll(CertificateKeeper.rbacRules(endpoint(0), checkedWebhooks().registrations(name)));
    }
    return RbacRule.merged(rules);
  }

  /**
   * Copies of the CRDs, with {@code spec.conversion} where a webhook converts the kind, then the
   * Service and the webhook configurations. Contacts no cluster.
   *
   * @throws IllegalArgumentException if a webhook and a CRD disagree, naming the fix
   */
  public List<ObjectNode> webhookManifests(List<ObjectNode> crds) {
    return new WebhookManifests(checkedWebhooks(), endpoint(0), prepared().watched(), annotations)
        .with(crds);
  }

  /**
   * Takes its ports and starts, without waiting for the cluster.
   *
   * @throws IllegalArgumentException if a setting, webhook or declaration is unusable
   * @throws UncheckedIOException if a port is taken
   */
  public Running start() {
    return start(Duration.ZERO);
  }

  /** Starts, and blocks until the JVM shuts down, as on SIGTERM. */
  public void run() throws InterruptedException {
    try (Running running = start(inPod ? DRAIN : Duration.ZERO)) {
      running.manager().awaitShutdown();
    }
  }

  Running start(Duration drain) {
    Webhooks checked = checkedWebhooks();
    if (hasWebhooks() && certificateFolder != null) {
      checkArgument(
          Files.isDirectory(certificateFolder),
          "%s is no folder. Mount the certificate's Secret there, or remove certificateFiles",
          certificateFolder);
      checkArgument(
          webhookUrl == null || webhookUrl.getPort() != 0,
          "With certificateFiles the operator cannot tell the API server of a free port. Give"
              + " webhookUrl and webhookAddress a fixed one, in place of local()");
    }
    PrometheusMeterRegistry registry = meters == null ? Server.newRegistry() : meters;
    Prepared fresh = prepare(Manager.builder().meters(registry));
    prepared = fresh;
    return RunningOperator.start(
        new RunningOperator.Settings(
            fresh.builder(),
            fresh.watched(),
            registry,
            List.copyOf(routes),
            httpAddress,
            checked,
            webhookAddress,
            this::endpoint,
            certificateFolder,
            drain));
  }

  InetSocketAddress defaultAddress(int port) {
    return inPod ? new InetSocketAddress(port) : new InetSocketAddress(LOOPBACK, port);
  }

  private Webhooks checkedWebhooks() {
    checkArgument(
        annotations.isEmpty() || certificateFolder != null,
        "The operator and the CA injector would overwrite each other's caBundle. Add"
            + " certificateFiles, or remove caInjectionAnnotation");
    return Webhooks.of(webhooks);
  }

  /** While a URL's port is unknown, the Service stands in for it. */
  private WebhookEndpoint endpoint(int boundPort) {
    URI url = webhookUrl;
    if (url != null && url.getPort() == 0) {
      url = boundPort == 0 ? null : URI.create("https://" + url.getHost() + ":" + boundPort);
    }
    return new WebhookEndpoint(name, namespace, url);
  }

  private Prepared prepared() {
    if (prepared == null) {
      prepared = prepare(Manager.builder());
    }
    return prepared;
  }

  private Prepared prepare(Manager.Builder builder) {
    controllers.forEach(builder::add);

    builder.leaderElection(namespace, name);
    if (!watchedByDefault.isEmpty()) {
      builder.namespaces(watchedByDefault);
    }
    settings.forEach(setting -> setting.accept(builder));
    return new Prepared(WatchedNamespaces.of(builder), builder);
  }

  private static String checkedNamespace(String namespace) {
    checkArgument(
        namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
        "'%s' cannot name the operator's namespace. Use up to 63 lower-case letters, digits and"
            + " hyphens",
        namespace);
    return namespace;
  }
}
