package dev.lull.controllers.fleet.credential;

import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import tools.jackson.databind.node.ObjectNode;

/** The few kinds that joining needs. */
public final class Manifests {
  private static final String RBAC = "rbac.authorization.k8s.io/v1";

  public static final Kind SECRET = Kind.of("v1", "Secret");
  public static final Kind CONFIG_MAP = Kind.of("v1", "ConfigMap");
  public static final Kind MEMBER = Source.of(MemberCluster.class).kind();
  public static final Kind LEASE = Kind.of("coordination.k8s.io/v1", "Lease");
  public static final Kind SERVICE_ACCOUNT = Kind.of("v1", "ServiceAccount");
  public static final Kind CLUSTER_ROLE = Kind.of(RBAC, "ClusterRole");
  public static final Kind CLUSTER_BINDING = Kind.of(RBAC, "ClusterRoleBinding");
  public static final Kind ROLE = Kind.of(RBAC, "Role");
  public static final Kind BINDING = Kind.of(RBAC, "RoleBinding");

  private static final int ATTEMPTS = 5;

  private Manifests() {}

  /** Deletes an object if it is there, even one that a running agent keeps changing. */
  public static void delete(Cluster cluster, Kind kind, Key key) {
    for (int attempt = 1; ; attempt++) {
      try {
        cluster.getLive(kind, key).ifPresent(cluster::delete);
        return;
      } catch (ApiException e) {
        if (e.code() != 409 || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** An object with nothing but its name. */
  public static ObjectNode of(Kind kind, Key key) {
    ObjectNode manifest =
        Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    return manifest.set(
        "metadata", Json.MAPPER.valueToTree(Metadata.named(key.namespace(), key.name())));
  }

  /** The object that a merge patch makes of nothing. */
  public static ObjectNode of(Kind kind, Key key, ObjectNode patch) {
    ObjectNode manifest = of(kind, key);
    addTo(manifest, patch);
    return manifest;
  }

  private static void addTo(ObjectNode target, ObjectNode patch) {
    patch.forEachEntry(
        (field, value) -> {
          if (value instanceof ObjectNode inner) {
            addTo(target.withObjectProperty(field), inner);
          } else if (!value.isNull()) {
            target.set(field, value);
          }
        });
  }
}
