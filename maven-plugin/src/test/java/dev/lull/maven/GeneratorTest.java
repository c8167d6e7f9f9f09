package dev.lull.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import dev.lull.model.Timing;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class GeneratorTest {
  @TempDir Path folder;

  interface Plain {
    static Manager.Builder manager() {
      return Manager.builder().add(new Queues("Running"));
    }
  }

  interface Elected {
    static Manager.Builder manager() {
      return Plain.manager()
          .leaderElection("brokers", "queues")
          .timing(Timing.SHUTDOWN_GRACE, Duration.ofMinutes(2));
    }
  }

  interface FromVariables {
    static Manager.Builder manager() {
      return Plain.manager()
          .namespaces(List.of(System.getenv("WATCH_NAMESPACES").split(",", -1)))
          .leaderElection(System.getenv().getOrDefault("HOME", System.getenv("LEASES")), "queues");
    }
  }

  static final class Notes implements Controller<CrdsTest.Note> {
    static Manager.Builder manager() {
      return Manager.builder().add(new Notes());
    }

    @Override
    public Outcome reconcile(CrdsTest.Note note, Context<CrdsTest.Note> context) {
      return Outcome.done();
    }
  }

  @ApiKind(group = "example.com", version = "v1")
  record Forgotten(Metadata metadata) {}

  static final class Forgetful implements Controller<Forgotten> {
    @Override
    public Outcome reconcile(Forgotten object, Context<Forgotten> context) {
      return Outcome.done();
    }
  }

  @Test
  void warnsOfAReconciledKindThatHasNoCrd() throws IOException {
    Project project = new Project(folder, Queue.class, Queues.class, Forgetful.class, Plain.class);

    assertThat(project.generate())
        .filteredOn(warning -> warning.contains("no CRD"))
        .singleElement()
        .asString()
        .contains("put @Crd on " + Forgotten.class.getName());
  }

  @Test
  void aBuilderGivesTheNamespaceTheRightsAndTheGracePeriod() throws IOException {
    Project project = new Project(folder, Queue.class, Elected.class).with("{replicas: 2}");

    assertThat(project.generate()).singleElement().asString().contains("no probes");
    assertThat(project.objects())
        .map(it -> it.get("kind").asString() + " " + Crds.nameOf(it))
        .containsExactly(
            "Namespace brokers",
            "CustomResourceDefinition queues.example.com",
            "ServiceAccount queues",
            "ClusterRole brokers:queues",
            "ClusterRoleBinding brokers:queues",
            "Role brokers:queues",
            "RoleBinding brokers:queues",
            "Deployment queues");
    assertThat(project.rights())
        .containsExactlyInAnyOrder("*/events", "*/queues", "*/queues/status", "brokers/leases");
    assertThat(project.object("Deployment").findValue("terminationGracePeriodSeconds").asInt())
        .isEqualTo(160);
  }

  @Test
  void withNoLeasePodsDoNotOverlapAndKubernetesKeepsItsNamespace() throws IOException {
    Project project = new Project(folder, Plain.class).with("{namespace: kube-system}");
    project.generate();

    assertThat(project.object("Deployment").at("/spec/strategy/type").asString())
        .isEqualTo("Recreate");
    assertThat(project.objects()).map(it -> it.get("kind").asString()).doesNotContain("Namespace");
  }

  @Test
  void filesAreWrittenOnlyWhenTheyChangeAndGoWhenStale() throws IOException {
    Path crds = folder.resolve("crds.yaml");
    new Project(folder, Queue.class, CrdsTest.Note.class, Plain.class).generate();
    Files.setLastModifiedTime(crds, FileTime.fromMillis(0));

    assertThat(new Project(folder, CrdsTest.Note.class, Queue.class, Queues.class).generate())
        .singleElement()
        .asString()
        .contains("no install.yaml");
    assertThat(Files.getLastModifiedTime(crds).toMillis()).isZero();
    assertThat(folder.resolve("install.yaml")).doesNotExist();

    new Project(folder).generate();
    assertThat(crds).doesNotExist();
  }

  @Test
  void aFileThatSomebodyWroteIsNeitherDeletedNorOverwritten() throws IOException {
    new Project(folder).withFile("install.yaml", "mine").generate();

    assertThatThrownBy(new Project(folder, Plain.class)::generate)
        .hasMessageContaining("not overwritten");
    assertThat(folder.resolve("install.yaml")).hasContent("mine");
  }

  @Test
  void aPatchMergesListsByName() throws IOException {
    Project project =
        new Project(folder, Plain.class)
            .withFile(
                "patches.yaml",
                """
                kind: Deployment
                spec:
                  template:
                    spec:
                      securityContext: {runAsUser: null}
                      containers:
                        - name: operator
                          resources: {limits: {memory: 1Gi}}
                          volumeMounts: [{name: tmp, mountPath: /cache}]
                      volumes: [{name: tls, secret: {secretName: tls, defaultMode: 0440}}]
                ---
                # Nothing here.
                ---
                kind: ServiceAccount
                metadata: {annotations: {example.com/role: queues}}
                """);
    project.generate();

    JsonNode pod = project.object("Deployment").at("/spec/template/spec");
    assertThat(pod.get("securityContext").propertyNames())
        .contains("runAsNonRoot")
        .doesNotContain("runAsUser");
    assertThat(pod.at("/containers/0/resources"))
        .isEqualTo(Yaml.read("{requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 1Gi}}"));
    assertThat(pod.findValuesAsString("mountPath")).containsExactly("/tmp", "/cache");
    assertThat(pod.get("volumes").findValuesAsString("name")).containsExactly("tmp", "tls");
    assertThat(pod.findValue("defaultMode").toString()).isEqualTo("288");
    assertThat(project.object("ServiceAccount").at("/metadata/annotations")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {replicas: 2} | | Call leaderElection
          {watchNamespaces: [a]} | | the builder is not limited
          {watchNamespaces: [""]} | | no namespace's name
          {image: "Queues:1"} | | Set <image>
          {name: My_App} | | Set <name>
          {env: {WATCH_NAMESPACES: a}} | | in place of their variables
          {operator: "dev.lull.maven.Queues#operator"} | | must name one static method
          {crds: [com.example.Absent]} | | has no class com.example.Absent
          {} | {kind: Deployment, spec: {replicas: 3}} | Call leaderElection
          {} | {kind: Deploymnt} | which is not generated
          {} | {kind: [} | no valid YAML
          {} | {kind: Deployment, spec: {template: {spec: {terminationGracePeriodSeconds: 5}}}} | may take 50 s
          {} | {kind: Deployment, spec: {template: {spec: {containers: [{name: main}]}}}} | is called 'operator'
          {} | {kind: Deployment, spec: {template: {spec: {containers: [{name: operator, env: [{name: WATCH_NAMESPACES, value: a}]}]}}}} | changes the variable WATCH_NAMESPACES
          {} | {kind: Deployment, spec: {template: {spec: {containers: [{name: operator, env: [{name: LULL_NAMESPACES, value: a}]}]}}}} | changes the variable LULL_NAMESPACES
          """)
  void aMisuseIsRefusedAndWritesNothing(String parameters, String patch, String message)
      throws IOException {
    Project project =
        new Project(folder, Queue.class, Plain.class)
            .with(parameters)
            .withFile("patches.yaml", patch == null ? "" : patch);

    assertThatThrownBy(project::generate)
        .isInstanceOf(BuildFailure.class)
        .hasMessageContaining(message);
    assertThat(folder.resolve("crds.yaml")).doesNotExist();
  }

  @Test
  void ofSeveralMethodsOneMustBeNamed() throws IOException {
    Project project = new Project(folder, Plain.class, Elected.class);
    String elected = Elected.class.getName() + "#manager";
    assertThatThrownBy(project::generate).hasMessageContainingAll("Set <operator>", elected);

    project.with("{operator: '" + elected + "'}").generate();
    assertThat(project.rights()).contains("brokers/leases");
  }

  @Test
  void aControllerThatMayWriteAnAbsentStatusIsRefused() {
    assertThatThrownBy(new Project(folder, CrdsTest.Note.class, Notes.class)::generate)
        .hasMessageContainingAll("status of Note", "withoutStatus()");
  }

  @Test
  void inItsOwnJvmTheProjectSeesThePodsVariablesAndNotTheBuilds() throws Exception {
    Path classes = Files.createDirectories(folder.resolve("dev/lull/maven"));
    for (String name : List.of("Queue.class", "GeneratorTest$FromVariables.class")) {
      Files.copy(Path.of(getClass().getResource(name).toURI()), classes.resolve(name));
    }
    Project project = new Project(folder).with("{watchNamespaces: [a, b], env: {LEASES: locks}}");

    Generator.Result result =
        GeneratorProcess.run(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)),
            project.settings(),
            folder.resolve("with a space"));

    assertThat(result.failure()).isEmpty();
    assertThat(Crds.nameOf(project.object(Crds.KIND))).isEqualTo("queues.example.com");
    assertThat(project.rights())
        .contains("a/queues", "b/queues", "locks/leases")
        .noneMatch(right -> right.startsWith("*"));
  }
}
