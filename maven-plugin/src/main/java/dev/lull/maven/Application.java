package dev.lull.maven;

import dev.lull.RbacRule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the manifests need to know of an application, however it is written.
 *
 * @param elects whether it has a Lease, so that several replicas may run
 * @param shutdown the longest that closing takes
 * @param http null if it serves no probes
 * @param env variables that make it use the Lease and namespaces which its rules are for
 * @param webhookPort 0 if it has no webhooks
 * @param withWebhooks given the CRDs, returns them and then the webhooks' objects
 */
record Application(
    String name,
    String namespace,
    List<RbacRule> rules,
    boolean elects,
    Duration shutdown,
    @Nullable Http http,
    Map<String, String> env,
    int webhookPort,
    UnaryOperator<List<ObjectNode>> withWebhooks) {

  /** Where the probes are. */
  record Http(int port, String liveness, String readiness) {}
}
