package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Cluster;
import dev.lull.Controller;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Status writes. */
abstract class StatusContract extends Scenario {
  @Test
  void aConditionKeepsItsTimeUntilItsStatusChanges() throws Exception {
    ObjectNode widget = putWidget("a");
    String longAgo = "2020-01-01T00:00:00Z";
    admin.patchStatus(
        widgetPath("a"),
        "{conditions: [{type: Ready, status: 'True', reason: Fine, message: ok, lastTransitionTime: '%s'}]}"
            .formatted(longAgo));
    Cluster cluster = ready(builder()).cluster();

    assertThat(
            cluster.status(widget, Widget.Status.with(Condition.of("Ready", true, "Fine", "ok"))))
        .isFalse();
    audit.assertNoWrites();
    cluster.status(widget, Widget.Status.with(Condition.of("Ready", true, "Better", "ok")));
    assertThat(statusOf("a").at("/conditions/0/reason").asString()).isEqualTo("Better");
    assertThat(statusOf("a").at("/conditions/0/lastTransitionTime").asString()).isEqualTo(longAgo);
    cluster.status(widget, Widget.Status.with(Condition.of("Ready", false, "Broken", "")));
    assertThat(statusOf("a").at("/conditions/0/lastTransitionTime").asString())
        .isGreaterThan(longAgo);
  }

  @Test
  void absentNullAndZeroAreToldApart() throws Exception {
    ObjectNode widget = putWidget("a");
    admin.patchStatus(widgetPath("a"), "{note: old, foreign: kept, parts: {old: x}}");
    Cluster cluster = ready(builder()).cluster();

    cluster.status(widget, new Widget.Status(null, 0, false, Map.of("new", "y"), null));
    assertThat(statusOf("a"))
        .isEqualTo(
            Json.object(
                "{\"foreign\":\"kept\",\"count\":0,\"done\":false,\"parts\":{\"new\":\"y\"}}"));
    cluster.status(widget, Json.object("{\"done\":null}"));
    assertThat(statusOf("a").propertyNames()).containsOnly("foreign", "count", "parts");
  }

  @Test
  void aValueThatTheServerPrunesCostsOneWrite() throws Exception {
    ObjectNode widget = putWidget("a");
    Manager manager = ready(builder());
    synced(manager, widgets, Listener.NONE);
    ObjectNode status = Json.object("{\"note\":\"kept\",\"unknown\":\"pruned\"}");
    IntStream.range(0, 3).forEach(i -> manager.cluster().status(widget, status));
    assertThat(audit.writes()).hasSize(1);
  }

  @Test
  void twoWritersOfConditionsLoseNothing() throws Exception {
    ObjectNode widget = putWidget("a");
    Relay relay = httpRelay();
    Manager mine = ready(builder(relay.kubeconfig()));
    Manager theirs = ready(builder(relay.kubeconfig()).fieldManager("theirs"));
    synced(mine, widgets, Listener.NONE);
    synced(theirs, widgets, Listener.NONE);
    // Neither cache ever shows the other's write, so each write starts from an outdated status.
    relay.on(Match.watch("widgets")).inject(Fault.holdEvents());
    for (int i = 0; i < 3; i++) {
      mine.cluster().status(widget, Widget.Status.with(Condition.of("Mine" + i, true, "Set", "")));
      theirs
          .cluster()
          .status(widget, Widget.Status.with(Condition.of("Theirs" + i, true, "Set", "")));
    }
    assertThat(statusOf("a").path("conditions")).hasSize(6);
    assertThat(audit.writes()).anyMatch(write -> write.code() == 409);
  }

  @Test
  void aConditionIsRemovedOnlyByName() throws Exception {
    ObjectNode widget = putWidget("a");
    admin.patchStatus(
        widgetPath("a"), "{conditions: [{type: A, status: 'True'}, {type: B, status: 'True'}]}");
    Cluster cluster = ready(builder()).cluster();
    cluster.status(widget, Widget.Status.with(Condition.removed("A")));
    assertThat(statusOf("a").findValuesAsString("type")).containsExactly("B");
    cluster.status(widget, Widget.Status.with(Condition.removed("B")));
    assertThat(cluster.status(widget, Widget.Status.with(Condition.removed("B")))).isFalse();
    assertThat(statusOf("a").path("conditions")).isEmpty();
    assertThat(audit.writes()).hasSize(2);
  }

  @Test
  void aProjectionThatKeepsStatusSparesALiveRead() throws Exception {
    ObjectNode widget = putWidget("a");
    Manager manager = ready(builder());
    synced(manager, widgets.keeping("/status"), Listener.NONE);
    IntStream.range(0, 3).forEach(i -> manager.cluster().status(widget, Widget.Status.noting("x")));
    assertThat(audit.where(request -> request.name().equals("a")).requests())
        .extracting(Request::verb)
        .containsExactly("patch");
  }

  @Test
  void aReconcileDoesNotConflictWithItsOwnStatus() throws Exception {
    putWidget("a");
    Controller<Widget> controller =
        controller(
            declaration -> declaration.needs(RbacRule.of("contract.lull.dev", "widgets", "patch")),
            (widget, context) -> {
              context.status(Widget.Status.noting("seen"));
              context.patch(widget, Json.object("{\"metadata\":{\"labels\":{\"seen\":\"yes\"}}}"));
            });
    ready(builder().add(controller)).awaitIdle(PATIENCE);
    assertThat(audit.writes()).extracting(Request::code).containsExactly(200, 200);
  }

  @Test
  void aWholeObjectIsNotTakenForItsStatus() throws Exception {
    ObjectNode widget = putWidget("a");
    Cluster cluster = ready(builder()).cluster();
    assertThatThrownBy(() -> cluster.status(widget, widget)).hasMessageContaining("status alone");
  }

  @Test
  void aKindWithoutStatusIsNamed() throws Exception {
    Cluster cluster = ready(builder()).cluster();
    ConfigMap map = cluster.apply(ConfigMap.of(namespace, "m", "x"));
    assertThatThrownBy(() -> cluster.status(map, Widget.Status.noting("x")))
        .hasMessageContaining("no status subresource");
  }
}
