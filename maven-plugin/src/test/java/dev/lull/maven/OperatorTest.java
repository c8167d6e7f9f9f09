package dev.lull.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.maven.CrdsTest.Note;
import dev.lull.maven.CrdsTest.RenamedNote;
import dev.lull.model.Timing;
import dev.lull.server.Operator;
import dev.lull.server.Webhook;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class OperatorTest {
  @TempDir Path folder;

  interface WithWebhooks {
    static Operator operator() {
      return Operator.named("notes")
          .add(new Queues("Running"))
          .add(Webhook.mutating(Note.class, note -> note))
          .add(
              Webhook.converting(
                  RenamedNote.class,
                  Note.class,
                  old -> new Note(old.metadata(), old.body()),
                  note -> new RenamedNote(note.metadata(), note.text())));
    }
  }

  interface Tuned {
    static Operator operator() {
      return Operator.named("queues")
          .namespace("brokers")
          .add(new Queues("Running"))
          .httpAddress(new InetSocketAddress(8181))
          .manager(builder -> builder.namespaces(List.of("a")))
          .manager(builder -> builder.timing(Timing.SHUTDOWN_GRACE, Duration.ofMinutes(1)));
    }
  }

  interface Local {
    static Operator operator() {
      return WithWebhooks.operator().local();
    }
  }

  @Test
  void anOperatorIsPreferredToABuilderAndItsWebhooksComeLast() throws IOException {
    Project project =
        new Project(
            folder, Note.class, RenamedNote.class, GeneratorTest.Plain.class, WithWebhooks.class);

    assertThat(project.generate()).isEmpty();
    assertThat(project.objects())
        .map(it -> it.get("kind").asString())
        .startsWith("Namespace", Crds.KIND, "ServiceAccount")
        .endsWith("Deployment", "Service", "MutatingWebhookConfiguration");
    assertThat(Files.readString(folder.resolve("crds.yaml"))).contains("strategy: Webhook");
    JsonNode template = project.object("Deployment").at("/spec/template");
    assertThat(template.at("/metadata/labels"))
        .isEqualTo(project.object("Service").at("/spec/selector"));
    assertThat(template.findValuesAsString("containerPort")).containsExactly("8080", "9443");
    assertThat(template.findValue("readinessProbe").at("/httpGet/path").asString())
        .isEqualTo("/readyz");
    assertThat(project.rights()).contains("notes/leases", "notes/secrets");
  }

  @Test
  void theDeploymentFollowsTheOperatorsSettings() throws IOException {
    Project project = new Project(folder, Tuned.class);
    project.generate();

    JsonNode deployment = project.object("Deployment");
    assertThat(deployment.at("/metadata/namespace").asString()).isEqualTo("brokers");
    assertThat(deployment.findValuesAsString("containerPort")).containsExactly("8181");
    assertThat(deployment.findValue("terminationGracePeriodSeconds").asInt()).isEqualTo(100);
    assertThat(project.rights()).contains("a/queues").doesNotContain("*/queues");
  }

  @Test
  void whatTheCodeContradictsIsRefused() {
    assertThatThrownBy(new Project(folder, Tuned.class).with("{namespace: other}")::generate)
        .hasMessageContaining("the Operator sets brokers");
    assertThatThrownBy(new Project(folder, Tuned.class).with("{watchNamespaces: [b]}")::generate)
        .hasMessageContaining("the Operator sets other namespaces");
    assertThatThrownBy(new Project(folder, Local.class)::generate).hasMessageContaining("local()");
  }
}
