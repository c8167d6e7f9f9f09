package dev.lull.controllers.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.lull.controllers.discovery.ApiComparison.Difference;
import dev.lull.controllers.discovery.ApiComparison.Doubt;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.ApiGroupVersion.Entry;
import dev.lull.discovery.ApiGroupVersion.ResponseKind;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The parts that need no server. */
class DecisionsTest {
  private static final DiscoverySettings SETTINGS = DiscoverySettings.DEFAULT;
  private static final DiscoveryDocuments DOCUMENTS =
      new DiscoveryDocuments(
          List.of(
              serving("v1", "Pod"),
              serving("a/v1", "Ant"),
              ApiGroupVersion.unknown("b", "v1", "down")));

  @Test
  void versionsSortAsKubernetesDocumentsIt() {
    List<String> ordered =
        List.of(
            "v10",
            "v2",
            "v1",
            "v11beta2",
            "v10beta3",
            "v3beta1",
            "v12alpha1",
            "v11alpha2",
            "foo1",
            "foo10");
    List<String> shuffled = new ArrayList<>(ordered);
    Collections.shuffle(shuffled, new Random(1));
    shuffled.sort(GroupVersionMerge.VERSION_ORDER);

    assertThat(shuffled).isEqualTo(ordered);
  }

  @Test
  void aFlappingApiServiceSlowsToOneCheckAMinuteAndThenRecovers() {
    CheckSchedule schedule =
        CheckSchedule.first(Duration.ZERO, SETTINGS).checked(Duration.ZERO, SETTINGS);
    List<Long> checks = new ArrayList<>();
    for (Duration now = Duration.ZERO; now.toSeconds() < 200; now = now.plusMillis(100)) {
      if (schedule.due().compareTo(now) <= 0) {
        checks.add(now.toSeconds());
        schedule = schedule.checked(now, SETTINGS);
      }
      schedule = schedule.changed(now, SETTINGS);
    }
    assertThat(checks).containsExactly(1L, 3L, 7L, 15L, 31L, 63L, 123L, 183L);

    Duration later = Duration.ofSeconds(303);
    CheckSchedule calm = schedule.checked(schedule.due(), SETTINGS).checked(later, SETTINGS);
    assertThat(calm.due()).isEqualTo(later.plusMinutes(1));
    assertThat(calm.changed(later, SETTINGS).due()).isEqualTo(later.plusSeconds(1));
  }

  @Test
  void anOrdinaryServiceIsReachedByItsNameInTheCluster() {
    ApiService.Spec spec =
        new ApiService.Spec(
            "a", "v1", new ApiService.ServiceReference("ns", "api", 0), "", false, 1, 1);
    Service service = new Service(Metadata.named("ns", "api"), new Service.Spec("ClusterIP", "x"));
    JsonNode config =
        Json.object(ServiceEndpoint.of(spec, Optional.of(service)).access(SETTINGS).yaml());

    assertThat(config.at("/clusters/0/cluster"))
        .hasToString("{\"server\":\"https://api.ns.svc:443\",\"tls-server-name\":\"api.ns.svc\"}");
    assertThat(config.at("/users/0/user")).hasToString("{}");
    assertThatThrownBy(() -> ServiceEndpoint.of(spec, Optional.empty()).access(SETTINGS))
        .hasMessage("The Service ns/api does not exist");
  }

  @Test
  void unusableSettingsAreRefusedByName() {
    Path absent = Path.of("no-such.crt");
    assertThatThrownBy(() -> SETTINGS.withClientCertificate(absent, absent))
        .hasMessageContaining("certificate no-such.crt is not a readable file");
    assertThatThrownBy(() -> SETTINGS.withTimes(Duration.ZERO, Duration.ZERO, Duration.ZERO))
        .hasMessageContaining("interval must be above zero");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apis           | ''                                    | 200 | "APIGroupList"
          apis           | text/html, */*;q=0.8                  | 200 | "APIGroupList"
          apis           | AGG;v=v3, AGG;v=v2beta1, AGG;v=v2     | 200 | k8s.io/v2beta1"
          apis           | application/json;q=0.5, AGG; v=v2     | 200 | k8s.io/v2"
          apis           | application/yaml                      | 406 | NotAcceptable
          api            | application/json                      | 200 | "versions":["v1"]
          apis/a         | AGG;v=v2, application/json            | 200 | "APIGroup"
          apis/b/v1      | ''                                    | 503 | b/v1 is stale: down
          apis/a/v2      | ''                                    | 404 | NotFound
          apis/a/v1/ants | ''                                    | 404 | no proxy
          api/v1/v1      | ''                                    | 404 | no proxy
          """)
  void requestsGetTheDocumentThatTheyAskFor(String path, String accept, int status, String part) {
    DiscoveryReply reply =
        DOCUMENTS.get(
            Splitter.on('/').splitToList(path),
            accept.replace(
                "AGG", "application/json;as=APIGroupDiscoveryList;g=apidiscovery.k8s.io"),
            "");

    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.body()).contains(part);
  }

  @Test
  void onlyTheSameDocumentsETagGives304() {
    List<String> apis = List.of("apis");
    String accept = DiscoveryFormat.V2.contentType();
    DiscoveryReply first = DOCUMENTS.get(apis, accept, "");
    String etag = first.headers().get("ETag");

    assertThat(first.headers()).containsEntry("Content-Type", accept);
    assertThat(DOCUMENTS.get(apis, accept, "\"other\", W/" + etag))
        .isEqualTo(new DiscoveryReply(304, first.headers(), ""));
    assertThat(DOCUMENTS.get(apis, "", etag).status()).isEqualTo(200);
    assertThat(
            new DiscoveryDocuments(List.of(serving("a/v1", "Ant")))
                .get(apis, accept, etag)
                .status())
        .isEqualTo(200);
  }

  @Test
  void aComparisonTellsMissingFromUnknown() {
    ApiGroupVersion pods = serving("v1", "Pod");
    ApiCatalog hub = ApiCatalog.of(List.of(pods, serving("a/v2", "Ant"), serving("b/v1", "Bee")));
    ApiCatalog east =
        ApiCatalog.of(
            List.of(pods, serving("a/v1", "Ant"), ApiGroupVersion.unknown("b", "v1", "down")));
    ApiCatalog west = ApiCatalog.unknown().failed("refused");

    ApiComparison all = ApiComparison.of(ImmutableMap.of("hub", hub, "east", east, "west", west));

    assertThat(all.differences())
        .containsExactly(
            new Difference(
                Kind.of("a/v2", "Ant"), List.of("hub"), List.of("east"), List.of("west")),
            new Difference(
                Kind.of("a/v1", "Ant"), List.of("east"), List.of("hub"), List.of("west")));
    assertThat(all.doubts())
        .containsExactly(new Doubt("east", "b/v1", "down"), new Doubt("west", "", "refused"));
    assertThat(ApiComparison.of(Map.of("hub", hub, "west", west)).differences()).isEmpty();
  }

  private static ApiGroupVersion serving(String apiVersion, String name) {
    Kind kind = Kind.of(apiVersion, name);
    String plural = name.toLowerCase(Locale.ROOT) + "s";
    Entry entry =
        new Entry(plural, new ResponseKind("", "", name), "Cluster", "", null, null, null, null);
    return ApiGroupVersion.current(kind.group(), kind.version(), List.of(entry));
  }
}
