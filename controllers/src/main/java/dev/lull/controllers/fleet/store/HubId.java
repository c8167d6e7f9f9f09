package dev.lull.controllers.fleet.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * The id by which a hub knows its own marks. Unless one is configured, it is the UID of the hub's
 * {@code kube-system}, kept with the stored state: so two hubs differ without anyone's care, and a
 * hub that is restored into a new cluster stays itself.
 */
public final class HubId {
  /** The namespace whose UID identifies a cluster. */
  public static final Key KUBE_SYSTEM = Key.of("kube-system");

  public static final Kind NAMESPACE = Kind.of("v1", "Namespace");
  private static final String SECRET = "lull-hub";

  private HubId() {}

  /** Finds the id, and writes nothing. */
  public static String read(Cluster hub, FleetSettings settings) {
    return known(hub, settings).orElseGet(() -> clusterId(hub));
  }

  /** Finds the id, and stores it if it is new. */
  public static String establish(Cluster hub, FleetSettings settings) {
    return known(hub, settings)
        .orElseGet(
            () -> {
              String id = clusterId(hub);
              ObjectNode data = Json.object().put("id", SecretPayload.encode(id.getBytes(UTF_8)));
              hub.apply(StateSecrets.manifest(settings.namespace(), SECRET, data));
              return id;
            });
  }

  /** Asks any cluster for its identity. */
  public static String clusterId(Cluster cluster) {
    return cluster
        .getLive(NAMESPACE, KUBE_SYSTEM)
        .orElseThrow(() -> new IllegalStateException("The cluster has no namespace kube-system"))
        .uid();
  }

  private static Optional<String> known(Cluster hub, FleetSettings settings) {
    if (!settings.hubId().isEmpty()) {
      return Optional.of(settings.hubId());
    }
    return hub.getLive(StateSecrets.SECRET, Key.of(settings.namespace(), SECRET))
        .map(secret -> SecretPayload.text(secret.tree().path("data"), "id").strip())
        .filter(id -> !id.isEmpty());
  }
}
