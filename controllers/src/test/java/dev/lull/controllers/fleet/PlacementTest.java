package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Request;
import org.junit.jupiter.api.Test;

/** Objects travel from the hub to the members, and then everything is quiet. */
class PlacementTest extends FleetScenario {
  @Test
  void createsEditsAndDeletesReachEveryMemberAndDeletingThePlacementCleansUp() {
    AuditLog hubLog = hub.mark();
    hub.putConfig("kept", "1");
    hub.putConfig("dropped", "1");
    Placed placed = place("").awaitReady();

    assertThat(placed.status().selectedResources())
        .extracting(ObjectId::name)
        .containsExactly(namespace, "dropped", "kept");
    assertThat(members).allMatch(member -> member.config("kept").equals("1"));

    hub.putConfig("kept", "2");
    hub.apply("Secret", "added", "stringData: {value: x}");
    hub.delete("ConfigMap", "dropped");
    for (Side member : members) {
      member.awaitConfig("kept", "2");
      member.awaitPresent("Secret", "added");
      member.awaitAbsent("ConfigMap", "dropped");
    }
    placed.awaitReady();
    assertQuiet();

    placed.deleteAndWait();
    for (Side member : members) {
      assertThat(member.list("ConfigMap")).isEmpty();
      assertThat(member.list("Secret")).isEmpty();
      member.awaitReleased("Namespace", namespace);
    }
    assertThat(placed.storedSecrets()).isEmpty();
    AuditLog inNamespace = hubLog.where(request -> request.namespace().equals(namespace));
    assertThat(inNamespace.requests()).anyMatch(Request::isWatch);
    eventually(() -> assertThat(inNamespace.openWatches()).isEmpty());
  }

  @Test
  void aChangeOrDeleteOnAMemberIsRepairedFromAWatch() {
    hub.putConfig("config", "hub");
    place(ON_EAST, "ConfigMap").awaitReady();
    awaitRest();
    AuditLog log = east.mark();

    east.patch("ConfigMap", "config", "data: {value: member, local: stays}");
    east.awaitConfig("config", "hub");
    assertThat(east.text("ConfigMap", "config", "/data/local")).isEqualTo("stays");
    east.delete("ConfigMap", "config");
    east.awaitConfig("config", "hub");

    log.assertNoLists();
    assertThat(log.writes()).hasSize(2);
  }

  @Test
  void whatChangedOnEitherSideWhileTheAgentWasDownIsPutRight() {
    for (String name : new String[] {"edited", "deleted", "drifted", "lost", "untouched"}) {
      hub.putConfig(name, "1");
    }
    place(ON_EAST, "ConfigMap").awaitReady();
    assertRestartWritesNothing();

    stop();
    hub.putConfig("edited", "2");
    hub.delete("ConfigMap", "deleted");
    east.patch("ConfigMap", "drifted", "data: {value: member}");
    east.delete("ConfigMap", "lost");
    AuditLog log = east.mark();
    restart();

    east.awaitConfig("edited", "2");
    east.awaitAbsent("ConfigMap", "deleted");
    east.awaitConfig("drifted", "1");
    east.awaitConfig("lost", "1");
    awaitRest();
    assertThat(log.writes())
        .extracting(Request::name)
        .containsExactlyInAnyOrder("edited", "deleted", "drifted", "lost");
  }
}
