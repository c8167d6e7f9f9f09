package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What a member holds means what the hub's objects mean, through every change. */
class ExactCopiesTest extends FleetScenario {
  private static final String UID = "/metadata/uid";
  private static final String BINDING =
      "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}";

  private void putHook(String name, String events) {
    hub.apply(
        "apiVersion: batch/v1\nkind: Job\nmetadata: {name: %s, annotations: {helm.sh/hook: '%s'}}\n%s"
            .formatted(name, events, job("")));
  }

  /** Deletes and creates an object while the agent is down, so that it sees one change. */
  private void recreate(String kind, String name, String fields) {
    hub.admin().delete(hub.path(kind, name) + "?propagationPolicy=Background");
    hub.apply(kind, name, fields);
  }

  @Test
  void objectsWhoseImmutableFieldsChangeAreReplacedAndAStatefulSetKeepsItsPodsAndItsScale() {
    hub.apply("RoleBinding", "staff", BINDING.formatted("edit"));
    hub.apply("Job", "migrate", job(""));
    hub.apply("Service", "db", "spec: {clusterIP: None, ports: [{port: 1}]}");
    hub.apply("StatefulSet", "db", workload("db:1", 1));
    String spec =
        applying("ignoreFields: [{group: apps, kind: StatefulSet, paths: [/spec/replicas]}]");
    Placed placed = place(ON_EAST + ", " + spec, "RoleBinding", "Job", "Service", "StatefulSet");
    placed.awaitCondition("Applied", "Applied", "");
    stop();
    east.patch("StatefulSet", "db", "spec: {replicas: 3}");
    recreate("RoleBinding", "staff", BINDING.formatted("view"));
    recreate("Job", "migrate", job("").replace("image: a", "image: b"));
    recreate("Service", "db", "spec: {ports: [{port: 1}]}");
    recreate("StatefulSet", "db", workload("db:1", 1) + "  serviceName: db");

    restart();

    east.awaitText("RoleBinding", "staff", "/roleRef/name", "view");
    east.awaitText("Job", "migrate", Side.IMAGE, "b");
    east.awaitText("StatefulSet", "db", "/metadata/finalizers/0", "orphan");
    // As the garbage collector does, once it has set the Pods free.
    east.patch("StatefulSet", "db", "metadata: {finalizers: null}");
    east.awaitText("StatefulSet", "db", "/spec/serviceName", "db");
    placed.awaitCondition("Applied", "Applied", "");
    assertThat(east.text("StatefulSet", "db", "/spec/replicas")).isEqualTo("3");
    assertThat(east.text("Service", "db", "/spec/clusterIP")).isNotEqualTo("None");
    assertQuiet();
  }

  @Test
  void hooksRunAroundAnInstallAndAgainAroundEachUpgrade() {
    putHook("before", "pre-install,pre-upgrade");
    putHook("after", "post-install");
    putHook("farewell", "pre-delete");
    hub.apply("Secret", "secret", "stringData: {value: one}");
    Placed placed = place(ON_EAST + ", " + applying(""), "Job", "Secret");

    placed.awaitMember(
        east, "NotAvailableYet", "It waits for the hook Job " + namespace + "/before");
    assertThat(east.has("Secret", "secret") || east.has("Job", "after")).isFalse();
    east.completeJob("before");
    east.completeJob("after");
    placed.awaitReady();
    assertThat(east.has("Job", "farewell")).isFalse();
    assertThat(placed.status().placementStatuses().get(0).skippedPlacements())
        .extracting(skipped -> skipped.object().name() + " " + skipped.reason())
        .containsExactly("farewell HookNotDue");
    String before = east.text("Job", "before", UID);
    String after = east.text("Job", "after", UID);
    String value = east.text("Secret", "secret", Side.VALUE);

    hub.apply("Secret", "secret", "stringData: {value: two}");

    eventually(() -> assertThat(east.text("Job", "before", UID)).isNotIn("", before));
    awaitRest();
    assertThat(east.text("Secret", "secret", Side.VALUE)).isEqualTo(value);
    east.completeJob("before");
    east.awaitText("Secret", "secret", Side.VALUE, hub.text("Secret", "secret", Side.VALUE));
    placed.awaitReady();
    assertThat(east.text("Job", "after", UID)).isEqualTo(after);
    assertRestartWritesNothing();
  }
}
