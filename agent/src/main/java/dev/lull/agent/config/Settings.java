package dev.lull.agent.config;

import static dev.lull.agent.config.Form.address;
import static dev.lull.agent.config.Form.allowedExec;
import static dev.lull.agent.config.Form.choice;
import static dev.lull.agent.config.Form.count;
import static dev.lull.agent.config.Form.duration;
import static dev.lull.agent.config.Form.file;
import static dev.lull.agent.config.Form.name;
import static dev.lull.agent.config.Form.onOrOff;
import static dev.lull.agent.config.Form.positiveDuration;
import static dev.lull.agent.config.Form.text;

import dev.lull.controllers.fleet.config.FleetSettings.AllowedExec;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every setting. A row here gives it its flag, variable, key in the file and line of help. */
public final class Settings {
  private static final List<Setting<?>> ALL = new ArrayList<>();

  public static final Setting<Optional<Path>> CONFIG =
      row("config", file().optional(), "", "A YAML file of settings.");

  // Reaching the hub.
  public static final Setting<Optional<Path>> KUBECONFIG =
      row(
          "kubeconfig",
          file().optional(),
          "",
          "The hub's kubeconfig. Without it: $KUBECONFIG, ~/.kube/config, or the Pod's"
              + " ServiceAccount.");
  public static final Setting<String> CONTEXT =
      row("context", text("NAME"), "", "A context of the kubeconfig, in place of its current one.");
  public static final Setting<String> BACKEND =
      row("backend", choice("official", "fabric8"), "fabric8", "The Kubernetes client library.");
  public static final Setting<Duration> REQUEST_TIMEOUT =
      row("request-timeout", positiveDuration(), "30s", "How long one request may take.");

  // The agent.
  public static final Setting<String> NAMESPACE =
      row(
          "namespace",
          name("NS"),
          "lull-system",
          "The agent's namespace on the hub, for its Lease, its state and members' kubeconfigs.");
  public static final Setting<Set<String>> CONTROLLERS =
      row(
          "controllers",
          choice("fleet", "discovery", "identity").list(),
          "fleet",
          "Any of fleet, discovery and identity.");
  public static final Setting<InetSocketAddress> HTTP =
      row("http", address(), "127.0.0.1:8080", "The address of the agent's routes.");
  public static final Setting<Integer> WORKERS =
      row("workers", count(1000), "4", "How many objects each controller reconciles at once.");
  public static final Setting<Duration> RESYNC =
      row("resync", duration(), "0", "How often to reconcile all objects anyway; 0 is never.");
  public static final Setting<Integer> REQUESTS_PER_SECOND =
      row("requests-per-second", count(100_000), "200", "The request limit for each cluster.");
  public static final Setting<String> LOG_FORMAT =
      row("log-format", choice("plain", "json"), "plain", "The form of the log's lines.");
  public static final Setting<String> LOG_LEVEL =
      row("log-level", choice("debug", "info", "warn", "error"), "info", "The least to log.");

  // Leader election.
  public static final Setting<Boolean> LEADER_ELECT =
      row("leader-elect", onOrOff(), "true", "Write only while holding the Lease.");
  public static final Setting<String> LEASE_NAME =
      row("lease-name", name("NAME"), "lull", "The Lease that replicas compete for.");
  public static final Setting<Duration> LEASE_DURATION =
      row("lease-duration", positiveDuration(), "15s", "How long others wait for a silent leader.");
  public static final Setting<Duration> LEASE_RENEW_DEADLINE =
      row(
          "lease-renew-deadline",
          positiveDuration(),
          "10s",
          "How long after its last renewal a leader may write.");
  public static final Setting<Duration> LEASE_RETRY =
      row("lease-retry", positiveDuration(), "2s", "How often the Lease is renewed or checked.");
  public static final Setting<String> REPLICA_NAME =
      row(
          "replica-name",
          text("NAME"),
          "",
          "This replica's name in the Lease. Without it: $HOSTNAME, which is a Pod's name.");

