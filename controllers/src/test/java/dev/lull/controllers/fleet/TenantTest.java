package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.testkit.AuditLog;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** ResourcePlacements and ResourceOverrides stay inside their namespace. */
class TenantTest extends FleetScenario {
  @Test
  void aResourcePlacementTouchesAMemberOnlyOnceItsNamespaceHasBeenPlacedThere() {
    east.createNamespace();
    hub.putConfig("config", "1");
    awaitRest();
    AuditLog log = east.mark();

    Placed tenant = placement("ResourcePlacement", "tenant", selector("ConfigMap", ""), ON_EAST);
    tenant.awaitMember(east, "NamespaceNotPlaced", namespace);
    assertThat(log.requests()).isEmpty();

    Placed base = placeNamespace(ON_EAST);
    tenant.awaitReady();
    assertThat(east.config("config")).isEqualTo("1");

    base.deleteAndWait();
    tenant.awaitMember(east, "NamespaceNotPlaced", namespace);
    AuditLog afterwards = east.mark();
    hub.putConfig("config", "2");
    tenant.await(status -> assertThat(status.revision()).isEqualTo(2));
    awaitRest();
    assertThat(afterwards.requests()).isEmpty();
  }

  @Test
  void aTenantCausesNoReadOrWriteOutsideItsNamespace() {
    hub.putConfig("config", "1");
    hub.apply("Deployment", "web", workload("web:1", 1));

    placeNamespace("").awaitReady();
    awaitRest();
    List<AuditLog> logs = markAll();

    hub.apply(
        "ResourceOverride",
        "override",
        "spec: {resourceSelectors: [%s], policy: {overrideRules: [%s]}}"
            .formatted(
                selector("ConfigMap", "name: config"),
                OverridingTest.rule("", OverridingTest.set("/metadata/labels/by", "tenant"))));
    Placed tenant =
        placement(
            "ResourcePlacement",
            "tenant",
            Stream.of("ConfigMap", "Secret", "Deployment", "PersistentVolume")
                .map(kind -> selector(kind, ""))
                .collect(Collectors.joining(", ")),
            applying("whenToTakeOver: Always"));

    tenant.awaitCondition("Ready", "WrongScope", "PersistentVolume");
    members.forEach(
        member -> member.awaitText("ConfigMap", "config", "/metadata/labels/by", "tenant"));
    tenant.deleteAndWait();
    awaitRest();

    assertThat(east.list("ConfigMap")).isEmpty();
    String state = StateSecrets.placementId(tenant.key());
    for (AuditLog log : logs) {
      assertThat(log.requests())
          .isNotEmpty()
          .filteredOn(request -> !request.namespace().equals(namespace))
          .as("beside the placement's stored state, and whether its own CRD is being deleted")
          .filteredOn(request -> !request.name().equals("resourceplacements.fleet.lull.dev"))
          .allMatch(
              request ->
                  request.namespace().equals(Agent.NAMESPACE) && request.name().contains(state));
    }
  }
}
