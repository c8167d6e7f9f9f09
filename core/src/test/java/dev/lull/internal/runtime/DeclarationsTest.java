package dev.lull.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DeclarationsTest {
  @ApiKind(group = "example.com", version = "v1")
  record Policy(Metadata metadata) {}

  @ApiKind(group = "example.com", version = "v1", plural = "geese")
  record Goose(Metadata metadata) {}

  private static class PolicyKeeper implements Controller<Policy> {
    private final Consumer<Declaration<Policy>> declaring;

    PolicyKeeper(Consumer<Declaration<Policy>> declaring) {
      this.declaring = declaring;
    }

    @Override
    public void declare(Declaration<Policy> declaration) {
      declaring.accept(declaration);
    }

    @Override
    public Outcome reconcile(Policy policy, Context<Policy> context) {
      return Outcome.done();
    }
  }

  private static final class HTTPRoutesV2 extends PolicyKeeper {
    HTTPRoutesV2() {
      super(declaration -> {});
    }
  }

  @Test
  void rightsFollowFromDeclarations() {
    Controller<Policy> controller =
        new PolicyKeeper(
            declaration -> {
              declaration.owns(Goose.class);
              declaration.reads(
                  Source.of(Kind.of("networking.k8s.io/v1", "Ingress")).inNamespace("edge"));
              declaration.cleanUp("example.com/x", (policy, context) -> Outcome.done());
            });
    assertThat(Manager.builder().add(controller).leaderElection("ops", "lease").rbacRules())
        .containsExactly(
            RbacRule.of("", "events", "create"),
            RbacRule.of(
                "example.com", "geese", "get", "list", "watch", "create", "patch", "delete"),
            RbacRule.of("example.com", "policies", "get", "list", "watch", "patch"),
            RbacRule.of("example.com", "policies/finalizers", "update"),
            RbacRule.of("example.com", "policies/status", "patch"),
            RbacRule.of("networking.k8s.io", "ingresses", "get", "list", "watch")
                .inNamespace("edge"),
            RbacRule.of("coordination.k8s.io", "leases", "get", "create", "update")
                .inNamespace("ops"));
  }

  @ApiKind(group = "example.com", version = "v1", clusterScoped = true)
  record Region(Metadata metadata) {}

  @Test
  void aManagersNamespacesLimitEveryRightThatCanBeLimited() {
    Controller<Policy> controller =
        new PolicyKeeper(
            declaration -> {
              declaration.withoutStatus();
              declaration.reads(Region.class);
              declaration.reads(Source.of(Kind.of("v1", "Node")));
              declaration.reads(Goose.class).clusterWide();
              declaration.reads(
                  Source.of(Kind.of("v1", "ConfigMap")).inNamespace("ops").named("x"));
              declaration.needs(RbacRule.of("", "secrets", "get"));
              declaration.needs(RbacRule.of("", "nodes/status", "patch"));
              declaration.needs(RbacRule.of("example.com", "regions/status", "patch"));
              declaration.needsClusterWide(RbacRule.of("", "pods", "get"));
            });
    List<RbacRule> rules =
        Manager.builder().add(controller).namespaces(List.of("a", "b")).rbacRules();

    assertThat(rules)
        .map(rule -> rule.namespace() + ":" + rule.resource() + String.join("", rule.names()))
        .containsExactly(
            ":nodes",
            ":nodes/status",
            ":pods",
            ":geese",
            ":regions",
            ":regions/status",
            "a:events",
            "a:secrets",
            "a:policies",
            "b:events",
            "b:secrets",
            "b:policies",
            "ops:configmapsx");
    assertThat(
            RbacRule.manifests("n", Key.of("ops", "n"), rules).get(6).at("/rules/0/resourceNames"))
        .hasToString("[\"x\"]");
  }

  @Test
  void aMisuseIsRefusedBeforeTheStart() {
    Duration second = Duration.ofSeconds(1);
    Map<String, Consumer<Declaration<Policy>>> misuses =
        Map.of(
            "maxAttempts must be at least 1", each -> each.maxAttempts(0),
            "the first delay and then the longest",
                each -> each.backOff(second.plus(second), second),
            "at least 1 reconcile", each -> each.rateLimit(0, second),
            "must be above zero", each -> each.rateLimitPerObject(1, Duration.ZERO),
            "remove evictable()", each -> each.reads(Goose.class).evictable(),
            "remove inNamespace() or",
                each -> each.reads(Source.of(Goose.class).inNamespace("a")).clusterWide());
    misuses.forEach(
        (message, misuse) ->
            assertThatThrownBy(() -> Declarations.of(new PolicyKeeper(misuse)))
                .hasMessageContaining(message));
    assertThatThrownBy(() -> Manager.builder().namespaces(List.of("a,b")))
        .hasMessageContaining("Give each name alone");
  }

  @Test
  void aControllerCanGiveUpRights() {
    assertThat(Manager.builder().add(new PolicyKeeper(Declaration::withoutStatus)).rbacRules())
        .extracting(RbacRule::resource)
        .containsExactly("events", "policies");
    assertThat(Manager.builder().add(new PolicyKeeper(Declaration::readOnly)).rbacRules())
        .extracting(RbacRule::resource)
        .containsExactly("policies");
  }

  @Test
  void theNameComesFromTheClassAndMustSuitAnAnnotation() {
    Controller<Policy> lambda = (policy, context) -> Outcome.done();
    assertThat(Declarations.of(new PolicyKeeper(declaration -> {})).name())
        .isEqualTo("policy-keeper");
    assertThat(Declarations.of(new HTTPRoutesV2()).name()).isEqualTo("http-routes-v2");
    assertThatThrownBy(() -> Declarations.of(lambda))
        .hasMessageContaining("add reconciles(source)");
    assertThatThrownBy(
            () -> Declarations.of(new PolicyKeeper(declaration -> declaration.name("No Good"))))
        .hasMessageContaining("'No Good' must be");
  }

  @Test
  void aMissingBackendOrKindIsNamed() {
    assertThatThrownBy(() -> Manager.builder().start())
        .hasMessageContaining("add lull-backend-official");
    assertThatThrownBy(() -> Source.of(String.class)).hasMessageContaining("@ApiKind");
  }

  /** Named as Spring names a subclass that it generates. */
  private static class PolicyKeeper$$SpringCGLIB$$0 extends PolicyKeeper {
    PolicyKeeper$$SpringCGLIB$$0() {
      super(declaration -> {});
    }
  }

  private static final class PolicyKeeper_ClientProxy extends PolicyKeeper$$SpringCGLIB$$0 {}

  @Test
  void aProxyHasTheNameAndTypeOfTheAuthorsClass() {
    PolicyKeeper target = new PolicyKeeper(declaration -> {});
    Object forwarding =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Controller.class},
            (proxy, method, arguments) -> method.invoke(target, arguments));

    for (Object proxy :
        List.of(forwarding, new PolicyKeeper$$SpringCGLIB$$0(), new PolicyKeeper_ClientProxy())) {
      Declarations<?> declared = Declarations.of((Controller<?>) proxy);
      assertThat(declared.name()).isEqualTo("policy-keeper");
      assertThat(declared.primary().source().type()).isEqualTo(Policy.class);
    }
  }
}
