package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.server.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Describes an {@link Operator}. Loaded only for a project that has lull-server. */
final class OperatorApplication {
  private OperatorApplication() {}

  static Application of(Object returned, Settings settings) {
    Operator operator = (Operator) returned;
    check(
        settings.namespace().isEmpty() || settings.namespace().equals(operator.namespace()),
        "<namespace> is %s, but the Operator sets %s. Remove one of them",
        settings.namespace(),
        operator.namespace());
    List<Manager.Builder> builders = new ArrayList<>();
    operator.manager(builders::add);
    List<RbacRule> rules = operator.rbacRules();
    if (!settings.watchNamespaces().isEmpty()) {
      operator.manager(builder -> builder.namespaces(settings.watchNamespaces()));
      check(
          rules.equals(operator.rbacRules()),
          "<watchNamespaces> is %s, but the Operator sets other namespaces. Remove one of them",
          settings.watchNamespaces());
    }
    int httpPort = operator.httpAddress().getPort();
    check(
        httpPort != 0 && operator.webhookAddress().getPort() == Operator.WEBHOOK_PORT,
        "In a Pod, the probes need a fixed port and the webhooks %d. Call local() and"
            + " webhookAddress only where the operator is started outside a cluster",
        Operator.WEBHOOK_PORT);
    return new Application(
        operator.name(),
        operator.namespace(),
        rules,
        true,
        new BuilderSettings(builders.get(0)).shutdown(),
        new Application.Http(httpPort, "/healthz", "/readyz"),
        Map.of(),
        operator.hasWebhooks() ? Operator.WEBHOOK_PORT : 0,
        operator::webhookManifests);
  }
}
