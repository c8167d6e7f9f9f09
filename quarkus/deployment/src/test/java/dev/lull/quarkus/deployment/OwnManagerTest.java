package dev.lull.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Manager;
import dev.lull.access.ClusterAccess;
import dev.lull.quarkus.RbacRules;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OwnManagerTest {
  // A second manager would fail the start, because this kubeconfig does not exist.
  @RegisterExtension
  static final QuarkusUnitTest APPLICATION =
      new QuarkusUnitTest()
          .withApplicationRoot(jar -> jar.addClasses(Own.class, Stamps.class))
          .overrideConfigKey("lull.kubeconfig", "absent")
          .overrideConfigKey("quarkus.http.test-host", "127.0.0.1")
          .overrideConfigKey("quarkus.http.test-port", "0");

  @Inject Manager manager;
  @Inject Instance<RbacRules> rules;

  @Singleton
  static class Own {
    @Produces
    @Singleton
    Manager manager() {
      String kubeconfig =
          """
          current-context: a
          contexts: [{name: a, context: {cluster: a}}]
          clusters: [{name: a, cluster: {server: "http://127.0.0.1:1"}}]
          """;
      return Manager.builder().access(new ClusterAccess.KubeconfigText(kubeconfig)).start();
    }

    void close(@Disposes Manager manager) {
      manager.close();
    }
  }

  @Test
  void getsNoSecondOne() {
    assertThat(manager.health().leading()).isTrue();
    assertThatThrownBy(rules::get).hasMessageContaining("its own Manager bean");
  }
}
