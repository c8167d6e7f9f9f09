package dev.lull.internal.discovery;

import static dev.lull.internal.discovery.FakeServer.aggregated;
import static dev.lull.internal.discovery.FakeServer.group;
import static dev.lull.internal.discovery.FakeServer.resource;
import static dev.lull.internal.discovery.FakeServer.version;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.ApiResource;
import dev.lull.model.Kind;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogFetcherTest {
  private static final Kind POD = Kind.of("v1", "Pod");
  private static final Kind A = Kind.of("a/v1", "Thing");
  private static final Kind B = Kind.of("b/v1", "Thing");
  private static final String THINGS = version("v1", resource("things", "Thing"));

  private final FakeServer server = new FakeServer();
  private CatalogFetcher fetcher;
  private ApiCatalog catalog = ApiCatalog.unknown();

  @BeforeEach
  void serveTwoGroups() {
    server.serveAggregated("/api", FakeServer.CORE);
    server.serveAggregated("/apis", aggregated(group("a", THINGS), group("b", THINGS)));
    fetcher = new CatalogFetcher(server.calls());
  }

  @AfterEach
  void close() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"v2", "v2beta1"})
  void anUnchangedClusterCostsTwo304s(String format) {
    server.serveAggregated("/api", format, FakeServer.CORE);
    server.serveAggregated("/apis", format, aggregated(group("a", THINGS)));
    ApiCatalog first = fetch();
    server.log.clear();

    assertThat(fetch()).isEqualTo(first);
    assertThat(server.log).containsExactly("/apis 304", "/api 304");
    assertThat(catalog.resources()).extracting(ApiResource::kind).containsExactly(POD, A);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'version':'v1','freshness':'Stale'}",
        "{'version':'v1','resources':7}",
        "{'version':'v1','resources':[null]}",
        "{'version':'v1','resources':[{'resource':'things'}]}",
        "{'version':'v1','resources':[{'resource':'..','scope':'Cluster'}]}",
        "{'version':'v1','resources':[{'resource':'x','scope':'Cluster','verbs':[null]}]}"
      })
  void aStaleOrMalformedVersionKeepsItsResourcesThrough304s(String bad) {
    fetch();
    server.serveAggregated("/apis", aggregated(group("a", bad), group("b", THINGS)));
    fetch();
    fetch();

    assertOnlyAIsStale();
  }

  @Test
  void aGroupThatIsNoLongerListedIsCertainlyGone() {
    fetch();
    server.serveAggregated("/apis", aggregated(group("b", THINGS)));

    assertThat(fetch().find(A)).isEmpty();
    assertThat(catalog.doubt(A)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{}", "{'items':[", "{'items':[1]}", "<html>"})
  void aMalformedRootPutsEverythingInDoubtAndLosesNothing(String bad) {
    ApiCatalog good = fetch();
    server.serveAggregated("/apis", bad);

    assertThat(fetch().failure().orElseThrow()).contains("/apis is malformed");
    assertThat(catalog.groupVersions()).isEqualTo(good.groupVersions());
    assertThat(catalog.doubt(Kind.of("never/v1", "Seen"))).isPresent();
  }

  @Test
  void whatAStartingServerLeavesOutIsNotGone() {
    server.serve("/readyz", 500, "[+]ping ok\n[-]poststarthook/crd-informer-synced failed");
    assertThat(fetch().failure()).contains("The API server is still starting");
    server.serve("/readyz", 500, "[-]etcd failed\n[+]poststarthook/crd-informer-synced ok");
    assertThat(fetch().failure()).isEmpty();

    server.serve("/readyz", 500, "[-]poststarthook/crd-informer-synced failed");
    server.serveAggregated("/apis", aggregated());
    assertThat(fetch().find(A)).isPresent();
    assertThat(catalog.doubt(A)).isPresent();

    server.serve("/readyz", 403, "");
    assertThat(fetch().find(A)).isEmpty();
    assertThat(catalog.doubt(A)).isEmpty();
  }

  @Test
  void aRootPastALimitIsRefused() {
    server.serveAggregated("/apis", aggregated(" ".repeat(DocumentSource.MAX_AGGREGATED_BYTES)));
    assertThat(fetch().failure().orElseThrow()).contains("larger than");

    server.serveAggregated("/apis", "[".repeat(100_000));
    assertThat(fetch().failure().orElseThrow()).contains("malformed");

    server.serveLegacy(names(DiscoveryDocuments.MAX_GROUP_VERSIONS + 1));
    assertThat(fetch().failure().orElseThrow()).contains("more than 5000 group-versions");
  }

  @Test
  void theCoreGroupFailsAlone() {
    fetch();
    server.serve("/api", 403, "{'message':'no entry'}");

    assertThat(fetch().stale()).isEqualTo(Map.of("v1", "no entry"));
    assertThat(catalog.find(POD)).isPresent();
    assertThat(catalog.doubt(A)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"503, HTTP 503", "404, HTTP 404", "302, HTTP 302", "200, malformed"})
  void aLegacyVersionFailsAloneAndRecovers(int code, String reason) {
    server.serveLegacy(List.of("a", "b"));
    fetch();
    server.serve("/apis/a/v1", code, "{}");

    assertThat(fetch().doubt(A).orElseThrow()).contains(reason);
    assertOnlyAIsStale();

    server.serveLegacy(List.of("a", "b"));
    assertThat(fetch().stale()).isEmpty();
  }

  @Test
  void anEndlessOrSilentLegacyVersionFailsAlone() {
    server.serveLegacy(List.of("a", "b"));
    fetch();
    server.serveEndless("/apis/a/v1");
    assertThat(fetch().doubt(A).orElseThrow()).contains("larger than");
    assertOnlyAIsStale();

    server.hold("/apis/a/v1");
    server.timings.put(Timing.REQUEST_TIMEOUT, Duration.ofSeconds(1));
    fetcher = new CatalogFetcher(server.calls());
    assertThat(fetch().doubt(A).orElseThrow()).contains("took more than 1000 ms");
    assertOnlyAIsStale();
  }

  @Test
  void legacyVersionsAreFetchedEightAtATime() throws Exception {
    List<String> groups = names(30);
    server.serveLegacy(groups);
    List<CountDownLatch> gates =
        groups.stream().map(group -> server.hold("/apis/" + group + "/v1")).toList();
    CompletableFuture<ApiCatalog> fetched = new CompletableFuture<>();
    server.scope.run("test", () -> fetched.complete(fetch()));

    await()
        .during(Duration.ofMillis(100))
        .until(() -> server.hanging.get() == CatalogFetcher.PARALLELISM);
    gates.forEach(CountDownLatch::countDown);

    assertThat(fetched.get().resources()).hasSize(31);
  }

  @Test
  void legacySubresourcesJoinTheirParentEvenIfItIsMissing() {
    server.serveLegacy(List.of("a"));
    server.serve(
        "/apis/a/v1",
        200,
        """
        {'resources':[
          {'name':'things/status','kind':'Thing','namespaced':true},
          {'name':'things','kind':'Thing','namespaced':true,'verbs':['list']},
          {'name':'pods/cpu','kind':'Metric','namespaced':true}]}
        """);

    assertThat(fetch().versions("a", "Thing"))
        .containsExactly(new ApiResource(A, "things", true, Set.of("list"), Set.of("status")));
    assertThat(catalog.versions("a", "Metric")).isEmpty();
    ApiGroupVersion.Entry pods = catalog.groupVersion("a/v1").orElseThrow().entries().get(1);
    assertThat(pods.resource()).isEqualTo("pods");
    assertThat(pods.subresources()).extracting("subresource").containsExactly("cpu");
  }

  @Test
  void aGroupsNameStaysOneStepOfThePath() {
    server.serveLegacy(List.of("a?b#c"));
    server.serve("/apis/a%3Fb%23c/v1", 200, "{'resources':[]}");
    fetch();

    assertThat(server.log).contains("/apis/a%3Fb%23c/v1 200");
  }

  @Test
  void forAnExtensionOnly503AndSilenceAreFailures() {
    DocumentSource source = new DocumentSource(server.calls(), () -> {});
    Duration limit = Duration.ofSeconds(60);
    assertThat(source.aggregated(limit).orElseThrow().find(A)).isPresent();
    for (int code : List.of(200, 302, 401, 404, 406, 500)) {
      server.serve("/apis", code, "anything");
      assertThat(source.aggregated(limit)).as("HTTP %s", code).isEmpty();
    }
    server.serve("/apis", 503, "");
    assertThatThrownBy(() -> source.aggregated(limit)).hasMessageContaining("503");
    server.hold("/apis");
    assertThatThrownBy(() -> source.aggregated(Duration.ofMillis(20)))
        .hasMessageContaining("took more than");
  }

  private void assertOnlyAIsStale() {
    assertThat(catalog.stale()).containsOnlyKeys("a/v1");
    assertThat(catalog.find(A)).isPresent();
    assertThat(catalog.find(B)).isPresent();
    assertThat(catalog.doubt(B)).isEmpty();
  }

  private ApiCatalog fetch() {
    catalog = fetcher.fetch(catalog);
    return catalog;
  }

  private static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(i -> "g" + i).toList();
  }
}
