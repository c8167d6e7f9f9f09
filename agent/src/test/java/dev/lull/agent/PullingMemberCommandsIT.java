package dev.lull.agent;

import static dev.lull.agent.Scene.FLEET;
import static dev.lull.agent.Scene.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.catalog.ReportedApis;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.testkit.contract.SharedOutBackends;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;

/** What {@code apis} and {@code plan} tell of a member that the hub cannot reach. */
@ParameterizedClass
@ArgumentsSource(SharedOutBackends.class)
@Tag("long")
class PullingMemberCommandsIT {
  private final Scene scene;

  PullingMemberCommandsIT(String backend) {
    scene = new Scene(backend);
    HUB.admin()
        .apply(
            "{apiVersion: fleet.lull.dev/v1, kind: MemberCluster, metadata: {name: edge}, spec: {mode: Pull}}");
  }

  @AfterEach
  void clear() {
    scene.close();
  }

  @Test
  void itsApisAreKnownOnlyWhileItIsReadyAndHasReported() {
    assertThat(apis()).contains("No difference is known", "has not reported");

    ApiCatalog bare = ApiCatalog.of(List.of(ApiGroupVersion.current("", "v1", List.of())));
    HUB.admin()
        .apply(
            scene.namespace,
            "{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: {apis: '%s'}}"
                .formatted(PullNames.report("edge"), ReportedApis.encode(bare)));
    assertThat(apis()).contains("No difference is known", "not Ready");

    becomeReady();
    assertThat(apis()).containsPattern("v1 +ConfigMap +\\(hub\\) +edge").doesNotContain("STALE");
  }

  @Test
  void itsPlanSaysThatItWasNotRead() {
    becomeReady();
    String app = Scene.application();

    assertThat(scene.lull.reading(Scene.placement(app)).run("plan", "-f", "-").output())
        .contains("On edge:", "its live objects were not read")
        .containsPattern("create +ConfigMap " + app + "/page")
        .doesNotContain("Problem");
  }

  private String apis() {
    return scene.lull.run("apis").output();
  }

  private static void becomeReady() {
    HUB.admin()
        .patchStatus(
            FLEET + "memberclusters/edge",
            """
            conditions:
            - {type: Ready, status: "True", reason: Ready, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
            """);
  }
}
