package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Call;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Informers on a network and a server that misbehave. */
abstract class WatchFaultContract extends Scenario {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void resumesAfterAConnectionGoesSilent(boolean http2) throws Exception {
    Relay relay = closing(http2 ? Relay.tcp(server) : Relay.http(server));
    Manager manager =
        ready(
            builder(relay.kubeconfig())
                .timing(Timing.SILENCE_LIMIT, Duration.ofSeconds(2))
                .timing(Timing.REQUEST_TIMEOUT, Duration.ofSeconds(2))
                .timing(Timing.LIST_PAGE_TIMEOUT, Duration.ofSeconds(2)));
    List<String> heard = new CopyOnWriteArrayList<>();
    synced(manager, widgets, change -> heard.add(change.object().name()));
    relay.stall();
    putWidget("brief");
    admin.delete(widgetPath("brief"));
    putWidget("kept");
    // A relist would not have shown the one that came and went.
    eventually().until(() -> heard.equals(List.of("brief", "brief", "kept")));
  }

  @Test
  void givesUpOnAWatchThatGetsNoHeaders() throws Exception {
    Relay relay = httpRelay();
    Rule hang = relay.on(Match.watch("widgets")).times(1).inject(Fault.hang());
    Cache<Widget> cache =
        synced(
            ready(
                builder(relay.kubeconfig()).timing(Timing.REQUEST_TIMEOUT, Duration.ofSeconds(1))),
            widgets,
            Listener.NONE);
    putWidget("a");
    eventually().until(() -> names(cache).equals(List.of("a")));
    assertThat(hang.hits()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"410", "410 in the stream", "504", "empty watches", "garbage"})
  void listsAfreshAndAgreesWithTheServer(String fault) throws Exception {
    List.of("kept", "changed", "deleted", "replaced").forEach(this::putWidget);
    Relay relay = httpRelay();
    Set<String> heard = ConcurrentHashMap.newKeySet();
    Cache<Widget> cache =
        synced(
            ready(builder(relay.kubeconfig())),
            widgets.indexedBy("size", widget -> List.of("" + widget.size())),
            change -> {
              if (!change.initial()) {
                heard.add(
                    (change.before() == null ? "+" : change.after() == null ? "-" : "~")
                        + change.object().name());
              }
            });
    Rule down = relay.on(Match.resource("widgets")).inject(Fault.status(503));
    relay.cut();
    eventually().until(() -> down.hits() > 0);
    putWidget("changed", "{size: 2}");
    admin.delete(widgetPath("deleted"));
    admin.delete(widgetPath("replaced"));
    putWidget("replaced", "{size: 2}");
    assertThat(cache.freshness().state()).isEqualTo(Freshness.State.STALE);
    assertThat(names(cache)).hasSize(4);

    // Every watch from before these changes fails, so only a new list can show them.
    String lost =
        relay.calls().stream()
            .filter(Call::isWatch)
            .findFirst()
            .orElseThrow()
            .query("resourceVersion")
            .orElseThrow();
    relay
        .on(
            Match.watch("widgets")
                .and(call -> call.query("resourceVersion").equals(Optional.of(lost))))
        .inject(
            switch (fault) {
              case "410 in the stream" -> Fault.errorEvent(410);
              case "empty watches" -> Fault.reply(200, Map.of(), "");
              case "garbage" -> Fault.reply(200, Map.of(), "{\"type\":]");
              default -> Fault.status(Integer.parseInt(fault));
            });
    down.close();
    eventually().until(() -> heard.size() == 4 && cache.freshness().isCurrent());
    assertThat(heard).containsExactlyInAnyOrder("~changed", "-deleted", "-replaced", "+replaced");
    assertThat(cache.raw().byIndex("size", "1"))
        .extracting(RawObject::name)
        .containsExactly("kept");
    assertThat(cache.byIndex("size", "2")).hasSize(2);
  }

  @Test
  void aListEndsThoughEveryContinueTokenIsRefused() throws Exception {
    List.of("a", "b", "c").forEach(this::putWidget);
    Relay relay = httpRelay();
    Rule expired =
        relay.on(Match.list("widgets").and(Match.query("continue"))).inject(Fault.status(410));
    relay
        .on(Match.list("widgets"))
        .inject(Fault.rewriteTarget(target -> target.replace("limit=500", "limit=1")));
    Cache<Widget> cache = synced(ready(builder(relay.kubeconfig())), widgets, Listener.NONE);
    assertThat(names(cache)).containsExactly("a", "b", "c");
    assertThat(expired.hits()).isEqualTo(2);
    putWidget("d");
    eventually().until(() -> names(cache).contains("d"));
  }

