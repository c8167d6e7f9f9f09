package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Ready is true only of what the hub holds now, and status says what else there is to know. */
class ReadinessTest extends FleetScenario {
  @Test
  void readyTurnsFalseBeforeAnyWaitingForMoreEditsOrForTheNextStatusWrite() {
    restart(
        settings -> {
          settings.settle = Duration.ofHours(1);
          settings.status = Duration.ofHours(1);
        });
    hub.putConfig("config", "1");
    Placed placed = place("", "ConfigMap").awaitReady();

    hub.putConfig("config", "2");

    placed.awaitCondition("Ready", "EditPending", "");
    assertThat(members).allMatch(member -> member.config("config").equals("1"));
  }

  @Test
  void anEmptySelectionIsNotReadyAndASkippedObjectIsNamed() {

    Placed placed = place(ON_EAST, "ConfigMap");
    placed.awaitCondition("Ready", "NoMatch", "ConfigMap");

    hub.putConfig("config", "1");
    placed.edit(
        "resourceSelectors: [%s, %s]"
            .formatted(
                selectors(),
                selector(
                    "Namespace",
                    "selectionScope: NamespaceOnly, labelSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [kube-system, %s]}]}"
                        .formatted(namespace))));

    placed.awaitCondition("Applied", "Applied", "Namespace kube-system is not placed");
    assertThat(placed.status().skippedResources())
        .extracting(skipped -> skipped.object().name() + ": " + skipped.message())
        .containsExactly("kube-system: the namespace kube-system is reserved");
  }

  @Test
  void eachMemberIsNamedWithItsOwnCause() {
    hub.putConfig("a", "hub");
    hub.putConfig("b", "hub");
    east.createNamespace();
    east.putConfig("a", "member");
    west.createNamespace();
    west.putConfig("b", "member");

    Placed placed = place("", "ConfigMap");

    placed.awaitCondition(
        "Ready", "NotTakenOver", "member east: ConfigMap %s/a".formatted(namespace));
    placed.awaitCondition(
        "Ready", "NotTakenOver", "member west: ConfigMap %s/b".formatted(namespace));
    assertThat(Placed.condition(placed.status().conditions(), "Ready").message())
        .doesNotContain("north");
  }
}
