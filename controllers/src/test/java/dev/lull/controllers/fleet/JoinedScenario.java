package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.credential.Account;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.credential.Token;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Key;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Kubeconfig;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Lets a test give east an account and a Secret, as {@code join} does. */
abstract class JoinedScenario extends FleetScenario {
  static final String SECRET = "east-kubeconfig";

  @AfterEach
  void returnToThePlainKubeconfig() {
    testbed.join(east);
    system.delete("Secret", SECRET);
    if (testbed.agent() != null) {
      testbed.awaitSeen("MemberCluster");
    }
  }

  /** Makes the account, and stores nothing yet. */
  final Credential grant(Kubeconfig route, String... namespaces) {
    try (Cluster admin =
        testbed.agent().manager.cluster().connect("admin", east.cluster().kubeconfig().access())) {
      MemberScope scope = MemberScope.of(Set.of(namespaces), admin.refreshApis());
      Account account = Account.of("hub", namespace, scope.namespaces());
      account.ensure(admin, scope);
      Token token = Token.request(admin, account.key(), Credential.DEFAULT_LIFETIME);
      return new Credential(
          account,
          scope,
          json(route.withToken(token.text())),
          Optional.of(Credential.DEFAULT_LIFETIME),
          token.validity(),
          List.of());
    }
  }

  static String json(Kubeconfig kubeconfig) {
    return YAMLMapper.shared().readTree(kubeconfig.text()).toString();
  }

  final void store(Credential credential) {
    if (system.has("Secret", SECRET)) {
      system.patch("Secret", SECRET, credential.patch().toString());
    } else {
      hub.admin()
          .apply(
              Manifests.of(Manifests.SECRET, Key.of(Agent.NAMESPACE, SECRET), credential.patch()));
    }
    useSecret(SECRET);
  }

  final void useSecret(String name) {
    hub.apply("MemberCluster", "east", "spec: {kubeconfigSecret: {name: " + name + "}}");
  }

  /** Returns once the agent serves east as this account, with the account's requests. */
  final AuditLog join(Credential credential) {
    AuditLog log = requestsOf(credential.account());
    store(credential);
    eventually(() -> assertThat(log.openWatches()).anyMatch(it -> it.resource().equals("nodes")));
    awaitRest();
    return log;
  }

  final AuditLog requestsOf(Account account) {
    return east.mark().where(request -> request.user().endsWith(":" + account.name()));
  }

  final Credential stored() {
    return Credential.in(system.get("Secret", SECRET)).orElseThrow();
  }

  /** Dates the token back, as if a third of its life had passed. */
  final void makeDue() {
    system.patch(
        "Secret",
        SECRET,
        "metadata: {annotations: {fleet.lull.dev/token-issued: '%s'}}"
            .formatted(Instant.now().minusSeconds(9 * 3600)));
  }

  final int codeFor(String token, String path) {
    return east.admin().request("GET", path, Map.of("Authorization", "Bearer " + token), "").code();
  }
}
