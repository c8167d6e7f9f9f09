package dev.lull.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.access.ClusterAccess;
import dev.lull.model.Json;
import dev.lull.testkit.TestCluster;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A kubeconfig whose cluster and user a test edits field by field. */
record KubeconfigDraft(ObjectNode cluster, ObjectNode user) {
  /** Trusts the cluster, and has no credentials yet. */
  static KubeconfigDraft of(TestCluster cluster) {
    return at(cluster.url().toString())
        .cluster("certificate-authority-data", base64(cluster.authority().certificatePem()));
  }

  static KubeconfigDraft at(String server) {
    return new KubeconfigDraft(Json.object().put("server", server), Json.object());
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  @CanIgnoreReturnValue
  KubeconfigDraft cluster(String field, @Nullable Object value) {
    cluster.putPOJO(field, value);
    return this;
  }

  @CanIgnoreReturnValue
  KubeconfigDraft user(String field, Object value) {
    user.putPOJO(field, value);
    return this;
  }

  /** Takes its credentials from a shell script. */
  KubeconfigDraft plugin(String script) {
    return user(
        "exec",
        Map.of(
            "apiVersion", "client.authentication.k8s.io/v1",
            "command", "sh",
            "args", List.of("-c", script)));
  }

  String text() {
    return """
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test, namespace: shop}}]
        clusters: [{name: test, cluster: %s}]
        users: [{name: test, user: %s}]
        """
        .formatted(cluster, user);
  }

  ClusterAccess access() {
    return new ClusterAccess.KubeconfigText(text());
  }
}
