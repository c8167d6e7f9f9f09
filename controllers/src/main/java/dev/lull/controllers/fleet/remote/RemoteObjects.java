package dev.lull.controllers.fleet.remote;

import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The objects on the hub through which pulling members get work and report. */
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

  /** Makes the objects that a member needs if it pulls, and may not create. Or deletes them. */
  public void keep(String member, boolean pulls) {
    Optional<RawObject> report = secrets.get(Key.of(namespace, PullNames.report(member)));
    Optional<RawObject> lease = leases.get(Key.of(namespace, PullNames.heartbeat(member)));
    if (!pulls) {
      work(member).delete();
    }
    if (report.isEmpty() && pulls) {
      hub.apply(
          StateSecrets.manifest(namespace, PullNames.report(member), Json.object()),
          ApplyOption.CREATE_ONLY);
    }
    if (lease.isEmpty() && pulls) {
      ObjectNode manifest =
          Json.object()
              .put("apiVersion", Manifests.LEASE.apiVersion())
              .put("kind", Manifests.LEASE.name());
      manifest
          .putObject("metadata")
          .put("namespace", namespace)
          .put("name", PullNames.heartbeat(member));
      hub.apply(manifest, ApplyOption.CREATE_ONLY);
    }
    Stream.concat(report.filter(StateSecrets::isState).stream(), lease.stream())
        .filter(it -> !pulls || it.terminating())
        .forEach(this::delete);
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
