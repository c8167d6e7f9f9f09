package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.lull.controllers.fleet.api.Manifests;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.testkit.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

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

  /** Waits until the member refuses to create an object, in these words. */
  private void awaitRefusal(String kind, String fields, String words) {
    String body =
        Manifests.tree(
                "{apiVersion: v1, kind: %s, metadata: {name: probe}, %s}".formatted(kind, fields))
            .toString();
    eventually(
        () ->
            assertThatThrownBy(() -> east.admin().create(east.path(kind, "") + "?dryRun=All", body))
                .hasMessageContaining(words));
  }

  @Test
  @Tag("long")
  void anObjectStaysIfAdmissionWouldRefuseItsReplacement() {
    hub.apply("ConfigMap", "fixed", "immutable: true\ndata: {value: '1'}");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    east.apply(
        """
        {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $NS}, spec: {
          matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]},
          validations: [{expression: "request.namespace != '$NS' || object.data.value != '2'", message: not two}]}}
        """);
    east.apply(
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny]}}");
    awaitRefusal("ConfigMap", "data: {value: '2'}", "not two");
    stop();
    recreate("ConfigMap", "fixed", "immutable: true\ndata: {value: '2'}");

    restart();

    placed.awaitMember(east, "Invalid", "It stays, since a dry run");
    assertThat(east.config("fixed")).isEqualTo("1");
    recreate("ConfigMap", "fixed", "immutable: true\ndata: {value: '3'}");
    east.awaitConfig("fixed", "3");
  }

  @Test
  @Tag("long")
  void whatTheOldObjectHoldsDoesNotCountAgainstItsReplacement() {
    // Both backends' runs share the clusters, which give out the lowest ports only when asked.
    int port = backend.equals("official") ? 30018 : 30019;
    String service =
        "spec: {type: LoadBalancer, loadBalancerClass: example.com/%s, ports: [{port: 1, nodePort: "
            + port
            + "}]}";
    hub.apply("Service", "web", service.formatted("a"));
    hub.apply("Secret", "fixed", "type: example.com/a");
    place(ON_EAST + ", " + applying(""), "Secret", "Service")
        .awaitCondition("Applied", "Applied", "");
    east.apply("ResourceQuota", "full", "spec: {hard: {secrets: '1'}}");
    String quota = east.path("ResourceQuota", "full");
    east.admin().patchStatus(quota, "{hard: {secrets: '1'}, used: {secrets: '1'}}");
    awaitRefusal("Secret", "type: Opaque", "exceeded quota");
    stop();
    recreate("Service", "web", service.formatted("b"));
    recreate("Secret", "fixed", "type: example.com/b");

    restart();

    east.awaitText("Service", "web", "/spec/loadBalancerClass", "example.com/b");
    east.awaitAbsent("Secret", "fixed");
    // As the quota controller does.
    east.admin().patchStatus(quota, "{used: {secrets: '0'}}");
    east.awaitText("Secret", "fixed", "/type", "example.com/b");
  }

  @Test
  @Tag("long")
  void adoptingAHelmReleaseRunsItsUpgradeHooksAndNotItsInstallHooks() {
    east.createNamespace();
    east.putConfig("config", "1");
    east.patch("ConfigMap", "config", "metadata: {annotations: {meta.helm.sh/release-name: shop}}");
    hub.putConfig("config", "1");
    putHook("seed", "pre-install");
    putHook("migrate", "pre-upgrade");

    Placed placed = place(ON_EAST, "ConfigMap", "Job");

    east.completeJob("migrate");
    placed.awaitReady();
    assertRestartWritesNothing();
    assertThat(east.has("Job", "seed")).isFalse();
  }

  @Test
  void anInvalidValueForAnImmutableFieldDeletesNothing() {
    hub.apply("Job", "migrate", job(""));
    Placed placed = place(ON_EAST + ", " + applying(""), "Job");
    placed.awaitCondition("Applied", "Applied", "");
    String uid = east.text("Job", "migrate", UID);

    hub.apply(
        "ResourceOverride",
        "broken",
        """
        spec:
          resourceSelectors: [{group: batch, version: v1, kind: Job, name: migrate}]
          policy:
            overrideRules:
            - clusterSelector: {clusterSelectorTerms: []}
              jsonPatchOverrides: [{op: replace, path: /spec/completions, value: -1}]
        """);

    placed.awaitMember(east, "Invalid", "spec.completions");
    assertThat(east.text("Job", "migrate", UID)).isEqualTo(uid);
  }

  @Test
  void repeatedKeysArriveAndAChangedPortOrOrderIsRepairedWhileTheMembersEntriesStay() {
    String container = "/spec/template/spec/containers/0";
    hub.admin()
        .create(
            hub.path("Deployment", ""),
            "metadata: {name: web}\n"
                + workload("web", 1)
                    .replace(
                        "resources:",
                        "env: [{name: A, value: old}, {name: B, value: $(A)}, {name: A, value: new}],"
                            + " ports: [{containerPort: 80, name: a}, {containerPort: 80, name: b}], resources:"));
    hub.apply("Service", "web", "spec: {ports: [{name: http, port: 80}]}");
    hub.apply("ServiceAccount", "web", "imagePullSecrets: [{name: first}]");
    Placed placed = place(ON_EAST + ", " + applying(""), "Deployment", "Service", "ServiceAccount");
    placed.awaitCondition("Applied", "Applied", "");
    JsonNode arrived = east.get("Deployment", "web").at(container);
    assertThat(arrived.path("env").findValuesAsString("value")).containsExactly("old", "new");
    assertThat(arrived.path("ports"))
        .isEqualTo(hub.get("Deployment", "web").at(container + "/ports"));

    editAsUser("Service", "{op: replace, path: /spec/ports/0/port, value: 81}");
    editAsUser("Deployment", "{op: move, from: %1$s/env/1, path: %1$s/env/0}".formatted(container));
    editAsUser("ServiceAccount", "{op: add, path: /imagePullSecrets/-, value: {name: own}}");
    east.awaitText("Service", "web", "/spec/ports/0/port", "80");
    east.awaitText("Deployment", "web", container + "/env/0/name", "B");
    hub.apply("ServiceAccount", "web", "imagePullSecrets: [{name: second}]");
    east.awaitText("ServiceAccount", "web", "/imagePullSecrets/0/name", "second");

    assertThat(east.get("Service", "web").at("/spec/ports")).hasSize(1);
    assertThat(east.get("Deployment", "web").at(container)).isEqualTo(arrived);
    assertThat(
            east.get("ServiceAccount", "web").path("imagePullSecrets").findValuesAsString("name"))
        .containsExactly("second", "own");
    assertRestartWritesNothing();
  }

  private void editAsUser(String kind, String operation) {
    Reply reply =
        east.admin()
            .request(
                "PATCH",
                east.path(kind, "web") + "?fieldManager=kubectl-edit",
                Map.of("Content-Type", "application/json-patch+json"),
                "[" + Manifests.tree(operation) + "]");
    assertThat(reply.code()).as(reply.body()).isEqualTo(200);
  }

  @Test
  @Tag("long")
  void anOperatorStaysUntilItsCustomResourcesAreFinalized() {
    defineWidgets(hub, "v1");
    defineWidgets(east, "v1");
    hub.apply("Widget", "a", "spec: {}");
    hub.apply("Deployment", "operator", workload("operator", 1));
    hub.apply("Secret", "login", "stringData: {value: one}");
    Placed placed = place(ON_EAST + ", " + applying(""), "Widget", "Deployment", "Secret");
    placed.awaitCondition("Applied", "Applied", "");
    List.of("Widget a", "Secret login")
        .forEach(object -> setFinalizers(object, "[example.com/operator]"));
    awaitRest();

    placed.delete();

    for (String object : List.of("Widget a", "Secret login")) {
      placed.awaitMember(east, "NotAvailableYet", object.replace(" ", " " + namespace + "/"));
      awaitRest();
      assertThat(east.has("Deployment", "operator")).isTrue();
      setFinalizers(object, "null");
    }
    hub.awaitAbsent(placed.kind(), placed.name());
    assertThat(east.has("Deployment", "operator")).isFalse();
  }

  private void setFinalizers(String object, String finalizers) {
    List<String> words = Splitter.on(' ').splitToList(object);
    east.patch(words.get(0), words.get(1), "metadata: {finalizers: " + finalizers + "}");
  }

  @Test
  void whatTheHubKeepsForItselfStaysThereAndNoDigestGivesASecretAway() {
    hub.apply("Secret", "pin", "stringData: {value: '1234'}");
    hub.apply("Secret", "release", "type: helm.sh/release.v1");
    hub.apply(
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: ci, annotations: {kubernetes.io/service-account.name: ci}}
        type: kubernetes.io/service-account-token
        stringData: {token: of-the-hub}
        """);
    String claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    hub.apply(
        "StatefulSet",
        "db",
        workload("db", 1)
            + "  volumeClaimTemplates: [{metadata: {name: data}, %s}]".formatted(claim));
    hub.apply("PersistentVolumeClaim", "data-db-0", claim);
    hub.apply("PersistentVolumeClaim", "shared", claim);
    Placed placed =
        place(ON_EAST + ", " + applying(""), "Secret", "StatefulSet", "PersistentVolumeClaim");

    placed.awaitCondition("Applied", "Applied", "Helm's record of a release");
    assertThat(east.has("Secret", "release") || east.has("PersistentVolumeClaim", "data-db-0"))
        .isFalse();
    assertThat(east.has("PersistentVolumeClaim", "shared")).isTrue();
    assertThat(east.get("Secret", "ci").has("data")).isFalse();

    // Each digest that a right guess of the value would give.
    List<Item> items = new ArrayList<>();
    for (ObjectId id : placed.status().selectedResources()) {
      items.add(Item.of(Cleaning.clean(hub.get(id.kind(), id.name()))));
    }
    String pin = Item.of(Cleaning.clean(hub.get("Secret", "pin"))).digest();
    String chunk = new Content(items).digest();
    ObjectNode record = system.get("Secret", placed.recordSecret());
    assertThat(gunzip(record.at("/data/gzip").asString())).contains(chunk);
    assertThat(
            List.of(
                    east.get("Secret", "pin").path("metadata"),
                    record.path("metadata"),
                    placed.storedSecrets(),
                    placed.status())
                .toString())
        .doesNotContain(pin.substring(0, 10), chunk.substring(0, 10));
  }

  private static String gunzip(String base64) {
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(base64)))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aPodThatAUserWroteIsNamedInStatus() {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST).awaitReady();
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {%s}, spec: {containers: [{name: a, image: a}]}}";

    hub.apply(
        pod.formatted(
            "name: web-1, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u, controller: true}]"));
    hub.apply(pod.formatted("name: debug"));

    placed.await(
        status ->
            assertThat(status.skippedResources())
                .extracting(it -> it.object().name())
                .containsExactly("debug"));
    assertThat(east.list("Pod")).isEmpty();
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