  @Test
  @Tag("long")
  void aListThatOutlastsItsSnapshotEndsWithAConsistentCache() throws Exception {
    TestCluster own =
        closing(
            TestCluster.named("compacting")
                .flags("--watch-cache=false", "--etcd-compaction-interval=1s")
                .start());
    Admin writer = own.admin();
    String path = "/api/v1/namespaces/default/configmaps";
    List.of("a", "b", "c", "d")
        .forEach(name -> writer.create(path, "metadata: {name: " + name + "}"));
    Relay relay = closing(Relay.http(own));
    // The second page of every list comes after its snapshot has been compacted away.
    AtomicInteger slowPages = new AtomicInteger();
    AtomicBoolean afterFirstPage = new AtomicBoolean();
    relay
        .on(Match.list("configmaps"))
        .inject(
            Fault.rewriteTarget(
                target -> {
                  boolean first = !target.contains("continue=");
                  if (afterFirstPage.getAndSet(first) && !first) {
                    if (slowPages.incrementAndGet() == 2) {
                      writer.delete(path + "/a");
                      writer.patch(path + "/b", "data: {k: changed}");
                      writer.create(path, "metadata: {name: aa}");
                      writer.patch(path + "/d", "data: {k: changed}");
                    }
                    eventually()
                        .until(() -> writer.request("GET", target, Map.of(), "").code() == 410);
                  }
                  return target.replace("limit=500", "limit=2");
                }));

    List<Change> heard = new CopyOnWriteArrayList<>();
    Cache<ConfigMap> cache =
        synced(
            ready(builder(relay.kubeconfig())),
            Source.of(ConfigMap.class).inNamespace("default"),
            heard::add);

    assertThat(cache.raw().all())
        .extracting(RawObject::resourceVersion)
        .containsExactlyInAnyOrderElementsOf(
            writer.list(path).stream()
                .map(object -> object.at("/metadata/resourceVersion").asString())
                .toList());
    writer.delete(path + "/c");
    eventually().until(() -> heard.size() == 5);
    assertThat(heard).extracting(Change::initial).containsExactly(true, true, true, true, false);
    assertThat(names(cache)).containsExactly("aa", "b", "d");
    assertThat(slowPages).hasValue(2);
    assertThat(relay.calls()).noneMatch(call -> call.query("limit").equals(Optional.of("0")));
  }

  @Test
  void aBackgroundListThatFailsIsTriedAgain() throws Exception {
    List.of("a", "b").forEach(this::putWidget);
    Relay relay = httpRelay();
    Predicate<Call> laterPages = Match.list("widgets").and(Match.query("continue"));
    relay.on(laterPages).times(1).inject(Fault.status(410));
    Rule broken = relay.on(laterPages).inject(Fault.status(500, "out of order"));
    relay
        .on(Match.list("widgets"))
        .inject(Fault.rewriteTarget(target -> target.replace("limit=500", "limit=1")));
    Cache<Widget> cache =
        ready(builder(relay.kubeconfig())).cluster().watch("test", widgets, Listener.NONE);
    eventually().until(() -> broken.hits() > 1);
    assertThat(cache.freshness()).isEqualTo(new Freshness(Freshness.State.STALE, "out of order"));

    broken.close();
    eventually().until(() -> cache.freshness().isCurrent());
    assertThat(names(cache)).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{\"kind\":\"Status\",\"metadata\":{}}", "<html>", "{\"items\":["})
  void anAnswerThatIsNoListNeverReadsAsEmpty(String body) throws Exception {
    Relay relay = httpRelay();
    relay.on(Match.list("widgets")).inject(Fault.reply(200, Map.of(), body));
    Cache<Widget> cache =
        ready(builder(relay.kubeconfig())).cluster().watch("test", widgets, Listener.NONE);
    eventually().until(() -> cache.freshness().state() == Freshness.State.STALE);
    assertThatThrownBy(cache::all).isInstanceOf(IllegalStateException.class);
  }

