package dev.lull.controllers.fleet.source;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.api.Manifests.placement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class SelectionTest {
  private static final String SHOP =
      "{version: v1, kind: Namespace, name: shop, selectionScope: %s}";
  private static final String SECRETS = "{version: v1, kind: Secret}";

  private final List<ObjectNode> stored =
      new ArrayList<>(
          List.of(
              object("v1 Namespace shop", "metadata: {labels: {team: a}, uid: u}"),
              object("v1 Namespace blog"),
              object("v1 Namespace kube-system", "metadata: {labels: {team: a}}"),
              object("v1 Namespace default"),
              object("v1 Namespace lull-system"),
              object("apps/v1 Deployment shop/web"),
              object("v1 Secret shop/keys"),
              object("v1 Secret blog/keys"),
              object("v1 Secret kube-system/keys"),
              object("v1 Pod shop/debug"),
              object("v1 Binding shop/unwatchable"),
              object("v1 Node worker"),
              object("rbac.authorization.k8s.io/v1 ClusterRole reader"),
              object("rbac.authorization.k8s.io/v1beta1 ClusterRole reader")));
  private final List<String> reads = new ArrayList<>();
  private Exclusions exclusions = Exclusions.defaults("lull-system");

  private final Hub hub =
      new Hub() {
        @Override
        public Optional<Served> find(Kind kind) {
          return served().filter(each -> each.kind().equals(kind)).findFirst();
        }

        @Override
        public List<Served> namespacedKinds() {
          return served().filter(Served::namespaced).toList();
        }

        @Override
        public List<ObjectNode> objects(ResourceSelector selector, String namespace) {
          reads.add(namespace + "/" + selector.kind());
          return stored.stream()
              .filter(object -> ObjectId.of(object).type().equals(selector.type()))
              .filter(object -> ObjectId.of(object).namespace().equals(namespace))
              .filter(
                  object -> {
                    Metadata metadata =
                        Json.MAPPER.treeToValue(object.get("metadata"), Metadata.class);
                    return selector.matches(metadata.name(), metadata.labels());
                  })
              .toList();
        }

        private Stream<Served> served() {
          return stored.stream()
              .map(ObjectId::of)
              .map(
                  id ->
                      new Served(
                          id.type(), !id.namespace().isEmpty(), !id.kind().equals("Binding")))
              .distinct();
        }
      };

  private Selection select(String placement, String selectors) {
    return Selection.of(
        placement(placement, "resourceSelectors: [" + selectors + "]"), hub, exclusions);
  }

  private static List<String> names(Collection<ObjectId> ids) {
    return ids.stream().map(ObjectId::toString).toList();
  }

  @Test
  void aNamespaceBringsItsContentsCleanedAndInOrder() {
    Selection selection =
        select("p", "{version: v1, kind: Namespace, labelSelector: {matchLabels: {team: a}}}");

    assertThat(selection.objects().values())
        .containsExactly(
            object("v1 Namespace shop", "metadata: {labels: {team: a}}"),
            object("v1 Secret shop/keys"),
            object("apps/v1 Deployment shop/web"));
    assertThat(selection.problems()).isEmpty();
    assertThat(selection.skipped().keySet())
        .extracting(ObjectId::name)
        .containsExactlyInAnyOrder("kube-system", "debug");
    assertThat(reads).containsExactly("/Namespace", "shop/Deployment", "shop/Secret", "shop/Pod");
  }

  @Test
  void theOtherScopesBringLess() {
    assertThat(names(select("p", SHOP.formatted("NamespaceOnly")).objects().keySet()))
        .containsExactly("Namespace shop");
    String selectors =
        SECRETS
            + ", {group: rbac.authorization.k8s.io, version: v1, kind: ClusterRole}, "
            + SHOP.formatted("NamespaceWithResourceSelectors");
    assertThat(names(select("p", selectors).objects().keySet()))
        .containsExactly("Namespace shop", "Secret shop/keys", "ClusterRole reader");
  }

  @Test
  void anObjectSelectedAtTwoVersionsIsPlacedOnce() {
    String role = "{group: rbac.authorization.k8s.io, version: %s, kind: ClusterRole},";

    assertThat(select("p", role.formatted("v1") + role.formatted("v1beta1")).objects().keySet())
        .extracting(ObjectId::version)
        .containsExactly("v1");
  }

  @Test
  void aResourcePlacementReadsOnlyItsNamespace() {
    Selection selection =
        select("blog/p", SECRETS + ", " + SHOP.formatted("NamespaceWithResourceSelectors"));

    assertThat(names(selection.objects().keySet())).containsExactly("Secret blog/keys");
    assertThat(reads).containsExactly("blog/Secret");
    assertThat(selection.problems()).extracting(SelectorProblem::index).containsExactly(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          p             | kind: Namespace, name: gone        | NotFound    | not on the hub
          p             | kind: Widget                       | UnknownKind | does not serve
          p             | kind: Node                         | Skipped     | one cluster
          p             | kind: Namespace, name: default     | Skipped     | reserved
          p             | kind: Namespace, name: kube-system | Skipped     | reserved
          p             | kind: Namespace, name: lull-system | Skipped     | reserved
          p             | kind: Secret                       | WrongScope  | is namespaced
          shop/p        | kind: Namespace                    | WrongScope  | is cluster-scoped
          shop/p        | kind: Binding                      | Skipped     | listed and watched
          empty/p       | kind: Secret                       | NoMatch     | nothing on the hub
          kube-system/p | kind: Secret                       | Skipped     | reserved
          """)
  void selectingNothingIsNeverSilent(
      String placement, String selector, SelectorProblem.Reason reason, String cause) {
    Selection selection = select(placement, "{version: v1, " + selector + "}");

    assertThat(selection.objects()).isEmpty();
    assertThat(selection.problems()).extracting(SelectorProblem::reason).containsExactly(reason);
    assertThat(selection.problems().get(0).message()).contains(cause);
  }

  @Test
  void skipsWhatTheHubGeneratedAndTellsItFromWhatIsBeingDeleted() {
    String slice = "metadata: {labels: {endpointslice.kubernetes.io/managed-by: %s}}";
    List<ObjectNode> generated =
        List.of(
            object(
                "apps/v1 ReplicaSet blog/a", "metadata: {ownerReferences: [{controller: true}]}"),
            object("v1 ConfigMap blog/kube-root-ca.crt"),
            object("v1 ServiceAccount blog/default"),
            object("v1 Secret blog/a-token-x7k2p", "type: kubernetes.io/service-account-token"),
            object("v1 PersistentVolumeClaim blog/data-db-0"),
            object("v1 Endpoints blog/selecting"),
            object(
                "v1 Endpoints blog/orphan",
                "metadata: {labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}"),
            object(
                "discovery.k8s.io/v1 EndpointSlice blog/a",
                slice.formatted("endpointslice-controller.k8s.io")));
    List<ObjectNode> chosen =
        List.of(
            object("v1 ConfigMap blog/a", "metadata: {ownerReferences: [{name: b}]}"),
            object("v1 Service blog/selecting", "spec: {selector: {app: a}}"),
            object("v1 Secret blog/a-token-admin", "type: kubernetes.io/service-account-token"),
            object(
                "apps/v1 StatefulSet blog/db",
                "spec: {volumeClaimTemplates: [{metadata: {name: data}}]}"),
            object("v1 PersistentVolumeClaim blog/data-db-backup"),
            object("v1 Service blog/manual"),
            object("v1 Endpoints blog/manual"),
            object("discovery.k8s.io/v1 EndpointSlice blog/b", slice.formatted("staff")));
    stored.addAll(generated);
    stored.addAll(chosen);
    stored.add(
        object("v1 Secret blog/old", "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}"));

    Selection selection = select("p", "{version: v1, kind: Namespace, name: blog}");

    assertThat(selection.skipped()).containsOnlyKeys(generated.stream().map(ObjectId::of).toList());
    assertThat(names(selection.terminating())).containsExactly("Secret blog/old");
    assertThat(selection.objects().keySet())
        .containsAll(chosen.stream().map(ObjectId::of).toList())
        .hasSize(chosen.size() + 2);
  }

  @ParameterizedTest
  @CsvSource({
    "v1, Pod",
    "v1, Event",
    "events.k8s.io/v1, Event",
    "coordination.k8s.io/v1, Lease",
    "metrics.k8s.io/v1beta1, PodMetrics",
    "fleet.lull.dev/v1, ResourceOverride"
  })
  void skipsKindsByGroupAndName(String apiVersion, String kind) {
    assertThat(exclusions.ofKind(Kind.of(apiVersion, kind))).isPresent();
    assertThat(exclusions.ofKind(Kind.of("example.com/v1", kind))).isEmpty();
  }

  @Test
  void configurationDeniesAndAllowsMore() {
    exclusions =
        new Exclusions(
            "lull-system",
            Set.of("*.apps", "Secret"),
            Set.of("Pod", "*.fleet.lull.dev"),
            Set.of("bl*"));

    assertThat(names(select("p", "{version: v1, kind: Namespace}").objects().keySet()))
        .containsExactly("Namespace shop", "Pod shop/debug");
    assertThat(exclusions.ofKind(Kind.of("fleet.lull.dev/v1", "MemberCluster"))).isPresent();
    assertThatThrownBy(() -> new Exclusions("a", Set.of("secrets"), Set.of(), Set.of()))
        .hasMessageContaining("'secrets' is not a kind");
  }

  @Test
  void appliesInStagesAndDeletesInReverse() {
    List<ObjectId> order =
        Stream.of(
                "scheduling.k8s.io/v1 PriorityClass",
                "v1 ServiceAccount",
                "apiextensions.k8s.io/v1 CustomResourceDefinition",
                "rbac.authorization.k8s.io/v1 Role",
                "rbac.authorization.k8s.io/v1 ClusterRoleBinding",
                "v1 Service",
                "apps/v1 Deployment",
                "acme.io/v1 Namespace",
                "gateway.networking.k8s.io/v1 Gateway",
                "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration",
                "apiregistration.k8s.io/v1 APIService")
            .map(kind -> ObjectId.of(object(kind + " a")))
            .toList();

    assertThat(order).isSortedAccordingTo(ApplyOrder.APPLY);
    assertThat(Lists.reverse(order)).isSortedAccordingTo(ApplyOrder.DELETE);
  }
}
