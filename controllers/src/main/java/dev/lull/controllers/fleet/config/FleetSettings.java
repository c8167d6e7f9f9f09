package dev.lull.controllers.fleet.config;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.kinds.Exclusions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The settings of the fleet controllers.
 *
 * @param namespace holds the members' kubeconfigs and the stored state
 * @param hubId goes into every mark; if empty, the hub makes one up and keeps it with its state
 * @param deniedKinds as {@link Exclusions} spells them, like the next two
 * @param mirroredResources whose status may be written on the hub, such as {@code services} or
 *     {@code widgets.example.com}; the built-in workloads are added
 * @param allowedExec the only programs that a member's kubeconfig may run
 */
public record FleetSettings(
    String namespace,
    String hubId,
    Set<String> deniedKinds,
    Set<String> allowedKinds,
    Set<String> deniedNamespaces,
    Set<String> mirroredResources,
    List<AllowedExec> allowedExec,
    Limits limits,
    Intervals intervals) {
  /** The agent's namespace, unless it is given another. */
  public static final String DEFAULT_NAMESPACE = "lull-system";

  /** Their status steers nothing on the hub, as a Service's address would. */
  private static final Set<String> ALWAYS_MIRRORED =
      Set.of(
          "deployments.apps",
          "statefulsets.apps",
          "daemonsets.apps",
          "jobs.batch",
          "cronjobs.batch");

  /** Refuses a hub id that is no label value, and a misspelled kind. */
  public FleetSettings {
    checkArgument(
        hubId.matches("|[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"),
        "The hub id '%s' must be at most 63 letters and digits, with '-', '_' or '.' between them",
        hubId);
    Exclusions checked = new Exclusions(namespace, deniedKinds, allowedKinds, deniedNamespaces);
    deniedKinds = checked.deniedKinds();
    allowedKinds = checked.allowedKinds();
    deniedNamespaces = checked.deniedNamespaces();
    for (String resource : mirroredResources) {
      checkArgument(
          resource.matches("[a-z][-a-z0-9]*(\\.[-a-z0-9.]+)?"),
          "'%s' is not a resource; write it like services or widgets.example.com",
          resource);
    }
    mirroredResources = Set.copyOf(Sets.union(ALWAYS_MIRRORED, mirroredResources));
    allowedExec = List.copyOf(allowedExec);
  }

  /** With nothing configured but the agent's namespace. */
  public static FleetSettings defaults(String namespace) {
    return new FleetSettings(
        namespace,
        "",
        Set.of(),
        Set.of(),
        Set.of(),
        Set.of(),
        List.of(),
        Limits.DEFAULT,
        Intervals.DEFAULT);
  }

  /** What is never placed. */
  public Exclusions exclusions() {
    return new Exclusions(namespace, deniedKinds, allowedKinds, deniedNamespaces);
  }

  /** A credential plugin. A kubeconfig may run it if all four parts are equal. */
  public record AllowedExec(
      String server, String command, List<String> args, Map<String, String> env) {
    /** Turns what a file left out into empty values. */
    public AllowedExec {
      checkArgument(
          !Strings.isNullOrEmpty(server) && !Strings.isNullOrEmpty(command),
          "An allowed exec entry needs a server and a command");
      args = args == null ? List.of() : List.copyOf(args);
      env = env == null ? Map.of() : Map.copyOf(env);
    }
  }

  /**
   * How large one placement may be.
   *
   * @param bytes of its objects and overrides, as compact JSON
   */
  public record Limits(int objects, long bytes) {
    /** No setting can exceed this, and no stored revision is read past it. */
    public static final long MOST_BYTES = 256L << 20;

    public static final Limits DEFAULT = new Limits(10_000, 64L << 20);

    /** Refuses limits that nothing meets, or that a revision could not be read back under. */
    public Limits {
      checkArgument(
          objects > 0 && bytes > 0 && bytes <= MOST_BYTES,
          "A placement's limits must be above 0, and at most 256 MiB");
    }
  }

  /**
   * The fleet's waits.
   *
   * @param settle how long the hub must be quiet for a burst of edits to become a revision
   * @param status how often a placement's progress is written, at most
   * @param connectDeadline how long a cache may be out of step before status says so
   * @param retry the first wait after a member refuses a write; it doubles, to 60 times this
   */
  public record Intervals(
      Duration settle, Duration status, Duration connectDeadline, Duration retry) {
    public static final Intervals DEFAULT =
        new Intervals(
            Duration.ofSeconds(4),
            Duration.ofSeconds(2),
            Duration.ofSeconds(30),
            Duration.ofSeconds(5));

    private static final Duration LONGEST_BURST_GAP = Duration.ofMillis(250);

    /** The gap between the writes of one command. Unpaced placements settle after only this. */
    public Duration burstGap() {
      return Comparators.min(settle, LONGEST_BURST_GAP);
    }

    /** Refuses waits that would make loops spin. */
    public Intervals {
      checkArgument(
          Stream.of(settle, status, connectDeadline, retry).allMatch(wait -> wait.toMillis() > 0),
          "The fleet's intervals must be at least 1 ms");
    }
  }
}
