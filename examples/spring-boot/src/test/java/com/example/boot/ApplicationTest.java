package com.example.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Manager;
import dev.lull.testkit.Admin;
import dev.lull.testkit.TestCluster;
import io.fabric8.kubernetes.client.http.HttpClient;
import java.time.Duration;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class ApplicationTest {
  @Test
  void lullLeavesTheApplicationsOwnClientOnFabric8sDefault() {
    assertThat(ServiceLoader.load(HttpClient.Factory.class).stream())
        .extracting(provider -> provider.type().getSimpleName())
        .containsExactly("Vertx5HttpClientFactory");
  }

  @ParameterizedTest
  @ValueSource(strings = {"official", "fabric8"})
  void reconcilesWithTheLibrariesThatTheBomChooses(String backend) throws InterruptedException {
    TestCluster cluster = TestCluster.shared("boot");
    Admin admin = cluster.admin();
    String path = "/api/v1/namespaces/" + admin.newNamespace();
    admin.create(
        path + "/configmaps", "{metadata: {name: a, labels: {greet: 'yes'}}, data: {name: Boot}}");

    SpringApplication application = new SpringApplication(Application.class);
    application.addInitializers(
        context ->
            context.getBeanFactory().registerSingleton("access", cluster.kubeconfig().access()));
    try (ConfigurableApplicationContext context = application.run("--lull.backend=" + backend)) {
      context.getBean(Manager.class).awaitIdle(Duration.ofSeconds(60));
    }

    byte[] greeting = admin.get(path + "/secrets/a").at("/data/greeting").binaryValue();
    assertThat(greeting).asString(UTF_8).isEqualTo("Hello, Boot");
  }
}
