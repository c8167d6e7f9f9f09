package com.example.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.server.Admission;
import dev.lull.server.Operator;
import dev.lull.server.Webhook;
import dev.lull.testkit.Admin;
import dev.lull.testkit.TestCluster;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** An application whose manager is an operator's, with the Jetty that the BOM chooses. */
@Tag("long")
class WebhooksTest {
  private final TestCluster cluster = TestCluster.shared("boot");
  private final Admin admin = cluster.admin();
  private final String namespace = admin.newNamespace();

  static class WithWebhooks {
    @Bean
    Operator operator() {
      return Operator.named("greetings")
          .httpAddress(new InetSocketAddress(8081)) // The application has 8080.
          .add(Webhook.validating(ConfigMap.class, this::validate));
    }

    @Bean
    Manager manager(Operator operator, List<Controller<?>> controllers) {
      controllers.forEach(operator::add);
      return operator.start().manager();
    }

    private void validate(ConfigMap map, Admission<ConfigMap> admission) {
      admission.require(map.getData().containsKey("name"), "data.name", "is needed");
    }
  }

  /** Moves the operator to loopback and to the test cluster, and installs its webhooks. */
  private final class Local implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      if (bean instanceof Operator operator) {
        operator
            .local()
            .namespace(admin.newNamespace())
            .manager(
                builder ->
                    builder
                        .backend("fabric8")
                        .access(cluster.kubeconfig().access())
                        .namespaces(List.of(namespace)));
        operator.webhookManifests(List.of()).forEach(admin::apply);
      }
      return bean;
    }
  }

  @Test
  void validatesAndReconcilesWithOneManager() throws InterruptedException {
    SpringApplication application = new SpringApplication(Application.class, WithWebhooks.class);
    application.addInitializers(
        context -> context.getBeanFactory().addBeanPostProcessor(new Local()));
    try (ConfigurableApplicationContext context =
        application.run("--spring.main.web-application-type=none")) {
      assertThat(context.getBeanNamesForType(Manager.class)).containsExactly("manager");
      context.getBean(Manager.class).awaitReady(Duration.ofMinutes(1));

      String path = "/api/v1/namespaces/" + namespace;
      String map = "{metadata: {name: a, labels: {greet: 'yes'}}, data: {%s: Boot}}";
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThatThrownBy(
                          () -> admin.create(path + "/configmaps?dryRun=All", map.formatted("nom")))
                      .hasMessageContaining("is needed"));
      admin.create(path + "/configmaps", map.formatted("name"));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> admin.find(path + "/secrets/a").isPresent());
    }
  }
}
