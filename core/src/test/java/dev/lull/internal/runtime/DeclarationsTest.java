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
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import java.lang.reflect.Proxy;
import java.util.List;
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
