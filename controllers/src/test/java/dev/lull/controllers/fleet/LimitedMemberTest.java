package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Request;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A member on which Lull has rights in some namespaces alone, under the server's own RBAC. */
class LimitedMemberTest extends JoinedScenario {
  private static final String RBAC = "rbac.authorization.k8s.io";

  private Credential grantIn(String... namespaces) {
    List.of(namespaces).forEach(name -> east.in(name).createNamespace());
    return grant(east.cluster().kubeconfig(), namespaces);
  }

  private static void assertNothingForbidden(AuditLog log) {
    assertThat(log.requests()).isNotEmpty().extracting(Request::code).doesNotContain(401, 403);
  }

  @Test
  void whatFitsIsAppliedRepairedAndPrunedAndWhatDoesNotIsNamed() {
    Credential credential = grantIn(namespace);
    AuditLog log = join(credential);
    testbed.awaitMember("east", "Connected", "only inside the namespaces " + namespace);
    hub.putConfig("config", "1");
    hub.apply("Deployment", "web", workload("web:1", 1));
    Placed placed = place(ON_EAST + ", strategy: {" + UNPACED + "}");
    east.makeAvailable("Deployment", "web");
    placed.awaitReady();

    east.patch("ConfigMap", "config", "data: {value: drifted}");
    east.awaitConfig("config", "1");
    hub.delete("Deployment", "web");
    east.awaitAbsent("Deployment", "web");
    makeDue();
    eventually(() -> assertThat(stored().token()).isNotEqualTo(credential.token()));

    hub.apply("ResourceQuota", "quota", "spec: {hard: {pods: '1'}}");
    placed.awaitMember(east, "OutOfScope", "takes no ResourceQuota");
    placed.deleteAndWait();
    assertThat(east.has("ConfigMap", "config")).isFalse();
    assertNothingForbidden(log);
  }

  @Test
  void theAccountHasNoRightThatLeadsBeyondItsNamespaces() {
    Credential credential = grantIn(namespace);
    String own = credential.account().name();
    eventually(() -> assertThat(may(own, "create", "", "secrets", namespace, "")).isTrue());
    assertThat(may(own, "create", "", "serviceaccounts/token", "kube-system", own)).isTrue();

    assertThat(
            List.of(
                List.of("list", "", "secrets", "", ""),
                List.of("get", "", "secrets", "kube-system", own),
                List.of("create", "apps", "deployments", "default", ""),
                List.of("list", "", "namespaces", "", ""),
                List.of("patch", "", "namespaces", namespace, namespace),
                List.of("patch", "", "namespaces", "kube-system", "kube-system"),
                List.of("patch", "", "nodes", "", ""),
                List.of("get", "", "nodes/proxy", "", ""),
                List.of("create", "", "pods/exec", namespace, ""),
                List.of("delete", "", "resourcequotas", namespace, ""),
                List.of("create", "discovery.k8s.io", "endpointslices", namespace, ""),
                List.of("create", "", "serviceaccounts/token", namespace, "default"),
                List.of("create", "", "serviceaccounts/token", "kube-system", "default"),
                List.of("impersonate", "", "serviceaccounts", namespace, "default"),
                List.of("escalate", RBAC, "roles", namespace, own),
                List.of("bind", RBAC, "clusterroles", namespace, "cluster-admin"),
                List.of("patch", RBAC, "clusterroles", "", own),
                List.of("patch", RBAC, "clusterrolebindings", "", own),
                List.of("create", RBAC, "clusterrolebindings", "", "")))
        .noneMatch(it -> may(own, it.get(0), it.get(1), it.get(2), it.get(3), it.get(4)));
    String binding =
        """
        {"metadata": {"name": "more"}, "roleRef": {"kind": "ClusterRole", "name": "cluster-admin"}}
        """;
    Map<String, String> asAccount = Map.of("Authorization", "Bearer " + credential.token());
    assertThat(
            east.admin().request("POST", east.path("RoleBinding", ""), asAccount, binding).body())
        .contains("not currently held");
  }

  @Test
  @Tag("long")
  void anotherListNarrowsOrWidensTheRightsAndDeletesNothing() {
    // More than would otherwise share one watch of the whole cluster.
    String[] all = IntStream.range(0, 6).mapToObj(i -> namespace + "-" + i).toArray(String[]::new);
    for (String name : all) {
      hub.in(name).createNamespace();
      hub.in(name).putConfig("config", "1");
    }
    AuditLog log = east.mark();
    join(grantIn(all));
    Placed placed =
        placement(
                "ClusterResourcePlacement",
                namespace,
                String.join(
                    ", ",
                    List.of(all).stream()
                        .map(name -> selector("Namespace", "name: " + name))
                        .toList()),
                ON_EAST + ", strategy: {" + UNPACED + "}")
            .awaitReady();
    AuditLog writes = east.mark().where(request -> request.resource().equals("configmaps"));

    join(grantIn(all[0]));
    placed.awaitMember(
        east,
        entry ->
            assertThat(entry.failedPlacements())
                .hasSize(10)
                .extracting(Failed::reason)
                .containsOnly("OutOfScope"));
    join(grantIn(all));
    placed.awaitReady();
    assertRestartWritesNothing();
    join(grantIn());
    placed.awaitReady();

    writes.assertNoWrites();
    assertThat(all).allMatch(name -> east.in(name).config("config").equals("1"));
    assertNothingForbidden(log);
    placed.deleteAndWait();
  }

  @Test
  @Tag("long")
  void aResourcePlacementWorksInAListedNamespaceAndIsToldOfAnyOther() {
    hub.putConfig("config", "1");
    AuditLog log = east.mark();
    join(grantIn(namespace + "-other"));
    Placed placed = placement("ResourcePlacement", "tenant", selector("ConfigMap", ""), ON_EAST);
    placed.awaitMember(east, "NamespaceNotPlaced", "only inside the namespaces");

    join(grantIn(namespace));
    placed.awaitReady();
    east.awaitConfig("config", "1");
    placed.deleteAndWait();

    assertThat(east.has("ConfigMap", "config")).isFalse();
    assertNothingForbidden(log);
  }

  private boolean may(
      String account, String verb, String group, String resource, String in, String name) {
    return east.admin()
        .create(
            "/apis/authorization.k8s.io/v1/subjectaccessreviews",
            """
            spec:
              user: "system:serviceaccount:kube-system:%s"
              groups: ["system:authenticated", "system:serviceaccounts"]
              resourceAttributes:
                {verb: %s, group: '%s', resource: '%s', subresource: '%s', namespace: '%s', name: '%s'}
            """
                .formatted(
                    account,
                    verb,
                    group,
                    resource.replaceFirst("/.*", ""),
                    resource.replaceFirst("[^/]*/?", ""),
                    in,
                    name))
        .at("/status/allowed")
        .asBoolean();
  }
}
