package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.codec.ClusterScopedKinds;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.Rule;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** A manager that is limited to some namespaces, and kinds that may be absent. */
abstract class CoverageContract extends Scenario {
  private static final String WIDGET =
      "{apiVersion: contract.lull.dev/v1, kind: Widget, metadata: {name: %s}, spec: {size: %d}}";

  private final List<String> seen = new CopyOnWriteArrayList<>();

  @Test
  void namespacesJoinAndLeaveWithoutDisturbingTheOthers() throws Exception {
    String later = admin.newNamespace();
    putWidget("first");
    admin.apply(later, WIDGET.formatted("later", 1));
    Manager.Builder builder =
        builder().add(everywhere((widget, context) -> {})).namespaces(List.of(namespace));
    Manager manager = ready(withDerivedRights(builder));
    manager.awaitIdle(PATIENCE);
    assertThat(seen).containsOnly("first");

    manager.namespaces(List.of(namespace, later));
    eventually().until(() -> String.join("", manager.health().problems()).contains(later));
    putWidget("beside-a-forbidden-one");
    eventually().until(() -> seen.contains("beside-a-forbidden-one"));
    assertThat(manager.health().ready()).isTrue();

    withDerivedRights(builder.namespaces(List.of(namespace, later)));
    eventually().until(() -> admin.find(admin.path("v1", "ConfigMap", later, "later")).isPresent());

    manager.namespaces(List.of(later));
    manager.awaitIdle(PATIENCE);
    eventually()
        .until(
            () -> audit.openWatches().stream().allMatch(watch -> watch.namespace().equals(later)));
    assertThat(audit.openWatches()).hasSize(2);
    assertThat(seen).noneMatch(name -> name.startsWith("gone"));
    assertThat(audit.writes())
        .extracting(Request::name)
        .containsExactly("first", "beside-a-forbidden-one", "later");
  }

  @Test
  void aNamespaceThatIsOutOfStepStopsOnlyTheDeletesThatRestOnIt() throws Exception {
    String broken = admin.newNamespace();
    Relay relay = httpRelay();
    Step deleting =
        (widget, context) -> {
          if (context.key().name().equals("across")) {
            assertThat(context.cache(Widget.class).all()).isNotEmpty();
          }
          if (context.owned(ConfigMap.class).isEmpty()) {
            context.delete(
                context
                    .cluster()
                    .apply(ConfigMap.of(namespace, "for-" + context.key().name(), "x")));
          }
        };
    Manager manager =
        ready(
            builder(relay.kubeconfig())
                .add(everywhere(deleting))
                .namespaces(List.of(namespace, broken)));
    manager.awaitIdle(PATIENCE);
    relay.on(Match.path(".*/" + broken + "/.*")).inject(Fault.status(403));
    relay.cut();
    eventually().until(() -> !manager.health().ready());

    List.of("alone", "across").forEach(this::putWidget);

    eventually().until(() -> admin.find(configMapPath("alone")).isPresent());
    eventually().until(() -> lastError(manager, "across").contains("is not deleted while"));
    assertThat(admin.find(configMapPath("for-alone"))).isEmpty();
    assertThat(admin.find(configMapPath("for-across"))).isPresent();
  }

  @Test
  void aNamespaceLeavesOnlyWhenItsReconcilesHaveEnded() throws Exception {
    putWidget("a");
    CountDownLatch removed = new CountDownLatch(1);
    Step slow =
        (widget, context) -> {
          removed.await();
          assertThat(context.cache(Widget.class).get(key("a"))).isPresent();
        };
    Manager manager = ready(builder().add(everywhere(slow)).namespaces(List.of(namespace)));
    eventually().until(() -> seen.contains("a"));

    manager.namespaces(List.of());
    throughout(100).until(() -> meters.find("lull_informer_objects").gauges().size() == 2);
    removed.countDown();

    manager.awaitIdle(PATIENCE);
    assertThat(admin.find(configMapPath("a"))).isPresent();
    assertThat(seen).containsExactly("a", "released a");
    assertThat(meters.find("lull_informer_objects").gauges()).isEmpty();
  }

  @Test
  void anotherNamespaceIsNeitherReadAsEmptyNorWritten() throws Exception {
    List.of("read", "write").forEach(this::putWidget);
    Step straying =
        (widget, context) -> {
          if (context.key().name().equals("read")) {
            context.cache(ConfigMap.class).get(Key.of("kube-system", "any"));
          } else {
            context.cluster().apply(ConfigMap.of("default", "stray", "x"));
          }
        };
    Manager manager = ready(builder().add(everywhere(straying)).namespaces(List.of(namespace)));

    eventually()
        .until(
            () ->
                lastError(manager, "read")
                    .contains("'kube-system', which the manager does not watch"));
    eventually()
        .until(
            () -> lastError(manager, "write").contains("not in default; add it to namespaces()"));
    audit.assertNoWrites();
  }

