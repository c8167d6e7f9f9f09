package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** A placement on the hub. Its waits hold out for a status of its current generation. */
record Placed(Side hub, String kind, String name) {
  static Condition condition(List<Condition> conditions, String type) {
    return conditions.stream()
        .filter(each -> each.type().equals(type))
        .findAny()
        .orElseThrow(() -> new AssertionError("No condition " + type + " in " + conditions));
  }

  Key key() {
    return Key.of(kind.startsWith("Cluster") ? "" : hub.namespace(), name);
  }

  PlacementStatus status() {
    return statusOf(hub.get(kind, name));
  }

  private static PlacementStatus statusOf(ObjectNode placement) {
    return Json.MAPPER.treeToValue(placement.withObjectProperty("status"), PlacementStatus.class);
  }

  void await(Consumer<PlacementStatus> assertion) {
    eventually(
        () -> {
          ObjectNode placement = hub.get(kind, name);
          PlacementStatus status = statusOf(placement);
          try {
            assertThat(status.observedGeneration())
                .isEqualTo(placement.at("/metadata/generation").asLong());
            assertion.accept(status);
          } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "\nin " + placement.path("status"), e);
          }
        });
  }

  @CanIgnoreReturnValue
  Placed awaitReady() {
    awaitCondition("Ready", "Ready", "");
    return this;
  }

  void awaitCondition(String type, String reason, String inMessage) {
    await(
        status -> {
          Condition condition = condition(status.conditions(), type);
          assertThat(condition.reason()).isEqualTo(reason);
          assertThat(condition.message()).contains(inMessage);
        });
  }

  void awaitMember(Side member, Consumer<MemberPlacementStatus> assertion) {
    await(
        status ->
            assertThat(status.placementStatuses())
                .filteredOn(entry -> entry.clusterName().equals(member.name()))
                .singleElement()
                .satisfies(assertion));
  }

  /** Waits until the member's condition Applied has this reason. */
  void awaitMember(Side member, String reason, String inMessage) {
    awaitMember(
        member,
        entry -> {
          Condition applied = condition(entry.conditions(), "Applied");
          assertThat(applied.reason()).isEqualTo(reason);
          assertThat(applied.message()).contains(inMessage);
        });
  }

  void awaitPicks(String... members) {
    await(
        status ->
            assertThat(status.decisions())
                .filteredOn(Decision::picked)
                .extracting(Decision::clusterName)
                .containsExactlyInAnyOrder(members));
  }

  /** Does what the command at the end of this condition's message would. */
  void confirm(String type) {
    String message = condition(status().conditions(), type).message();
    String token = message.substring(message.lastIndexOf('=') + 1);
    assertThat(message).endsWith("crp %s fleet.lull.dev/confirm=%s".formatted(name, token));
    hub.patch(
        kind, name, "metadata: {annotations: {fleet.lull.dev/confirm: '%s'}}".formatted(token));
  }

  /** Merges fields into its spec. */
  void edit(String spec) {
    hub.patch(kind, name, "spec: {" + spec + "}");
  }

  void delete() {
    hub.delete(kind, name);
  }

  void deleteAndWait() {
    delete();
    hub.awaitAbsent(kind, name);
  }

  /** The names of the Secrets that hold its record and revisions. */
  List<String> storedSecrets() {
    return hub.in(Agent.NAMESPACE).list("Secret").stream()
        .map(secret -> secret.at("/metadata/name").asString())
        .filter(secret -> secret.contains(StateSecrets.placementId(key())))
        .toList();
  }

  String recordSecret() {
    return "lull-" + StateSecrets.placementId(key()) + "-record";
  }

  List<String> eventReasons() {
    return hub.in(key().namespace().isEmpty() ? "default" : hub.namespace()).list("Event").stream()
        .filter(event -> event.at("/involvedObject/name").asString("").equals(name))
        .map(event -> event.path("reason").asString())
        .toList();
  }
}
