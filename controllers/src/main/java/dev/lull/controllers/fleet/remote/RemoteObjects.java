package dev.lull.controllers.fleet.remote;

import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** The objects on the hub through which members that other processes serve report and get work. */
public final class RemoteObjects {
  private static final Pattern NAME = Pattern.compile("(.+)\\.(?:work-\\d+|report|heartbeat)");

  private final Cluster hub;
  private final Cache<RawObject> secrets;
  private final Cache<RawObject> leases;
  private final String namespace;

  /** The caches must have all Secrets and Leases of the namespace. */
  public RemoteObjects(
      Cluster hub, Cache<RawObject> secrets, Cache<RawObject> leases, String namespace) {
    this.hub = hub;
    this.secrets = secrets;
    this.leases = leases;
    this.namespace = namespace;
  }

  /** The member that a Secret or Lease is for, going by its name. */
  public static Optional<String> memberOf(RawObject object) {
    Matcher name = NAME.matcher(object.name());
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** A member's work. */
  public WorkSecrets work(String member) {
    return new WorkSecrets(hub, secrets, namespace, member);
  }

  /**
   * Writes the reports of a member that this replica serves, once {@link #keep} has been called.
   */
  public ReportWriter reportWriter(
      String member, FleetSettings.Intervals intervals, Runnable trigger) {
    return new ReportWriter(
        hub, secrets, Key.of(namespace, PullNames.report(member)), intervals, trigger);
  }

  /**
   * Makes the objects that a member needs, which it may not create itself, and deletes the others.
   *
   * @param pulls whether it has work and a heartbeat
   * @param reports whether it has a report
   */
  public void keep(String member, boolean pulls, boolean reports) {
    Optional<RawObject> report = secrets.get(Key.of(namespace, PullNames.report(member)));
    Optional<RawObject> lease = leases.get(Key.of(namespace, PullNames.heartbeat(member)));
    if (!pulls) {
      work(member).delete();
    }
    // A pulling member's last report says nothing of how it is served from now on.
    boolean outdated = !pulls && lease.isPresent();
    if (report.isEmpty() && reports) {
      hub.apply(
          StateSecrets.manifest(namespace, PullNames.report(member), Json.object()),
          ApplyOption.CREATE_ONLY);
    }
    report
        .filter(StateSecrets::isState)
        .filter(it -> !reports || outdated || it.terminating())
        .ifPresent(this::delete);
    if (lease.isEmpty() && pulls) {
      ObjectNode manifest =
          Json.object()
              .put("apiVersion", Heartbeat.LEASE.apiVersion())
              .put("kind", Heartbeat.LEASE.name());
      manifest
          .putObject("metadata")
          .put("namespace", namespace)
          .put("name", PullNames.heartbeat(member));
      hub.apply(manifest, ApplyOption.CREATE_ONLY);
    }
    lease.filter(it -> !pulls || it.terminating()).ifPresent(this::delete);
  }

  /** Whether a pulling member's agent has sent a heartbeat since the member began to pull. */
  public boolean hasHeartbeat(String member) {
    return leases
        .get(Key.of(namespace, PullNames.heartbeat(member)))
        .flatMap(Heartbeat::clusterIn)
        .isPresent();
  }

  /** The member may have given it a finalizer. */
  private void delete(RawObject object) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").putNull("finalizers");
    hub.delete(hub.patch(object, patch));
  }
}
