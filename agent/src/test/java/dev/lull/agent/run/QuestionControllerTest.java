package dev.lull.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.testing.Settings;
import dev.lull.testkit.harness.Harness;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuestionControllerTest {
  private static final String QUESTION =
      """
      apiVersion: v1
      kind: Secret
      type: explain.lull.dev/question
      metadata:
        namespace: lull-system
        name: lull.explain-1
        labels: {explain.lull.dev/group: lull}
      """;

  private final ExplainExchange exchange =
      new ExplainExchange(
          Settings.of("--shard", "--kubeconfig=absent.yaml"),
          key -> List.of(),
          () -> new Replica("lull-0", 8080));

  @Test
  void aMembersReportThatBearsTheLabelIsNoQuestion() {
    String report = QUESTION.replace("explain.lull.dev/question", "fleet.lull.dev/state");
    try (Harness harness = Harness.of(new QuestionController(exchange))) {
      assertThat(harness.reconcile(report).outcome().delay()).isEmpty();
    }
  }

  @Test
  void aQuestionWhoseAskerHasCrashedIsDeletedAfterAMinute() {
    try (Harness harness = Harness.of(new QuestionController(exchange))) {
      assertThat(harness.reconcile(QUESTION).outcome().delay()).contains(Duration.ofMinutes(1));
      assertThat(harness.advance(Duration.ofSeconds(59)).reconcileAgain().written()).isEmpty();

      assertThat(harness.advance(Duration.ofSeconds(1)).reconcileAgain().written())
          .containsExactly("delete Secret lull-system/lull.explain-1");
    }
  }
}
