package dev.lull.controllers.fleet.override;

import static dev.lull.controllers.fleet.api.Manifests.fleetObject;
import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.api.Manifests.placement;
import static dev.lull.controllers.fleet.api.Manifests.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.ResourceOverride;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class OverridesTest {
  private static final String WEB = "{group: apps, version: v1, kind: Deployment, name: web}";
  private static final String SHOP = "{version: v1, kind: Namespace, name: shop}";
  private static final String WITHHOLD = "{clusterSelector: {}, overrideType: Delete}";
  private static final Map<String, String> LABELS = Map.of("env", "prod", "a.io/odd", "$1\"\\");

  private final List<ObjectNode> objects =
      List.of(
          object("apps/v1 Deployment shop/web", "spec: {replicas: 1, steps: []}"),
          object("apps/v1 Deployment blog/web"),
          object("v1 Namespace shop"),
          object("v1 Secret shop/keys", "data: {a: c2VjcmV0}"),
          object("rbac.authorization.k8s.io/v1 Role shop/reader"));

  private static OverridePolicy override(String key, String target, String rules) {
    return override(key, "null", target, rules);
  }

  private static OverridePolicy override(
      String key, String placement, String target, String rules) {
    String spec =
        "[%s], placement: %s, policy: {overrideRules: [%s]}".formatted(target, placement, rules);
    return key.contains("/")
        ? fleetObject(ResourceOverride.class, key, "resourceSelectors: " + spec)
        : fleetObject(ClusterResourceOverride.class, key, "clusterResourceSelectors: " + spec);
  }

  private static String patch(String operations) {
    return "{clusterSelector: {clusterSelectorTerms: []}, jsonPatchOverrides: ["
        + operations
        + "]},";
  }

  private static String step(String name) {
    return patch("{op: add, path: /spec/steps/-, value: " + name + "}");
  }

  /** As a revision stores and loads them. */
  private Overrides stored(String placement, OverridePolicy... all) {
    Overrides overrides =
        Content.overridesFor(
            placement(placement, ""), List.of(all), objects.stream().map(Item::of).toList());
    Overrides loaded =
        Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(overrides), Overrides.class);
    assertThat(loaded).isEqualTo(overrides);
    return loaded;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          o | kind: ConfigMap, labelSelector: {matchLabels: {tier: front}} | blog/a shop/a
          o | kind: ConfigMap, namespace: shop, labelSelector: {matchLabels: {tier: front}} | shop/a
          o | kind: ConfigMap, namespace: shop, labelSelector: {} | shop/a shop/b
          o | kind: ConfigMap, namespace: blog, name: a | blog/a
          o | kind: ConfigMap, name: a | ''
          o | kind: Namespace, labelSelector: {matchLabels: {tier: front}} | /blog blog/a
          shop/o | kind: ConfigMap, labelSelector: {matchLabels: {tier: front}} | shop/a
          shop/o | kind: ConfigMap, namespace: blog, labelSelector: {matchLabels: {tier: front}} | shop/a
          shop/o | kind: Namespace, labelSelector: {} | ''
          """)
  void aTargetSelectsByNameOrLabelsAndANamespacedOverrideStaysHome(
      String key, String target, String covered) {
    String front = "metadata: {labels: {tier: front}}";
    List<Item> items =
        Stream.of(
                object("v1 Namespace blog", front),
                object("v1 ConfigMap blog/a", front),
                object("v1 ConfigMap shop/a", front),
                object("v1 ConfigMap shop/b"))
            .map(Item::of)
            .toList();
    Overrides overrides =
        Content.overridesFor(
            placement("p", ""),
            List.of(override(key, "{version: v1, " + target + "}", WITHHOLD)),
            items);

    assertThat(
            Content.of(items, overrides).renderFor("east", LABELS).withheld().stream()
                .map(id -> id.namespace() + "/" + id.name())
                .collect(Collectors.joining(" ")))
        .isEqualTo(covered);
  }

  private List<ObjectNode> render(OverridePolicy... all) throws OverrideException {
    Variant variant = stored("p", all).variantFor("east", LABELS);
    List<ObjectNode> rendered = new ArrayList<>();
    for (ObjectNode object : objects) {
      variant.render(object).ifPresent(rendered::add);
    }
    return rendered;
  }

  @Test
  void patchesACopyAndSharesTheRest() throws OverrideException {
    List<ObjectNode> rendered =
        render(
            override(
                "shop/o",
                WEB,
                patch(
                    "{op: replace, path: /spec/replicas, value: 3}, {op: remove, path: /spec/steps}")));

    assertThat(rendered.get(0))
        .isEqualTo(object("apps/v1 Deployment shop/web", "spec: {replicas: 3}"));
    assertThat(objects.get(0).at("/spec/replicas").asInt()).isEqualTo(1);
    assertThat(rendered.get(1)).isSameAs(objects.get(1));
  }

  @Test
  void clusterOverridesApplyFirstThenByNameThenByRule() throws OverrideException {
    Variant variant =
        stored(
                "p",
                override("shop/b", WEB, step("d")),
                override("shop/a", WEB, step("b") + step("c")),
                override("z", SHOP, step("a")))
            .variantFor("east", LABELS);

    assertThat(variant.render(objects.get(0)).orElseThrow().get("spec"))
        .isEqualTo(tree("{replicas: 1, steps: [a, b, c, d]}"));
  }

  @Test
  void oneThatNamesANamespaceCoversWhatIsInside() throws OverrideException {
    List<ObjectNode> rendered =
        render(override("o", SHOP, patch("{op: add, path: /metadata/labels/a~1b, value: c}")));

    assertThat(rendered)
        .extracting(object -> object.at("/metadata/labels").has("a/b"))
        .containsExactly(true, false, true, true, true);
  }

  @Test
  void aRuleIsForTheMembersThatItSelects() throws OverrideException {
    String rule = "{overrideType: Delete, clusterSelector: {clusterSelectorTerms: [%s]}}";
    String test = "{labelSelector: {matchLabels: {env: test}}},";
    String prod = "{labelSelector: {matchLabels: {env: prod}}}";

    assertThat(render(override("shop/o", WEB, "{overrideType: Delete}"))).isEqualTo(objects);
    assertThat(render(override("shop/o", WEB, rule.formatted(test)))).isEqualTo(objects);
    assertThat(render(override("shop/o", WEB, rule.formatted(test + prod))))
        .isEqualTo(objects.subList(1, 5));
  }

  @Test
  void aRevisionKeepsOnlyTheOverridesThatBearOnIt() {
    OverridePolicy[] all = {
      override("shop/any", WEB, WITHHOLD),
      override("shop/crp", "{name: p}", WEB, WITHHOLD),
      override("shop/rp", "{name: p, scope: Namespaced}", WEB, WITHHOLD),
      override("shop/other", "{name: q}", WEB, WITHHOLD),
      override("blog/foreign-rp", "{name: p, scope: Namespaced}", WEB, WITHHOLD),
      override("news/elsewhere", WEB, WITHHOLD),
      override("shop/reaches-out", SHOP, WITHHOLD),
      override("namespaced-target", WEB, WITHHOLD)
    };

    assertThat(stored("p", all).sources())
        .extracting(Overrides.Source::name)
        .containsExactly("any", "crp");
    assertThat(stored("shop/p", all).sources())
        .extracting(Overrides.Source::name)
        .containsExactly("any", "rp");
  }

  @Test
  void variablesAreSubstitutedAsText() throws OverrideException {
    String value =
        "{'${MEMBER-CLUSTER-NAME}': ['${MEMBER-CLUSTER-LABEL-KEY-a.io/odd}-${MEMBER-CLUSTER-NAME}', '${HOME}', 2, null]}";

    JsonNode spec =
        render(override("shop/o", WEB, patch("{op: add, path: /spec, value: " + value + "}")))
            .get(0)
            .get("spec");

    assertThat(spec).isEqualTo(tree("east: ['$1\"\\-east', '${HOME}', 2, null]"));
  }

  @Test
  void membersThatGetTheSameHaveEqualVariants() {
    Overrides byLabel =
        stored("p", override("shop/o", WEB, step("'${MEMBER-CLUSTER-LABEL-KEY-env}'")));

    assertThat(byLabel.variantFor("east", LABELS))
        .isEqualTo(byLabel.variantFor("west", Map.of("env", "prod")))
        .isNotEqualTo(byLabel.variantFor("east", Map.of("env", "test")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          op: add, path: /a, value: "${MEMBER-CLUSTER-LABEL-KEY-zone}"      | has no label zone
          op: replace, path: /spec/absent, value: 1                         | replace /spec/absent
          op: remove, path: /spec/absent                                    | remove /spec/absent
          op: remove, path: /spec/steps/0                                   | remove /spec/steps/0
          op: add, path: /spec/absent/deeper, value: 1                      | add /spec/absent/deeper
          op: add, path: /spec/steps/first, value: 1                        | add /spec/steps/first
          op: add, path: /spec/steps/99999999999, value: 1                  | add /spec/steps/99999999999
          op: add, path: /spec/replicas/a, value: 1                         | add /spec/replicas/a
          op: add, path: /spec/a                                            | needs a value
          op: move, path: /spec/a, value: 1                                 | the op is not one of
          op: add, path: "", value: {}                                      | may touch this path
          op: replace, path: /kind, value: Secret                           | may touch this path
          op: add, path: /status, value: {}                                 | may touch this path
          op: replace, path: /metadata, value: {}                           | may touch this path
          op: replace, path: /metadata/namespace, value: blog               | may touch this path
          op: add, path: /metadata/labels/fleet.lull.dev~1hub, value: h     | marks
          op: add, path: /metadata/annotations, value: {lull.dev/a: b}      | marks
          op: add, path: /metadata/labels/count, value: 1                   | map of strings
          """)
  void aBadPatchFailsWithTheReason(String operation, String cause) {
    assertThatThrownBy(() -> render(override("shop/o", WEB, patch("{" + operation + "}"))))
        .isInstanceOf(OverrideException.class)
        .hasMessageStartingWith("ResourceOverride shop/o fails on Deployment shop/web: ")
        .hasMessageContaining(cause);
  }

  @Test
  void aWithheldObjectIsNotPatched() throws OverrideException {
    assertThat(render(override("shop/o", WEB, patch("{op: remove, path: /absent}") + WITHHOLD)))
        .hasSize(4);
  }

  @Test
  void aNamespacedOverrideMayNotTouchRbac() {
    String role = "{group: rbac.authorization.k8s.io, version: v1, kind: Role, name: reader}";
    Variant variant =
        stored("shop/p", override("shop/o", role, WITHHOLD)).variantFor("east", LABELS);

    assertThatThrownBy(() -> variant.render(objects.get(4))).hasMessageContaining("RBAC");
  }

  @ParameterizedTest
  @CsvSource({
    "'', ResourceQuota",
    "'', LimitRange",
    "networking.k8s.io, NetworkPolicy",
    "cilium.io, CiliumNetworkPolicy",
    "security.istio.io, PeerAuthentication"
  })
  void aTenantsOverridePassesOverThePoliciesOfAClusterPlacement(String group, String kind) {
    Item policy =
        Item.of(object((group.isEmpty() ? "" : group + "/") + "v1 " + kind + " shop/limit"));
    List<Item> items = List.of(policy, Item.of(objects.get(0)));
    String target = "{group: '%s', version: v1, kind: %s, ".formatted(group, kind);

    for (String which : List.of("name: limit", "labelSelector: {}")) {
      String targets = target + which + "}, " + WEB;
      assertThat(withheld("p", override("shop/o", targets, WITHHOLD), items))
          .containsExactly("web");
      assertThat(withheld("shop/p", override("shop/o", targets, WITHHOLD), items))
          .contains("limit");
    }
    assertThat(withheld("p", override("o", target + "labelSelector: {}}", WITHHOLD), items))
        .containsExactly("limit");
  }

  private static List<String> withheld(
      String placement, OverridePolicy override, List<Item> items) {
    Overrides overrides = Content.overridesFor(placement(placement, ""), List.of(override), items);
    return Content.of(items, overrides).renderFor("east", LABELS).withheld().stream()
        .map(ObjectId::name)
        .toList();
  }

  @Test
  void secretsAreSentAsTheServerStoresThemAndStayOutOfErrors() throws OverrideException {
    String keys = "{version: v1, kind: Secret, name: keys}";

    assertThat(
            render(override("shop/o", keys, patch("{op: add, path: /stringData, value: {b: hi}}"))))
        .contains(object("v1 Secret shop/keys", "data: {a: c2VjcmV0, b: aGk=}"));
    for (String path : List.of("/data/a/b", "/data/a/b/c", "/data/b")) {
      assertThatThrownBy(
              () ->
                  render(
                      override(
                          "shop/o",
                          keys,
                          patch("{op: replace, path: %s, value: hidden}".formatted(path)))))
          .isInstanceOf(OverrideException.class)
          .hasMessageNotContainingAny("c2VjcmV0", "hidden");
    }
  }
}
