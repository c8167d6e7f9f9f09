package dev.lull.controllers.fleet.credential;

import dev.lull.Source;
import dev.lull.controllers.fleet.api.MemberCluster;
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

  static final Kind SERVICE_ACCOUNT = Kind.of("v1", "ServiceAccount");
  static final Kind CLUSTER_ROLE = Kind.of(RBAC, "ClusterRole");
  static final Kind CLUSTER_BINDING = Kind.of(RBAC, "ClusterRoleBinding");
  static final Kind ROLE = Kind.of(RBAC, "Role");
  static final Kind BINDING = Kind.of(RBAC, "RoleBinding");

  private Manifests() {}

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