  // The fleet controllers.
  public static final Setting<String> HUB_ID =
      row(
          "hub-id",
          text("ID"),
          "",
          "Marks this hub's objects on members. Without it: the UID of the hub's kube-system.");
  public static final Setting<Set<String>> DENIED_KINDS =
      row(
          "denied-kinds",
          text("KIND").list(),
          "",
          "Kinds never to place, such as Secret, Deployment.apps or *.example.com.");
  public static final Setting<Set<String>> ALLOWED_KINDS =
      row("allowed-kinds", text("KIND").list(), "", "Kinds to place although they are denied.");
  public static final Setting<Set<String>> DENIED_NAMESPACES =
      row(
          "denied-namespaces",
          text("NS").list(),
          "",
          "Namespaces never to place; a final * matches any ending.");
  public static final Setting<List<AllowedExec>> ALLOWED_EXEC =
      row(
          "allowed-exec",
          allowedExec(),
          "",
          "The credential plugins that members' kubeconfigs may run: a list of {server, command,"
              + " args, env}.");
  public static final Setting<Integer> PLACEMENT_MAX_OBJECTS =
      row("placement-max-objects", count(1_000_000), "10000", "The most objects in a placement.");
  public static final Setting<Integer> PLACEMENT_MAX_MIB =
      row("placement-max-mib", count(256), "64", "The most MiB of JSON in a placement.");
  public static final Setting<Duration> STATUS_INTERVAL =
      row(
          "status-interval",
          positiveDuration(),
          "2s",
          "The least time between two reports of a placement's progress.");
  public static final Setting<Duration> CONNECT_DEADLINE =
      row(
          "connect-deadline",
          positiveDuration(),
          "30s",
          "How long a cluster may be out of step before status says so.");

  // The discovery controller.
  public static final Setting<Optional<Path>> DISCOVERY_CLIENT_CERT =
      row(
          "discovery-client-cert",
          file().optional(),
          "",
          "A PEM certificate to present to extension servers.");
  public static final Setting<Optional<Path>> DISCOVERY_CLIENT_KEY =
      row("discovery-client-key", file().optional(), "", "That certificate's key.");
  public static final Setting<Duration> DISCOVERY_INTERVAL =
      row("discovery-interval", positiveDuration(), "1m", "How often each APIService is checked.");

  // The identity controller.
  public static final Setting<Optional<InetSocketAddress>> IDENTITY_LISTEN =
      row(
          "identity-listen",
          address().optional(),
          "",
          "The address of the token endpoint. Without it there is none.");
  public static final Setting<Set<String>> IDENTITY_NAMESPACES =
      row(
          "identity-namespaces",
          name("NS").list(),
          "",
          "Where tokens are issued, and the derived roles allow it.");
  public static final Setting<Optional<String>> NODE =
      row(
          "node",
          text("NAME").optional(),
          "",
          "Only serve tokens, and only to this node's Pods: for a DaemonSet.");

  private Settings() {}

  /** The whole table, in its order. */
  public static List<Setting<?>> all() {
    return List.copyOf(ALL);
  }

  /** What a command needs to reach the hub, and then some more. */
  public static List<Setting<?>> hubAnd(Setting<?>... more) {
    return Stream.concat(
            Stream.of(CONFIG, KUBECONFIG, CONTEXT, BACKEND, REQUEST_TIMEOUT), Stream.of(more))
        .toList();
  }

  /** What a command needs to decide as the running fleet controllers do. */
  public static List<Setting<?>> hubAndFleet() {
    return hubAnd(
        NAMESPACE,
        HUB_ID,
        DENIED_KINDS,
        ALLOWED_KINDS,
        DENIED_NAMESPACES,
        ALLOWED_EXEC,
        PLACEMENT_MAX_OBJECTS,
        PLACEMENT_MAX_MIB,
        CONNECT_DEADLINE);
  }

  private static <T> Setting<T> row(String name, Form<T> form, String byDefault, String help) {
    Setting<T> setting = new Setting<>(name, form, byDefault, help);
    ALL.add(setting);
    return setting;
  }
}
