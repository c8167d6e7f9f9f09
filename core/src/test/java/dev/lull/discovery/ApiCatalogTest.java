package dev.lull.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.discovery.ApiGroupVersion.Entry;
import dev.lull.discovery.ApiGroupVersion.ResponseKind;
import dev.lull.model.Kind;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiCatalogTest {
  private static final Entry EVENTS = entry("events", "Event", "ev");
  private static final Entry SITES = entry("sites", "Site", "events");
  private static final ApiCatalog CATALOG =
      ApiCatalog.of(
          List.of(
              ApiGroupVersion.current("", "v1", List.of(EVENTS)),
              ApiGroupVersion.current("shop.test", "v2", List.of(SITES)),
              ApiGroupVersion.current(
                  "shop.test", "v1", List.of(SITES, entry("carts", "Cart", "ct"))),
              ApiGroupVersion.unknown("shop.test", "v0", "down"),
              ApiGroupVersion.current("events.k8s.io", "v1", List.of(EVENTS))));

  @ParameterizedTest
  @CsvSource({
    "Site, shop.test/v2 Site",
    "SITES, shop.test/v2 Site",
    "sites.shop.test, shop.test/v2 Site",
    "site.v1.shop.test, shop.test/v1 Site",
    "ct, shop.test/v1 Cart",
    "ev.events.k8s.io, events.k8s.io/v1 Event",
    "events.v1., v1 Event",
    "events, v1 Event; events.k8s.io/v1 Event; shop.test/v2 Site",
    "sites.other.test, ''",
    "'', ''"
  })
  void namesResolveAsInKubectl(String name, String kinds) {
    assertThat(spelled(CATALOG.resolve(name))).isEqualTo(kinds);
  }

  @Test
  void eachKindIsListedOnceAtTheBestVersionThatHasIt() {
    assertThat(spelled(CATALOG.resources()))
        .isEqualTo("v1 Event; shop.test/v2 Site; shop.test/v1 Cart; events.k8s.io/v1 Event");
    assertThat(spelled(CATALOG.versions("shop.test", "Site")))
        .isEqualTo("shop.test/v2 Site; shop.test/v1 Site");
  }

  @Test
  void doubtIsAsNarrowAsTheFailure() {
    assertThat(CATALOG.doubt(Kind.of("shop.test/v0", "Any"))).contains("down");
    assertThat(CATALOG.doubt(Kind.of("shop.test/v1", "Any"))).isEmpty();
    assertThat(CATALOG.doubtAboutGroup("shop.test")).contains("down");
    assertThat(CATALOG.doubtAboutGroup("")).isEmpty();
    assertThat(CATALOG.failed("cut off").doubtAboutGroup("")).contains("cut off");
  }

  private static String spelled(List<ApiResource> resources) {
    return resources.stream().map(each -> each.kind().toString()).collect(Collectors.joining("; "));
  }

  private static Entry entry(String plural, String kind, String shortName) {
    return new Entry(
        plural,
        new ResponseKind("", "", kind),
        "Cluster",
        "",
        null,
        List.of(shortName),
        null,
        null);
  }
}
