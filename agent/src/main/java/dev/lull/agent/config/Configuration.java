package dev.lull.agent.config;

import dev.lull.Manager;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.config.FleetSettings.AllowedExec;
import dev.lull.model.Timing;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Option;

/**
 * Every setting, as picocli fills it in. An option here also has a variable and a key in the file.
 * A label such as {@code plain|json} lists the values that the option takes.
 */
@SuppressWarnings("NullAway.Init") // picocli sets each defaultValue.
public final class Configuration {
  /** A boolean in a record, since picocli would take {@code no} after a boolean flag for true. */
  public record Toggle(boolean on) {}

  /** A list in a record, since picocli would read a list one entry at a time. */
  public record ExecAllowList(List<AllowedExec> entries) {}

  // The hub.

  @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings.")
  Optional<SettingsFile> config = Optional.empty();

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description =
          "The hub's kubeconfig. Without it: $KUBECONFIG, ~/.kube/config, or the Pod's"
              + " ServiceAccount.")
  public Optional<Path> kubeconfig = Optional.empty();

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "A context of the kubeconfig, in place of its current one.")
  public String context = "";

  @Option(
      names = "--backend",
      paramLabel = "official|fabric8",
      defaultValue = "fabric8",
      description = "The Kubernetes client library.")
  public String backend;

  @Option(
      names = "--request-timeout",
      paramLabel = "DURATION",
      defaultValue = "30s",
      converter = Converters.PositiveDuration.class,
      description = "How long one request may take; if not given, 10s for commands other than run.")
  public Duration requestTimeout;

  // The agent.

  @Option(
      names = "--namespace",
      paramLabel = "NS",
      defaultValue = FleetSettings.DEFAULT_NAMESPACE,
      converter = Converters.Name.class,
      description =
          "The agent's namespace on the hub, for its Lease, its state and members' kubeconfigs.")
  public String namespace;

  @Option(
      names = "--controllers",
      paramLabel = "LIST",
      split = ",",
      defaultValue = "fleet",
      converter = Converters.ControllerName.class,
      description = "Any of fleet, discovery and identity. On a member that pulls, member alone.")
  public Set<String> controllers;

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      defaultValue = "127.0.0.1:8080",
      converter = Converters.Address.class,
      description = "The address of the agent's routes.")
  public InetSocketAddress http;

  @Option(
      names = "--workers",
      paramLabel = "N",
      defaultValue = "4",
      converter = Converters.Workers.class,
      description = "How many objects each controller reconciles at once.")
  public int workers;

  @Option(
      names = "--resync",
      paramLabel = "DURATION",
      defaultValue = "0",
      converter = Converters.AnyDuration.class,
      description = "How often to reconcile all objects anyway; 0 is never.")
  public Duration resync;

  @Option(
      names = "--requests-per-second",
      paramLabel = "N",
      defaultValue = "200",
      converter = Converters.RequestRate.class,
      description = "The request limit for each cluster.")
  public int requestsPerSecond;

  @Option(
      names = "--log-format",
      paramLabel = "plain|json",
      defaultValue = "plain",
      description = "The form of the log's lines.")
  public String logFormat;

  @Option(
      names = "--log-level",
      paramLabel = "debug|info|warn|error",
      defaultValue = "info",
      description = "The least to log.")
  public String logLevel;

  // Leader election.

  @Option(
      names = "--leader-elect",
      paramLabel = "true|false",
      arity = "0..1",
      fallbackValue = "true",
      defaultValue = "true",
      converter = Converters.OnOrOff.class,
      description = "Write only while holding the Lease.")
  public Toggle leaderElect;

  @Option(
      names = "--shard",
      paramLabel = "true|false",
      arity = "0..1",
      fallbackValue = "true",
      defaultValue = "false",
      converter = Converters.OnOrOff.class,
      description = "Divide the work among the replicas, in place of electing one to do it all.")
  public Toggle shard;

  @Option(
      names = "--lease-name",
      paramLabel = "NAME",
      defaultValue = "lull",
      converter = Converters.Name.class,
      description =
          "The Lease that replicas compete for. A member's agent defaults to lull-member.")
  public String leaseName;

  @Option(
      names = "--lease-duration",
      paramLabel = "DURATION",
      defaultValue = "15s",
      converter = Converters.PositiveDuration.class,
      description = "How long others wait for a silent leader.")
  public Duration leaseDuration;

  @Option(
      names = "--lease-renew-deadline",
      paramLabel = "DURATION",
      defaultValue = "10s",
      converter = Converters.PositiveDuration.class,
      description = "How long after its last renewal a leader may write.")
  public Duration leaseRenewDeadline;

  @Option(
      names = "--lease-retry",
      paramLabel = "DURATION",
      defaultValue = "2s",
      converter = Converters.PositiveDuration.class,
      description = "How often the Lease is renewed or checked.")
  public Duration leaseRetry;

  @Option(
      names = "--replica-name",
      paramLabel = "NAME",
      description =
          "This replica's name in the Lease. Without it: $HOSTNAME, which is a Pod's name.")
  public String replicaName = "";

  // The fleet controllers.

  @Option(
      names = "--hub-id",
      paramLabel = "ID",
      description =
          "Marks this hub's objects on members. Without it: the UID of the hub's kube-system.")
  public String hubId = "";

  @Option(
      names = "--denied-kinds",
      paramLabel = "LIST",
      split = ",",
      description = "Kinds never to place, such as Secret, Deployment.apps or *.example.com.")
  public Set<String> deniedKinds = Set.of();

  @Option(
      names = "--allowed-kinds",
      paramLabel = "LIST",
      split = ",",
      description = "Kinds to place although they are denied.")
  public Set<String> allowedKinds = Set.of();

  @Option(
      names = "--denied-namespaces",
      paramLabel = "LIST",
      split = ",",
      description = "Namespaces never to place; a final * matches any ending.")
  public Set<String> deniedNamespaces = Set.of();

  @Option(
      names = "--mirrored-resources",
      paramLabel = "LIST",
      split = ",",
      description = "Further resources whose status may be mirrored to the hub, such as services.")
  public Set<String> mirroredResources = Set.of();

  @Option(
      names = "--allowed-exec",
      paramLabel = "YAML",
      converter = Converters.ExecEntries.class,
      description =
          "The credential plugins that members' kubeconfigs may run: a list of {server,"
              + " command, args, env}.")
  public ExecAllowList allowedExec = new ExecAllowList(List.of());

  @Option(
      names = "--placement-max-objects",
      paramLabel = "N",
      defaultValue = "10000",
      converter = Converters.ObjectCount.class,
      description = "The most objects in a placement.")
  public int placementMaxObjects;

  @Option(
      names = "--placement-max-mib",
      paramLabel = "N",
      defaultValue = "64",
      converter = Converters.Mebibytes.class,
      description = "The most MiB of JSON in a placement.")
  public int placementMaxMib;

  @Option(
      names = "--status-interval",
      paramLabel = "DURATION",
      defaultValue = "2s",
      converter = Converters.PositiveDuration.class,
      description = "The least time between two reports of a placement's progress.")
  public Duration statusInterval;

  @Option(
      names = "--connect-deadline",
      paramLabel = "DURATION",
      defaultValue = "30s",
      converter = Converters.PositiveDuration.class,
      description = "How long a cluster may be out of step before status says so.")
  public Duration connectDeadline;

  // The discovery controller.

  @Option(
      names = "--discovery-client-cert",
      paramLabel = "FILE",
      description = "A PEM certificate to present to extension servers.")
  public Optional<Path> discoveryClientCert = Optional.empty();

  @Option(
      names = "--discovery-client-key",
      paramLabel = "FILE",
      description = "That certificate's key.")
  public Optional<Path> discoveryClientKey = Optional.empty();

  @Option(
      names = "--discovery-interval",
      paramLabel = "DURATION",
      defaultValue = "1m",
      converter = Converters.PositiveDuration.class,
      description = "How often each APIService is checked.")
  public Duration discoveryInterval;

  // The identity controller.

  @Option(
      names = "--identity-listen",
      paramLabel = "HOST:PORT",
      converter = Converters.Address.class,
      description = "The address of the token endpoint. Without it there is none.")
  public Optional<InetSocketAddress> identityListen = Optional.empty();

  @Option(
      names = "--identity-namespaces",
      paramLabel = "LIST",
      split = ",",
      converter = Converters.Name.class,
      description = "Where tokens are issued, and the derived roles allow it.")
  public Set<String> identityNamespaces = Set.of();

  @Option(
      names = "--node",
      paramLabel = "NAME",
      description = "Only serve tokens, and only to this node's Pods: for a DaemonSet.")
  public Optional<String> node = Optional.empty();

  Set<String> given = Set.of();

  Configuration() {}

  /** Whether a setting, named by its flag, has a value from a flag, a variable or the file. */
  public boolean isGiven(String flag) {
    return given.contains(flag);
  }

  /** The way to the cluster that the agent runs against. */
  public ClusterAccess access() {
    return new ClusterAccess.KubeconfigFiles(kubeconfig.stream().toList(), context);
  }

  /** Whether that cluster is a member that pulls, and not a hub. */
  public boolean runsOnMember() {
    return controllers.contains("member");
  }

  /** A builder of a manager on the hub, with no controller and no Lease yet. */
  public Manager.Builder managerBuilder() {
    return Manager.builder()
        .backend(backend)
        .access(access())
        .fieldManager("lull")
        .timing(Timing.REQUEST_TIMEOUT, requestTimeout);
  }

  /** The settings of the fleet controllers, which commands share with them. */
  public FleetSettings fleet() {
    FleetSettings.Intervals usual = FleetSettings.Intervals.DEFAULT;
    return new FleetSettings(
        namespace,
        hubId,
        deniedKinds,
        allowedKinds,
        deniedNamespaces,
        mirroredResources,
        allowedExec.entries(),
        new FleetSettings.Limits(placementMaxObjects, (long) placementMaxMib << 20),
        new FleetSettings.Intervals(
            usual.settle(), statusInterval, connectDeadline, usual.retry()));
  }
}
