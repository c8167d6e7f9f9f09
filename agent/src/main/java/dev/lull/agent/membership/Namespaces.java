package dev.lull.agent.membership;

import dev.lull.ApplyOption;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The namespaces that a join makes on a member. */
final class Namespaces {
  private static final String POD_SECURITY = "pod-security.kubernetes.io/enforce";

  private Namespaces() {}

  /** That of the member's own agent. An existing one stays as it is. */
  static void ensureAgents(Cluster member, String namespace) {
    if (member.getLive(HubId.NAMESPACE, Key.of(namespace)).isEmpty()) {
      member.apply(Manifests.of(HubId.NAMESPACE, Key.of(namespace)), ApplyOption.CREATE_ONLY);
    }
  }

  /** Whoever may run a privileged Pod in a namespace owns a node, so a new one allows none. */
  static void ensure(Cluster member, String namespace, Consumer<String> progress) {
    Optional<RawObject> found = member.getLive(HubId.NAMESPACE, Key.of(namespace));
    if (found.isEmpty()) {
      ObjectNode manifest = Manifests.of(HubId.NAMESPACE, Key.of(namespace));
      manifest.withObject("/metadata/labels").put(POD_SECURITY, "baseline");
      member.apply(manifest, ApplyOption.CREATE_ONLY);
      progress.accept("member: Namespace " + namespace + " is made, with baseline Pod Security");
    } else if (!found
        .get()
        .labels()
        .getOrDefault(POD_SECURITY, "")
        .matches("baseline|restricted")) {
      progress.accept(
          "member: warning: a privileged Pod in %s could reach beyond it; label it %s=baseline"
              .formatted(namespace, POD_SECURITY));
    }
  }
}