  @Test
  void theScopeOfEveryBuiltInKindIsKnownAsTheServerHasIt() throws Exception {
    List<ApiResource> builtIn =
        ready(builder()).cluster().refreshApis().resources().stream()
            .filter(resource -> !resource.kind().group().endsWith("lull.dev"))
            .toList();

    assertThat(builtIn)
        .hasSizeGreaterThan(40)
        .allMatch(
            resource -> resource.namespaced() != ClusterScopedKinds.contains(resource.kind()));
  }

  @Test
  void anOptionalKindMayComeAndGo() throws Exception {
    Kind extra = Kind.of("contract.lull.dev/v1", "Extra");
    putWidget("a");
    Step step =
        (widget, context) -> {
          Cache<RawObject> extras = context.cache(RawObject.class);
          if (extras.isServed()) {
            context.apply(
                manifest("{apiVersion: contract.lull.dev/v1, kind: Extra, metadata: {name: a}}"));
          } else {
            // Deletes go on, since an absent kind is no stale cache.
            context.delete(context.apply(ConfigMap.of("", "passing", "x")));
          }
          context.status(Widget.Status.noting(extras.isServed() + " " + extras.all().size()));
        };
    Manager manager =
        ready(
            builder()
                .add(
                    controller(
                        declaration -> {
                          declaration.owns(Source.of(extra).inNamespace(namespace)).optional();
                          declaration.reads(configMaps).writable();
                        },
                        step)));
    eventually().until(() -> note().equals("false 0"));
    assertThat(manager.health().problems()).isEmpty();

    String definition = admin.path(admin.apply(Widget.definition("Extra")).get(0));
    eventually().until(() -> note().equals("true 1"));

    admin.delete(definition);
    eventually().until(() -> note().equals("false 0") && manager.health().problems().isEmpty());
    assertThat(manager.health().ready()).isTrue();
  }

  @Test
  void aFailedDiscoveryDoesNotMakeAnOptionalKindAbsent() throws Exception {
    putWidget("a");
    Relay relay = httpRelay();
    Rule broken = relay.on(Match.path("/apis?")).inject(Fault.status(503));
    Controller<Widget> optional =
        new Controller<>() {
          @Override
          public void declare(Declaration<Widget> declaration) {
            declaration.reconciles(widgets).optional();
          }

          @Override
          public Outcome reconcile(Widget widget, Context<Widget> context) {
            seen.add(context.key().name());
            return Outcome.done();
          }
        };
    Manager manager = closing(builder(relay.kubeconfig()).add(optional).start());

    eventually().until(() -> broken.hits() >= 3);
    assertThat(manager.health().ready()).isFalse();
    assertThat(String.join("", manager.health().problems()))
        .contains("Widget is served is unknown");
    broken.close();
    eventually().until(() -> seen.contains("a") && manager.health().problems().isEmpty());
  }

  @Test
  void aManagerOfAllNamespacesCannotBeLimitedLater() throws Exception {
    Manager manager = ready(builder());

    assertThatIllegalStateException()
        .isThrownBy(() -> manager.namespaces(List.of(namespace)))
        .withMessageContaining("start it with Builder.namespaces");
  }

  @Test
  void aClusterScopedKindThatIsNotDeclaredSoKeepsItsControllerFromStarting() {
    admin.apply(Widget.definition("Globe").replace("Namespaced", "Cluster"));
    putWidget("a");
    Source<RawObject> globes = Source.of(Kind.of("contract.lull.dev/v1", "Globe"));
    Controller<Widget> controller =
        controller(
            declaration -> declaration.reads(globes),
            (widget, context) -> seen.add(context.key().name()));
    Manager manager = closing(builder().add(controller).namespaces(List.of(namespace)).start());

    String refusal = "Globe is cluster-scoped; set clusterScoped in its @ApiKind";
    eventually().until(() -> String.join("", manager.health().problems()).contains(refusal));
    assertThat(manager.health().ready()).isFalse();
    assertThat(seen).isEmpty();
  }

  private String note() {
    return statusOf("a").path("note").asString("");
  }

  /** A controller that names no namespace, and gives each widget a ConfigMap after the step. */
  private Controller<Widget> everywhere(Step step) {
    return new Controller<>() {
      @Override
      public void declare(Declaration<Widget> declaration) {
        declaration.owns(ConfigMap.class);
      }

      @Override
      public Outcome reconcile(Widget widget, Context<Widget> context) throws Exception {
        seen.add(context.key().name());
        step.run(widget, context);
        context.apply(ConfigMap.of("", context.key().name(), "x"));
        return Outcome.done();
      }

      @Override
      public void released(Key key) {
        seen.add("released " + key.name());
      }

      @Override
      public Outcome gone(Key key, Cluster cluster) {
        seen.add("gone " + key);
        return Outcome.done();
      }
    };
  }
}
