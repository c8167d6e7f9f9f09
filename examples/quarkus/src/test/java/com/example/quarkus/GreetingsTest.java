package com.example.quarkus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Manager;
import dev.lull.model.Key;
import dev.lull.quarkus.RbacRules;
import dev.lull.testkit.Admin;
import dev.lull.testkit.TestCluster;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.quarkus.test.common.WithTestResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
@WithTestResource(GreetingsTest.ApiServer.class)
class GreetingsTest {
  @Inject Manager manager;
  @Inject RbacRules rules;
  @Inject KubernetesClient client;

  public static class ApiServer implements QuarkusTestResourceLifecycleManager {
    private TestCluster cluster;

    @Override
    public Map<String, String> start() {
      cluster = TestCluster.named("quarkus").start();
      Admin admin = cluster.admin();
      admin.apply(
          "default",
          """
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: a, labels: {greet: 'yes'}}
          data: {name: Quarkus}
          """);
      System.setProperty("kubeconfig", cluster.kubeconfig().file().toString()); // For fabric8.
      return Map.of(
          "lull.enabled", "true",
          "quarkus.http.test-host", "127.0.0.1",
          "quarkus.http.test-port", "0");
    }

    @Override
    public void stop() {
      System.clearProperty("kubeconfig");
      cluster.close();
    }
  }

  @Test
  void reconciles() throws InterruptedException {
    manager.awaitIdle(Duration.ofMinutes(1));
    assertThat(client.secrets().inNamespace("default").withName("a").get().getData())
        .containsKey("greeting");
  }

  @Test
  void derivesItsRoles() {
    String yaml = rules.yaml(Key.of("default", "greetings"));
    assertThat(client.getKubernetesSerialization().<Iterable<?>>unmarshal(yaml)).hasSize(4);
    assertThat(yaml).contains("secrets", "leases");
  }

  @Test
  void fabric8StillWritesYamlWithLullsSnakeyaml() {
    ConfigMap map = new ConfigMapBuilder().addToData("a", "b\nc").build();
    String yaml = client.getKubernetesSerialization().asYaml(map);
    assertThat(client.getKubernetesSerialization().unmarshal(yaml, ConfigMap.class)).isEqualTo(map);
  }
}
