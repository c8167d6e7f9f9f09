package dev.lull.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Manager;
import dev.lull.maven.GeneratorTest.Notes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameworkTest {
  @TempDir Path folder;

  static final class Beans {
    static Manager.Builder manifests() {
      return Manager.builder().add(new Queues(null)); // declare() does not use the argument.
    }
  }

  interface ManagerCustomizer {
    void customize(Manager.Builder builder);
  }

  private Project project() {
    return new Project(folder, Queues.class, Beans.class).in(Framework.SPRING_BOOT);
  }

  @Test
  void theLeaseTheNamespacesAndTheTimingsComeFromTheProperties() throws IOException {
    Project project =
        project()
            .with("{replicas: 2}")
            .withFile("application.properties", "lull.leaderElection.name=queues")
            .withFile("application-dev.properties", "lull.namespaces=mine")
            .withFile(
                "application.yaml",
                """
                lull:
                  namespaces: [a, "${OTHER:b}"]
                  leader-election.namespace: ${POD_NAMESPACE}
                  timings: {shutdown-grace: 1m}
                """);
    project.generate();

    assertThat(project.rights())
        .contains("a/queues", "b/queues", "queues/leases")
        .noneMatch(right -> right.matches("(\\*|mine)/.*"));
    assertThat(project.object("Deployment").findValue("terminationGracePeriodSeconds").asInt())
        .isEqualTo(100);
  }

  @Test
  void watchedNamespacesOverrideThePropertyInTheRightsAndInThePod() throws IOException {
    Project project =
        project().with("{watchNamespaces: [c]}").withFile("application.yml", "lull.namespaces: a");
    project.generate();

    assertThat(project.rights()).contains("c/queues").allMatch(right -> right.startsWith("c/"));
    assertThat(project.object("Deployment").findValue("env"))
        .contains(Yaml.read("{name: LULL_NAMESPACES, value: c}"));
  }

  @ParameterizedTest
  @CsvSource({
    "application-prod.properties, lull.namespaces=a",
    "application.properties, %prod.lull.namespaces=a",
    "application.properties, lull.namespaces=${TEAM}",
    "application.yaml, '{quarkus.profile: dev, \"%dev\": {lull.namespaces: a}}'",
    "application.yaml, '{spring.config.activate.on-profile: east, lull.namespaces: a}'"
  })
  void aValueThatTheBuildCannotKnowMustBeStated(String file, String text) throws IOException {
    Project project = project().withFile(file, text);
    assertThatThrownBy(project::generate).hasMessageContaining("as <LULL_NAMESPACES> in <env>");

    project.with("{env: {LULL_NAMESPACES: b}}").generate();
    assertThat(project.rights()).contains("b/queues");
  }

  @Test
  void aControllerThatTheBuilderLacksIsRefusedUnlessItIsIgnored() throws IOException {
    Project project =
        new Project(folder, Queues.class, Notes.class)
            .in(Framework.QUARKUS)
            .with("{operator: '" + Beans.class.getName() + "'}");
    assertThatThrownBy(project::generate).hasMessageContaining("Notes] would have no rights");

    project.with("{ignoredControllers: ['" + Notes.class.getName() + "']}").generate();
    assertThat(project.rights()).contains("*/queues").doesNotContain("*/notes");
  }

  @Test
  void aCustomizerThatChangesRightsIsRefused() throws IOException {
    record Tuning() implements ManagerCustomizer {
      @Override
      public void customize(Manager.Builder builder) {
        builder.workers(2);
      }
    }
    record Narrowing() implements ManagerCustomizer {
      @Override
      public void customize(Manager.Builder builder) {
        builder.namespaces(List.of("a"));
      }
    }

    assertThatThrownBy(
            new Project(folder, Beans.class, Tuning.class, Narrowing.class).in(Framework.QUARKUS)
                ::generate)
        .hasMessageContaining("[" + Narrowing.class.getName() + "] sets namespaces or a Lease");
  }

  @Test
  void aLeaseThatOnlyTheBuilderHasIsRefused() {
    assertThatThrownBy(
            new Project(folder, GeneratorTest.Elected.class).in(Framework.QUARKUS)::generate)
        .hasMessageContaining("Set the property lull.leader-election.name");
  }

  @ParameterizedTest
  @CsvSource({
    "SPRING_BOOT, '', 8080 /actuator/health/readiness",
    "SPRING_BOOT, server.port=81;server.servlet.context-path=/app, 81 /app/actuator/health/readiness",
    "SPRING_BOOT, management.server.port=82;server.servlet.context-path=/app;"
        + "management.endpoints.web.base-path=/, 82 /health/readiness",
    "QUARKUS, '', 8080 /q/health/ready",
    "QUARKUS, quarkus.http.root-path=/app, 8080 /app/q/health/ready",
    "QUARKUS, quarkus.management.enabled=true;quarkus.http.root-path=/app, 9000 /q/health/ready"
  })
  void probesFollowTheProperties(Framework framework, String properties, String expected)
      throws IOException {
    Files.writeString(folder.resolve("application.properties"), properties.replace(';', '\n'));

    Application.Http http = framework.probes(new ApplicationProperties(folder, Map.of()));
    assertThat(http.port() + " " + http.readiness()).isEqualTo(expected);
  }
}
