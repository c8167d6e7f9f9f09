package dev.lull.controllers.discovery;

import static dev.lull.controllers.discovery.Hub.SOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cluster's catalog, against real servers. */
class FollowingApisTest {
  private static final Kind DEPLOYMENT = Kind.of("apps/v1", "Deployment");

  private final TestCluster cluster = Hub.cluster();
  private final Admin admin = cluster.admin();

  @WithBackend
  void anUnchangedClusterCostsTwo304s(String backend) {
    try (Manager manager = Hub.builder(backend, cluster.kubeconfig()).start()) {
      SOON.untilAsserted(() -> assertRefreshCostsTwo304s(manager.cluster(), cluster));

      assertThat(manager.cluster().apis().resolve("deploy"))
          .extracting(ApiResource::kind)
          .containsExactly(DEPLOYMENT);
    }
  }

  @WithBackend
  void onlyARealChangeToACrdRefreshes(String backend) {
    String group = backend + ".follow.test";
    try (Relay relay = Relay.http(cluster);
        Manager manager = Hub.builder(backend, relay.kubeconfig()).start()) {
      Cluster hub = manager.cluster();
      followCrd(hub, admin, group);
      long settled = awaitRest(relay);

      for (int i = 0; i < 20; i++) {
        admin.patch(Hub.crdPath(group), "metadata: {annotations: {round: 'r" + i + "'}}");
      }

      assertThat(awaitRest(relay)).isEqualTo(settled);
      admin.delete(Hub.crdPath(group));
      SOON.until(() -> hub.apis().versions(group, "Gadget").isEmpty());
    }
  }

  @WithBackend
  void discoveryThatLagsBehindACrdIsFetchedAgain(String backend) {
    String group = backend + ".lag.test";
    Map<String, String> aggregated = Map.of("Content-Type", DiscoveryFormat.V2.contentType());
    String old =
        admin
            .request("GET", "/apis", Map.of("Accept", DiscoveryFormat.V2.contentType()), "")
            .body();
    try (Relay relay = Relay.http(cluster);
        Manager manager = Hub.builder(backend, relay.kubeconfig()).start()) {
      Cluster hub = manager.cluster();
      hub.followApis("test", () -> {});
      SOON.until(() -> hub.apis().failure().isEmpty() && manager.health().problems().isEmpty());
      awaitRest(relay);
      // A new CRD changes three times at most, so its changes alone cannot outlast these replies.
      relay.on(Match.path("/apis")).times(4).inject(Fault.reply(200, aggregated, old));
      admin.apply(Hub.crd(group, "v1"));

      SOON.until(() -> !hub.apis().versions(group, "Gadget").isEmpty());
    } finally {
      admin.delete(Hub.crdPath(group));
    }
  }

  @Tag("long")
  @WithBackend
  void aServerThatIsStillStartingNeverSeemsToHaveLostACrd(String backend) {
    Kind gadget = Kind.of("restart.test/v1", "Gadget");
    List<ApiCatalog> wrong = new CopyOnWriteArrayList<>();
    try (TestCluster own = TestCluster.named("restarting").start();
        Manager manager =
            Hub.builder(backend, own.kubeconfig())
                .timing(Timing.DISCOVERY_MIN_INTERVAL, Duration.ofMillis(5))
                .timing(Timing.DISCOVERY_REFRESH, Duration.ofMillis(5))
                .start()) {
      Cluster hub = manager.cluster();
      own.admin().apply(Hub.crd(gadget.group(), "v1"));
      SOON.until(() -> hub.refreshApis().find(gadget).isPresent());
      hub.followApis(
          "test",
          () ->
              Optional.of(hub.apis()).filter(c -> c.find(gadget).isEmpty()).ifPresent(wrong::add));

      own.restart();

      SOON.until(() -> hub.refreshApis().doubt(gadget).isEmpty());
      assertThat(wrong).isEmpty();
    }
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"1.25.3, official", "1.25.3, fabric8", "1.29.4, official", "1.29.4, fabric8"})
  void anOlderServerWorksAsHubAndAsMember(String version, String backend) throws Exception {
    TestCluster old =
        TestCluster.named("discovery-" + version.replace('.', '-')).version(version).shared();
    try (ExtensionServer server = ExtensionServer.legacy(old.admin());
        Hub hub = new Hub(backend, old, Hub.ON_CHANGE)) {
      server.register("a.test/v1", "Ant");
      followCrd(hub.manager.cluster(), old.admin(), backend + ".hub.test");
      hub.awaitShown("a.test/v1", "Current [ants, orphans]");
      hub.awaitShown(backend + ".hub.test/v2", "Current [gadgets]");
      SOON.untilAsserted(
          () ->
              assertThat(Json.object(hub.get("/apis", DiscoveryFormat.LEGACY).body()).get("groups"))
                  .isEqualTo(old.admin().get("/apis").get("groups")));
    }
    try (Manager manager = Hub.builder(backend, cluster.kubeconfig()).start()) {
      Cluster member = manager.cluster().connect("old", old.kubeconfig().access());
      assertThat(member.serverVersion()).startsWith("v" + version);
      SOON.until(() -> member.refreshApis().stale().isEmpty());
      if (version.startsWith("1.29")) {
        SOON.untilAsserted(() -> assertRefreshCostsTwo304s(member, old));
      }
      followCrd(member, old.admin(), backend + ".member.test");
      Cache<RawObject> deployments = member.watch("test", Source.of(DEPLOYMENT), Listener.NONE);
      SOON.until(() -> deployments.freshness().isCurrent());

      assertThat(
              ApiComparison.of(
                      ImmutableMap.of("hub", manager.cluster().refreshApis(), "old", member.apis()))
                  .differences())
          .contains(
              new ApiComparison.Difference(
                  Kind.of("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"),
                  List.of("hub"),
                  List.of("old"),
                  List.of()))
          .noneMatch(each -> each.kind().equals(DEPLOYMENT));
    }
  }

  /** Adds a CRD and then a version of it, and waits until the catalog has followed by itself. */
  private static void followCrd(Cluster following, Admin admin, String group) {
    AtomicReference<List<String>> heard = new AtomicReference<>(List.of());
    following.followApis(
        "test",
        () ->
            heard.set(
                following.apis().versions(group, "Gadget").stream()
                    .map(each -> each.kind().version())
                    .toList()));
    admin.apply(Hub.crd(group, "v1"));
    SOON.until(heard::get, List.of("v1")::equals);
    admin.apply(Hub.crd(group, "v1", "v2"));
    SOON.until(heard::get, List.of("v2", "v1")::equals);
  }

  private static void assertRefreshCostsTwo304s(Cluster refreshed, TestCluster server) {
    refreshed.refreshApis();
    AuditLog log = server.audit().mark();
    refreshed.refreshApis();
    assertThat(log.requests()).extracting(Request::code).containsExactly(304, 304);
  }

  /** Waits until no more fetches come, and counts them. */
  @CanIgnoreReturnValue
  private static long awaitRest(Relay relay) {
    LongSupplier count = () -> relay.calls().stream().filter(Match.path("/apis")).count();
    AtomicLong last = new AtomicLong(-1);
    SOON.during(Duration.ofMillis(500))
        .until(() -> last.getAndSet(count.getAsLong()) == last.get());
    return last.get();
  }
}
