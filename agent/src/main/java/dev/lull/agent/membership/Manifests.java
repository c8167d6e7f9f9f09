package dev.lull.agent.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.Source;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import java.util.Base64;
import tools.jackson.databind.node.ObjectNode;

/** The few built-in kinds that joining needs. */
final class Manifests {
  static final Kind SECRET = Kind.of("v1", "Secret");
  static final Kind SERVICE_ACCOUNT = Kind.of("v1", "ServiceAccount");
  static final Kind BINDING = Kind.of("rbac.authorization.k8s.io/v1", "ClusterRoleBinding");
  static final Kind MEMBER = Source.of(MemberCluster.class).kind();

  private Manifests() {}

  static ObjectNode of(Kind kind, Key key) {
    ObjectNode manifest =
        Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    return manifest.set(
        "metadata", Json.MAPPER.valueToTree(Metadata.named(key.namespace(), key.name())));
  }

  /** An entry of a Secret; empty if it is absent. */
  static String entry(RawObject secret, String key) {
    return new String(
        Base64.getDecoder().decode(secret.tree().path("data").path(key).asString("")), UTF_8);
  }
}
