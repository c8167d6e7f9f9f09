package dev.lull.controllers.fleet.source;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.api.Manifests.placement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.override.Overrides;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class AssemblyTest {
  private static final Exclusions EXCLUSIONS =
      new Exclusions("lull-system", Set.of("Secret"), Set.of(), Set.of());
  private static final String BY_KIND =
      "resourceSelectors: [{group: placement.kubernetes-fleet.io, version: v1beta1, kind: ResourceEnvelope}]";
  private static final Map<String, Placement> PLACEMENTS =
      Map.of(
          "tenant", placement("shop/p", BY_KIND),
          "asking", placement("p", BY_KIND),
          "whole",
              placement("p", "resourceSelectors: [{version: v1, kind: Namespace, name: shop}]"));

  private static Item envelope(String inner) {
    ObjectNode envelope = object("fleet.lull.dev/v1 ResourceEnvelope shop/e");
    envelope.putObject("data").set("a.yaml", object(inner));
    return Item.of(envelope);
  }

  private static Assembly assemble(String placement, Content last, Item... selected) {
    return new Assembly(
        PLACEMENTS.get(placement),
        List.of(selected),
        HubBundles.Bundle.NONE,
        last,
        kind ->
            Optional.of(new Hub.Served(kind, !kind.name().startsWith("Cluster"), true))
                .filter(any -> !kind.name().equals("Unknown")),
        EXCLUSIONS);
  }

  private static Content content(Assembly assembly) {
    return Content.of(assembly.complete(assembly.found()), Overrides.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tenant | v1 ConfigMap new | ConfigMap shop/new | ''
          tenant | v1 ConfigMap shop/new | ConfigMap shop/new | ''
          tenant | v1 ConfigMap kube-system/new | ConfigMap shop/old | outside the envelope's namespace
          whole | v1 ConfigMap kube-system/new | ConfigMap shop/old | outside the envelope's namespace
          tenant | rbac.authorization.k8s.io/v1 ClusterRole shop/new | ConfigMap shop/old | is cluster-scoped
          tenant | a.example/v1 Unknown new | ConfigMap shop/old | the hub does not serve
          whole | a.example/v1 Unknown new | Unknown shop/new | ''
          tenant | rbac.authorization.k8s.io/v1 RoleBinding new | ConfigMap shop/old | is placed only by
          whole | rbac.authorization.k8s.io/v1 RoleBinding new | ConfigMap shop/old | is placed only by
          asking | rbac.authorization.k8s.io/v1 RoleBinding new | RoleBinding shop/new | ''
          tenant | v1 ConfigMap .. | ConfigMap shop/old | metadata.name
          """)
  void anInvalidEnvelopeIsNamedAndStaysAsItWas(
      String placement, String inner, String placed, String problem) {
    Content last = content(assemble(placement, Content.NONE, envelope("v1 ConfigMap old")));
    Assembly assembly = assemble(placement, last, envelope(inner));

    assertThat(content(assembly).objects()).map(Item::toString).containsExactly(placed);
    assertThat(assembly.problems())
        .hasSize(problem.isEmpty() ? 0 : 1)
        .allSatisfy(
            found ->
                assertThat(found.message())
                    .contains("ResourceEnvelope shop/e: data[a.yaml]", problem));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v1 Secret a",
        "v1 Event a",
        "fleet.lull.dev/v1 Override a",
        "fleet.lull.dev/v1 ResourceEnvelope a"
      })
  void aKindThatCannotBeSelectedCannotBeWrappedEither(String inner) {
    Assembly assembly = assemble("tenant", Content.NONE, envelope(inner));
    assertThat(assembly.complete(assembly.found()))
        .map(Item::toString)
        .containsExactly("ResourceEnvelope shop/e");
    assertThat(assembly.skipped()).hasSize(1);
  }

  @Test
  void anEnvelopeCannotReplaceASelectedObject() {
    Item selected = Item.of(object("v1 ConfigMap shop/a", "data: {from: hub}"));
    Assembly assembly = assemble("whole", Content.NONE, envelope("v1 ConfigMap a"), selected);
    assertThat(content(assembly).objects()).containsExactly(selected);
    assertThat(assembly.problems()).singleElement().asString().contains("already");
  }

  @Test
  void keepingAnEnvelopeThatIsNotFoundKeepsItsObjects() {
    Content last = content(assemble("tenant", Content.NONE, envelope("v1 ConfigMap old")));
    Assembly assembly = assemble("tenant", last);
    assertThat(assembly.foundBefore()).isEqualTo(last.envelopes());
    assertThat(Content.of(assembly.complete(assembly.foundBefore()), Overrides.NONE))
        .isEqualTo(last);
    assertThat(content(assembly)).isEqualTo(Content.NONE);
  }
}
