package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.catalog.ReportedApis;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The hub cannot ask a pulling member what it serves, so the member says so by itself. */
@Tag("long")
class PulledBundleTest extends BundleScenario {
  @Test
  void aBundleLearnsTheScopeOfAKindThatOnlyAPullingMemberServes() throws InterruptedException {
    testbed.pull(east, hub.cluster().kubeconfig());
    eventually(() -> assertThat(reported()).isNotEmpty());
    awaitRest();

    defineWidgets(east, "v1");
    eventually(
        () ->
            assertThat(ReportedApis.decode(reported()).versions(east.widgetGroup(), "Widget"))
                .isNotEmpty());
    hub.apply(placed.kind(), namespace, "spec: {" + ON_EAST + "}");
    apply("{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: one}}");

    east.awaitPresent("Widget", "one");
  }

  private String reported() {
    return system.text("Secret", PullNames.report("east"), "/data/" + ReportedApis.KEY);
  }
}