  @Test
  @Tag("long")
  void rebuildsAfterEtcdIsRestored() throws Exception {
    TestCluster own = closing(TestCluster.named("restored").withOwnEtcd().start());
    String yaml = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {value: '%d'}}";
    own.admin().apply("default", yaml.formatted("before", 0));
    TestCluster.Snapshot snapshot = own.snapshot();
    // Far enough ahead that the restored server does not pass this version while it starts.
    IntStream.range(0, 150).forEach(i -> own.admin().apply("default", yaml.formatted("after", i)));
    Cache<ConfigMap> cache =
        synced(
            ready(builder(own.kubeconfig())),
            Source.of(ConfigMap.class).inNamespace("default"),
            Listener.NONE);
    assertThat(names(cache)).containsExactly("after", "before");
    snapshot.restore();
    eventually()
        .until(() -> names(cache).equals(List.of("before")) && cache.freshness().isCurrent());
  }

  @Test
  void waitsAsLongAsA429Asks() throws Exception {
    Relay relay = httpRelay();
    relay.on(Match.list("widgets")).times(1).inject(Fault.tooManyRequests(1));
    synced(ready(builder(relay.kubeconfig())), widgets, Listener.NONE);
    List<Call> lists = relay.calls().stream().filter(Match.list("widgets")).toList();
    assertThat(Duration.between(lists.get(0).time(), lists.get(1).time()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void saysWhichRightIsMissingAndRecovers() throws Exception {
    RbacRule list = RbacRule.of("contract.lull.dev", "widgets", "list").inNamespace(namespace);
    RbacRule.manifests("lister", key("lister"), List.of(list)).forEach(admin::apply);
    Manager.Builder builder =
        builder(server.kubeconfig(namespace, "lister")).add(controller((widget, context) -> {}));
    List<RbacRule> enough = builder.rbacRules();
    Manager manager = closing(builder.start());
    eventually()
        .untilAsserted(
            () ->
                assertThat(String.join("", manager.health().problems()))
                    .contains("cannot watch", "\"widgets\"", namespace));
    assertThat(manager.health().ready()).isFalse();
    assertThatThrownBy(() -> manager.awaitReady(Duration.ZERO))
        .hasMessageContaining("cannot watch");

    RbacRule.manifests("lister", key("lister"), enough).forEach(admin::apply);
    manager.awaitReady(PATIENCE);
    assertThat(manager.health().problems()).isEmpty();
  }

  @Test
  void outlastsItsDefinition() throws Exception {
    String kind = "Gadget";
    String gadget = "{apiVersion: contract.lull.dev/v1, kind: Gadget, metadata: {name: %s}}";
    Manager manager = ready(builder());
    Cache<RawObject> cache =
        manager
            .cluster()
            .watch("test", Source.of(Kind.of("contract.lull.dev/v1", kind)), Listener.NONE);
    for (String name : List.of("first", "second")) {
      eventually().until(() -> cache.freshness().state() == Freshness.State.NOT_SERVED);
      assertThat(manager.health().problems())
          .containsExactly("contract.lull.dev/v1 Gadget: not served by the cluster");
      String definition = admin.path(admin.apply(Widget.definition(kind)).get(0));
      admin.apply(namespace, gadget.formatted(name));
      eventually().until(() -> cache.freshness().isCurrent() && names(cache).equals(List.of(name)));
      admin.delete(definition);
      eventually().until(() -> admin.find(definition).isEmpty());
    }
  }

  @Test
  void aStaleCacheCausesNoDelete() throws Exception {
    putWidget("a");
    Relay relay = httpRelay();
    CompletableFuture<Cluster> access = new CompletableFuture<>();
    Manager manager =
        ready(
            builder(relay.kubeconfig())
                .add(
                    controller(
                        declaration -> declaration.owns(configMaps),
                        (widget, context) -> access.complete(context.cluster()))));
    Cluster cluster = access.get();
    ConfigMap child = cluster.apply(ConfigMap.of(namespace, "child", "x"));
    Rule denied = relay.on(Match.watch("widgets")).inject(Fault.status(403));
    relay.cut();
    eventually().until(() -> denied.hits() > 0 && !manager.health().ready());
    assertThatThrownBy(() -> cluster.delete(child)).hasMessageContaining("is not deleted while");
    assertThat(meters.get("lull_informer_staleness_seconds").gauges())
        .anyMatch(gauge -> gauge.value() > 0);

    denied.close();
    manager.awaitReady(PATIENCE);
    cluster.delete(child);
    assertThat(admin.find(configMapPath("child"))).isEmpty();
  }
}
