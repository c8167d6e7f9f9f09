package dev.lull.testkit.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Maps;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.TerminalException;
import dev.lull.model.AlreadyOwnedException;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class HarnessTest {
  @ApiKind(group = "example.com", version = "v1")
  record Site(Metadata metadata, Spec spec, Status status) {
    record Spec(List<String> pages) {}

    record Status(String note) {}

    static Site of(String... pages) {
      return new Site(Metadata.named("shop"), new Spec(List.of(pages)), null);
    }
  }

  @ApiKind(version = "v1")
  record ConfigMap(Metadata metadata, Map<String, String> data) {
    static ConfigMap of(String name, String value) {
      return new ConfigMap(Metadata.named(name), Map.of("value", value));
    }
  }

  @ApiKind(group = "example.com", version = "v1")
  record Route(Metadata metadata) {}

  @ApiKind(version = "v1")
  record Namespace(Metadata metadata, Map<String, String> status) {}

  interface Step {
    Outcome run(Site site, Context<Site> context) throws Exception;
  }

  private Consumer<Declaration<Site>> declaring = sites -> sites.owns(ConfigMap.class);
  private BiConsumer<Exception, Context<Site>> onError = (error, context) -> {};
  @AutoClose private Harness harness;

  @Test
  void returnsTheWritesEventsAndOutcomeOfOneReconcile() {
    start(
        (site, context) -> {
          applyPages(site, context);
          if (context.status(new Site.Status("up"))) {
            context.event("Published", "It is up");
          }
          return Outcome.requeueAfter(Duration.ofHours(1));
        });

    Pass pass = harness.reconcile(Site.of("home"));

    assertThat(pass.written())
        .containsExactly("apply ConfigMap default/home", "status Site default/shop");
    assertThat(pass.events()).containsExactly(new Pass.Event("Normal", "Published", "It is up"));
    assertThat(pass.outcome()).isEqualTo(Outcome.requeueAfter(Duration.ofHours(1)));
    assertThat(harness.get(ConfigMap.class, "home").metadata().ownerReferences())
        .extracting(OwnerReference::uid)
        .containsExactly(harness.get(Site.class, "shop").metadata().uid());
    harness.assertSecondPassWritesNothing();
  }

  @Test
  void theSecondPassExposesTimesRandomValuesAndEvents() {
    start(
        (site, context) -> {
          context.apply(ConfigMap.of("token", UUID.randomUUID().toString()));
          context.status(new Site.Status(context.cluster().clock().instant().toString()));
          context.event("Checked", "Again");
          return Outcome.done();
        });
    harness.reconcile(Site.of());

    assertThatThrownBy(harness::assertSecondPassWritesNothing)
        .hasMessageContainingAll(
            "apply ConfigMap default/token [/data/value]",
            "status Site default/shop [/status/note]",
            "the Event Checked");
  }

  @Test
  void driftIsRepairedAndAnothersFieldsStay() {
    start(HarnessTest::applyPages);
    harness.reconcile(Site.of("home"));

    harness.patch(ConfigMap.of("home", ""), "data: {theirs: kept}");
    assertThat(harness.reconcileAgain().writes()).isEmpty();
    harness.patch(ConfigMap.of("home", ""), "data: {value: edited}");
    assertThat(harness.reconcileAgain().writes())
        .flatExtracting(Pass.Write::fields)
        .containsExactly("/data/value");
    assertThat(harness.get(ConfigMap.class, "home").data())
        .isEqualTo(Map.of("value", "x", "theirs", "kept"));
  }

  @Test
  void aFieldThatLeavesTheIntentIsRemovedAndOnlyASpecCountsAGeneration() {
    start(
        (site, context) -> {
          Map<String, String> data = Maps.toMap(site.spec().pages(), page -> "x");
          context.apply(new ConfigMap(Metadata.named("pages"), data));
          context.status(new Site.Status("at " + site.metadata().generation()));
          return Outcome.done();
        });
    harness.reconcile(Site.of("home", "about"));
    harness.reconcile(Site.of("home"));
    harness.assertSecondPassWritesNothing();

    assertThat(harness.get(ConfigMap.class, "pages").data()).containsOnlyKeys("home");
    assertThat(harness.get(Site.class, "shop").status().note()).isEqualTo("at 2");
  }

  @Test
  void theRealDeclarationChecksApply() {
    declaring = sites -> {};
    start(HarnessTest::applyPages);

    assertThatThrownBy(() -> harness.reconcile(Site.of("home")))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("add owns(ConfigMap.class)");
    assertThatThrownBy(() -> harness.reconcile(new Route(Metadata.named("r"))))
        .hasMessageContaining("given()");
    assertThatThrownBy(() -> harness.reconcileFailing(Site.of()))
        .hasMessageContaining("did not throw");
  }

  @Test
  void aFinalizerHoldsTheObjectUntilItsCleanUpIsDone() {
    AtomicReference<Outcome> cleanUp = new AtomicReference<>(Outcome.retry());
    declaring = sites -> sites.cleanUp("example.com/dns", (site, context) -> cleanUp.get());
    start((site, context) -> Outcome.done());
    assertThat(harness.reconcile(Site.of()).written()).containsExactly("patch Site default/shop");

    assertThat(harness.delete(Site.of()).reconcileAgain().retried()).isTrue();
    assertThat(harness.find(Site.class, Key.of("shop"))).isPresent();
    cleanUp.set(Outcome.done());
    harness.reconcileAgain();
    assertThat(harness.find(Site.class, Key.of("shop"))).isEmpty();
  }

  @Test
  void yamlIsGivenWithItsStatusAndCachesSelectAsDeclared() {
    declaring =
        sites -> {
          sites.reads(
              Source.of(ConfigMap.class).labelled(LabelSelector.having("shown")).metadataOnly());
          sites.reads(Namespace.class);
        };
    start(
        (site, context) -> {
          assertThat(context.cache(ConfigMap.class).all())
              .extracting(map -> map.metadata().name(), ConfigMap::data)
              .containsExactly(tuple("a", null));
          assertThat(
                  context
                      .cluster()
                      .getLive(Namespace.class, Key.of("default"))
                      .orElseThrow()
                      .status())
              .containsEntry("phase", "Active");
          return Outcome.done();
        });

    harness
        .given(
            """
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {shown: ""}}, data: {k: v}}
            ---
            # Nothing here.
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
            ---
            {apiVersion: v1, kind: Namespace, metadata: {name: default}, status: {phase: Active}}
            """)
        .reconcile(Site.of());
  }

  @ParameterizedTest
  @ValueSource(strings = {"throws", "retries", "returns early", "catches a failed apply"})
  void nothingIsPrunedByAReconcileThat(String fault) {
    start(
        (site, context) -> {
          boolean faulty = site.spec().pages().isEmpty();
          if (faulty && fault.equals("returns early")) {
            return Outcome.done();
          }
          applyPages(site, context);
          context.prune(ConfigMap.class);
          if (faulty && fault.equals("throws")) {
            throw new IOException("down");
          }
          if (faulty && fault.equals("catches a failed apply")) {
            assertThatThrownBy(() -> context.apply(ConfigMap.of("taken", "x")))
                .isInstanceOf(AlreadyOwnedException.class);
          }
          return faulty && fault.equals("retries") ? Outcome.retry() : Outcome.done();
        });
    harness.given(ConfigMap.of("taken", "theirs")).reconcile(Site.of("home"));

    Pass pass =
        fault.equals("throws") ? harness.reconcileFailing(Site.of()) : harness.reconcile(Site.of());

    assertThat(pass.writes()).isEmpty();
    assertThat(harness.reconcile(Site.of("about")).written())
        .endsWith("delete ConfigMap default/home");
  }

  @Test
  void aChildThatWasCreatedOnceGoesToARecreatedParentButAStrangersDoesNot() {
    start(
        (site, context) -> {
          context.createOnce(
              ConfigMap.of(site.spec().pages().get(0), UUID.randomUUID().toString()));
          return Outcome.done();
        });
    harness.reconcile(Site.of("password"));
    Map<String, String> first = harness.get(ConfigMap.class, "password").data();

    harness.delete(Site.of()).reconcile(Site.of("password"));

    ConfigMap kept = harness.get(ConfigMap.class, "password");
    assertThat(kept.data()).isEqualTo(first);
    assertThat(kept.metadata().ownerReferences())
        .extracting(OwnerReference::uid)
        .containsExactly(harness.get(Site.class, "shop").metadata().uid());
    harness.assertSecondPassWritesNothing();
    assertThat(
            harness
                .given(ConfigMap.of("taken", "theirs"))
                .reconcileFailing(Site.of("taken"))
                .error())
        .containsInstanceOf(AlreadyOwnedException.class);
  }

  @Test
  void aChildThatWasCreatedOnceGetsItsLabelBack() {
    declaring =
        sites -> sites.owns(Source.of(ConfigMap.class).labelled(LabelSelector.having("ours")));
    Metadata labelled = Metadata.named("password").withLabels(Map.of("ours", "yes"));
    start(
        (site, context) -> {
          context.createOnce(
              new ConfigMap(labelled, Map.of("value", UUID.randomUUID().toString())));
          return Outcome.done();
        });
    harness.reconcile(Site.of());
    ConfigMap first = harness.get(ConfigMap.class, "password");

    harness.patch(first, "metadata: {labels: null}").reconcileAgain();

    assertThat(harness.get(ConfigMap.class, "password").metadata().labels()).containsKey("ours");
    assertThat(harness.get(ConfigMap.class, "password").data()).isEqualTo(first.data());
    harness.assertSecondPassWritesNothing();
  }

  @Test
  void attemptsAreCountedAndTheHookMayEndThem() {
    onError =
        (error, context) -> {
          context.status(new Site.Status(MDC.get("controller") + " " + MDC.get("key")));
          if (context.attempt() == 2) {
            throw new TerminalException("Enough", error);
          }
        };
    start(
        (site, context) -> {
          throw new IOException("down");
        });

    assertThat(Stream.generate(() -> harness.reconcileFailing(Site.of()).retried()).limit(3))
        .containsExactly(true, false, true);
    assertThat(harness.get(Site.class, "shop").status().note()).isEqualTo("sites default/shop");
    assertThat(MDC.get("key")).isNull();
  }

  @Test
  void anOptionalKindCanBeTakenAwayAndBroughtBack() {
    declaring = sites -> sites.owns(Route.class).optional();
    start(
        (site, context) -> {
          if (context.cache(Route.class).isServed()) {
            context.apply(new Route(Metadata.named("shop")));
          }
          return Outcome.done();
        });

    assertThat(harness.without(Route.class).reconcile(Site.of()).writes()).isEmpty();
    assertThat(harness.serving(Route.class).reconcileAgain().written())
        .containsExactly("apply Route default/shop");
  }

  @Test
  void itScalesAndEvictsAndSaysWhatItLacks() {
    Kind pod = Kind.of("v1", "Pod");
    declaring =
        sites -> {
          sites.reads(Source.of(pod)).evictable();
          sites.reads(Site.class).scalable();
        };
    start(
        (site, context) -> {
          context.cluster().scale(site, 2);
          context
              .cache(RawObject.class)
              .all()
              .forEach(each -> assertThat(context.cluster().evict(each)).isTrue());
          assertThatThrownBy(
                  () -> context.cluster().requestToken(Key.of("default", "a"), Json.object()))
              .hasMessageContaining("use a TestCluster");
          return Outcome.done();
        });

    Pass pass =
        harness.given("{apiVersion: v1, kind: Pod, metadata: {name: web}}").reconcile(Site.of());

    assertThat(pass.written())
        .containsExactly("scale Site default/shop", "eviction Pod default/web");
    harness.assertSecondPassWritesNothing();
  }

  private static Outcome applyPages(Site site, Context<Site> context) {
    site.spec().pages().forEach(page -> context.apply(ConfigMap.of(page, "x")));
    return Outcome.done();
  }

  private void start(Step step) {
    harness =
        Harness.of(
            new Controller<Site>() {
              @Override
              public void declare(Declaration<Site> sites) {
                declaring.accept(sites);
              }

              @Override
              public Outcome reconcile(Site site, Context<Site> context) throws Exception {
                return step.run(site, context);
              }

              @Override
              public void onError(Site site, Exception error, Context<Site> context) {
                onError.accept(error, context);
              }
            });
  }
}
