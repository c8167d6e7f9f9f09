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

  static final class Narrow {
    static Manager.Builder manifests() {
      return Manager.builder().namespaces(List.of("a"));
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
    "SPRING_BOOT, application-prod.properties, lull.namespaces=a",
    "QUARKUS, application.properties, %east.lull.namespaces=a",
    "SPRING_BOOT, application.properties, lull.namespaces=${TEAM}",
    "QUARKUS, application.properties, quarkus.profile=dev;%dev.lull.namespaces=a",
    "QUARKUS, application.properties, quarkus.profile=east;%prod.lull.namespaces=a",
    "SPRING_BOOT, application.yaml, '{spring.config.activate.on-profile: east, lull.namespaces: a}'"
  })
  void aValueThatTheBuildCannotKnowMustBeStated(Framework framework, String file, String text)
      throws IOException {
    Project project = project().in(framework).withFile(file, text.replace(';', '\n'));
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

  @Test
  void namespacesThatOnlyTheBuilderHasAreRefused() {
    assertThatThrownBy(
            new Project(folder, Narrow.class)
                    .in(Framework.SPRING_BOOT)
                    .with("{operator: '" + Narrow.class.getName() + "'}")
                ::generate)
        .hasMessageContaining("Set the property lull.namespaces");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SPRING_BOOT | application.yaml | lull.leader-election: {name: a, enabled: off} | {replicas: 2} | with no Lease
          QUARKUS | application.properties | lull.leader-election.name=a;lull.leader-election.enabled=N | {replicas: 2} | with no Lease
          SPRING_BOOT | application.properties | %prod.lull.leader-election.name=a | {replicas: 2} | with no Lease
          SPRING_BOOT | application.properties | lull.leader-election.enabled=n | {} | Write true or false
          QUARKUS | application.yaml | lull.leader-election.name: a | {} | Add quarkus-config-yaml
          QUARKUS | config/application.properties | lull.namespaces=a | {} | Move it up
          QUARKUS | application-prod.properties | lull.namespaces=a | {} | even an empty one
          SPRING_BOOT | application.properties | lull.namespace=a | {} | no property lull.namespace.
          QUARKUS | application.properties | lull.leaderElection.name=a | {} | no property lull.leaderElection
          QUARKUS | application.properties | a=b | {env: {LULL_LEADERELECTION_NAME: a}} | names no property
          SPRING_BOOT | application.properties | a=b | {env: {SPRING_APPLICATION_JSON: a}} | does not read
          QUARKUS | application.properties | a=b | {env: {JAVA_OPTS: -Da=b -Dlull.namespaces=a}} | on the command line
          """)
  void whatTheApplicationWouldReadOtherwiseIsRefused(
      Framework framework, String file, String text, String parameters, String message)
      throws IOException {
    Files.createDirectory(folder.resolve("config"));
    Project project =
        project().in(framework).with(parameters).withFile(file, text.replace(';', '\n'));
    assertThatThrownBy(project::generate).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          application.properties | lull.namespaces=b;%prod.lull.namespaces=a
          application.properties | lull.namespaces=a;%dev,test.lull.namespaces=b
          application.properties | %dev,prod.lull.namespaces=a
          application-prod.properties | lull.namespaces=a
          META-INF/microprofile-config.properties | lull.namespaces=a
          """)
  void quarkusIsReadAsItRunsWhenPackaged(String file, String text) throws IOException {
    Files.createDirectory(folder.resolve("META-INF"));
    Project project = project().in(Framework.QUARKUS).withFile("application.properties", "");
    project.withFile(file, text.replace(';', '\n')).generate();
    assertThat(project.rights()).contains("a/queues").allMatch(right -> right.startsWith("a/"));
  }

  @Test
  void quarkusReadsYamlWithItsExtension() throws IOException {
    Files.writeString(folder.resolve("application.yaml"), "'%prod': {lull.namespaces: a}");
    assertThat(properties(Framework.QUARKUS, "", Map.of()).get("lull.namespaces")).contains("a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env: [{name: TEAMS, value: blog}] | A patch sets the variable TEAMS
          envFrom: [{configMapRef: {name: a}}] | as <LULL_NAMESPACES> in <env>
          args: [--lull.namespaces=blog] | on the command line
          env: [{name: LULL_TIMINGS_SHUTDOWN_GRACE, value: 5m}] | A patch sets the variable LULL_TIMINGS
          """)
  void aPatchCannotChangeWhatTheBuildHasRead(String fields, String message) throws IOException {
    Project project = project().withFile("application.properties", "lull.namespaces=${TEAMS:shop}");
    project.withFile("patches.yaml", patch("env: [{name: OTHER, value: a}]")).generate();
    assertThat(project.rights()).contains("shop/queues");

    project.withFile("patches.yaml", patch(fields));
    assertThatThrownBy(project::generate).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SPRING_BOOT | a=b | 8080 /actuator/health/liveness /actuator/health/readiness
          SPRING_BOOT | server.port=81;server.servlet.context-path=/app;spring.mvc.servlet.path=/api | 81 /app/api/actuator/health/liveness /app/api/actuator/health/readiness
          SPRING_BOOT | management.server.port=82;server.servlet.context-path=/app;management.endpoints.web.base-path=/ | 82 /health/liveness /health/readiness
          SPRING_BOOT | management.endpoints.web.path-mapping.health=up;management.endpoints.web.exposure.include=* | 8080 /actuator/up/liveness /actuator/up/readiness
          SPRING_BOOT | server.ssl.bundle=a;management.server.port=82;management.server.ssl.enabled=off | 82 /actuator/health/liveness /actuator/health/readiness
          SPRING_BOOT | spring.main.web-application-type=none | none
          QUARKUS | a=b | 8080 /q/health/live /q/health/ready
          QUARKUS | quarkus.http.root-path=/app | 8080 /app/q/health/live /app/q/health/ready
          QUARKUS | quarkus.management.enabled=on;quarkus.http.root-path=/app | 9000 /q/health/live /q/health/ready
          QUARKUS | quarkus.management.enabled=true;quarkus.smallrye-health.management.enabled=false | 8080 /q/health/live /q/health/ready
          QUARKUS | quarkus.smallrye-health.liveness-path=liveness;quarkus.smallrye-health.readiness-path=/r | 8080 /q/health/liveness /r
          """)
  void probesFollowTheProperties(Framework framework, String text, String expected)
      throws IOException {
    Application.Http http = probes(framework, text, Map.of());
    assertThat(http == null ? "none" : http.port() + " " + http.liveness() + " " + http.readiness())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SPRING_BOOT | management.endpoints.web.exposure.include=prometheus | Add health to
          SPRING_BOOT | management.endpoints.web.exposure.exclude=* | Take health out
          SPRING_BOOT | management.endpoints.access.default=none | health.access=read-only
          SPRING_BOOT | management.endpoint.health.probes.enabled=no | probes.enabled=true
          SPRING_BOOT | server.ssl.key-store=a | management.server.ssl.enabled=false
          SPRING_BOOT | server.ssl.bundle=a;management.server.port=82 | management.server.ssl.enabled=false
          SPRING_BOOT | server.address=127.0.0.1 | server.address=0.0.0.0
          QUARKUS | quarkus.http.insecure-requests=redirect | insecure-requests=enabled
          QUARKUS | quarkus.management.enabled=true;quarkus.management.ssl.certificate.files=a | has TLS
          """)
  void probesThatWouldFailAreRefusedUnlessAPatchHasItsOwn(
      Framework framework, String text, String fix) throws IOException {
    Files.writeString(folder.resolve("patches.yaml"), patch("readinessProbe: {periodSeconds: 9}"));
    assertThatThrownBy(() -> probes(framework, text, Map.of())).hasMessageContaining(fix);

    Files.writeString(
        folder.resolve("patches.yaml"), patch("readinessProbe: {tcpSocket: {port: 1}}"));
    assertThat(probes(framework, text, Map.of())).isNull();
  }

  @Test
  void aVariableCannotMoveAPathThatQuarkusHasFixed() {
    assertThatThrownBy(() -> probes(Framework.QUARKUS, "", Map.of("QUARKUS_HTTP_ROOT_PATH", "/a")))
        .hasMessageContaining("fixes quarkus.http.root-path at build time");
  }

  private Application.Http probes(Framework framework, String text, Map<String, String> env)
      throws IOException {
    FrameworkProbes probes = new FrameworkProbes(properties(framework, text, env), name -> true);
    return BuilderApplication.probes(
        framework, probes, Patches.read(folder.resolve("patches.yaml")));
  }

  private ApplicationProperties properties(
      Framework framework, String text, Map<String, String> env) throws IOException {
    Files.writeString(folder.resolve("application.properties"), text.replace(';', '\n'));
    return new ApplicationProperties(
        framework,
        PropertyFiles.read(framework, folder, name -> true),
        env,
        Patches.read(folder.resolve("patches.yaml")));
  }

  private static String patch(String fields) {
    return "{kind: Deployment, spec: {template: {spec: {containers: [{name: operator, %s}]}}}}"
        .formatted(fields);
  }
}
