package dev.lull.agent.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.lull.Health;
import dev.lull.agent.view.FleetView;
import dev.lull.model.Json;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class StatusPageTest {
  @AutoClose private final PageServer server = new PageServer();
  private final PageClient client = new PageClient(server.url());

  @Test
  void everyFileThatThePageNamesIsServedUnderThePolicy() {
    Pattern reference = Pattern.compile("\"(?:page|\\.)/([\\w.]+)\"");
    Set<String> seen = new HashSet<>();
    Deque<String> paths = new ArrayDeque<>(List.of("/"));
    while (!paths.isEmpty()) {
      String path = paths.pop();
      PageClient.Answer answer = client.get(path);
      assertThat(answer.status()).as(path).isEqualTo(200);
      assertThat(answer.head())
          .contains("default-src 'none'", "frame-ancestors 'none'", "trusted-types 'none'")
          .contains("nosniff")
          .doesNotContain("unsafe-", "text/plain");
      assertThat(answer.body().replace("http://www.w3.org/2000/svg", "")).doesNotContain("://");
      reference
          .matcher(answer.body())
          .results()
          .map(found -> "/page/" + found.group(1))
          .filter(seen::add)
          .forEach(paths::add);
    }
    assertThat(seen).contains("/page/page.css", "/page/icon.svg", "/page/dom.js");
  }

  @Test
  void thePageHasASignForEveryState() {
    String script = client.get("/page/states.js").body();
    for (FleetView.State state : FleetView.State.values()) {
      assertThat(script).contains(state + ": { sign:");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/page/", "/page/StatusPage.class", "/page/../page/page.js", "/page.js"})
  void nothingElseOnTheClasspathIsServed(String path) {
    assertThat(client.get(path).status()).isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/page/page.js", "/page/overview", "/page/details?member=east"})
  void aForeignHostAndAWriteAreRefused(String path) {
    assertThat(client.send("GET", path, "localhost:9000").status()).isEqualTo(200);
    assertThat(client.send("GET", path, "example.com").status()).isEqualTo(403);
    assertThat(client.send("POST", path, "localhost").status()).isEqualTo(405);
  }

  @Test
  void theGridIsSentOnlyWhenItHasChanged() {
    server.holds(MadeUpFleet.small());
    JsonNode fleet = client.json("/page/overview").path("fleet");
    assertThat(fleet.at("/grid/placements/1/states").toString())
        .isEqualTo("[\"Ready\",\"Unreachable\",\"Failed\"]");
    String again = "/page/overview?have=" + fleet.path("version").asString();

    server.holds(Lists.reverse(MadeUpFleet.small().toList()).stream());
    assertThat(client.json(again).path("fleet").has("grid")).isFalse();

    server.holds(MadeUpFleet.small().skip(1), MadeUpFleet.unreachable("east", "Timed out"));
    assertThat(client.json(again).at("/fleet/grid/members/0/cause").asString())
        .isEqualTo("Timed out");
  }

  @Test
  void anUnreadableObjectIsNamedAndHarmsNoOther() {
    server.holds(
        MadeUpFleet.small(),
        MadeUpFleet.raw(
            "ClusterResourcePlacement",
            Json.object("{\"metadata\": {\"name\": \"odd\"}, \"status\": {\"revision\": []}}")));
    JsonNode grid = client.json("/page/overview").at("/fleet/grid");
    assertThat(grid.path("placements")).hasSize(3);
    assertThat(grid.at("/unreadable/0").asString()).isEqualTo("ClusterResourcePlacement odd");
  }

  @Test
  void detailsAreOfWhatWasAskedFor() {
    server.holds(MadeUpFleet.small());
    assertThat(client.json("/page/details?placement=shop%2Fweb").at("/row/kind").asString())
        .isEqualTo("ResourcePlacement");
    assertThat(
            client
                .json("/page/details?placement=shop&member=west")
                .at("/status/failedPlacements/0/message")
                .asString())
        .isEqualTo(MadeUpFleet.QUOTA);
    assertThat(client.get("/page/details?member=north").body())
        .contains("Connection refused", "\"env\":\"prod\"")
        .doesNotContain("for no page");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "member=x", "placement=web", "placement=shop&member=x"})
  void whatIsNotThereIsAbsent(String query) {
    server.holds(MadeUpFleet.small());
    assertThat(client.json("/page/details?" + query).path("type").asString()).isEqualTo("Absent");
  }

  @ParameterizedTest
  @CsvSource({
    "placement=shop&from=1&to=2, web:2",
    "placement=shop&from=1&to=9, shop has no stored revision 9",
    "placement=shop&from=one&to=2, given by its number",
    "placement=absent&from=1&to=2, not on the hub"
  })
  void aComparisonHasTheChangesOrSaysWhyNot(String query, String expected) {
    server.holds(MadeUpFleet.small());
    assertThat(client.json("/page/diff?" + query).toString()).contains(expected);
  }

  @Test
  void whatAClosedConnectionCountedStaysButWhatItCachedGoes() {
    for (int connection = 1; connection <= 2; connection++) {
      Counter requests =
          server.meters.counter("rest_client_requests", "method", "GET", "host", "east");
      requests.increment(7);
      Gauge cached = Gauge.builder("lull_informer_objects", () -> 5).register(server.meters);
      assertThat(client.json("/page/overview").at("/figures/cached/total").asInt()).isEqualTo(5);
      server.meters.remove(requests);
      server.meters.remove(cached);

      JsonNode figures = client.json("/page/overview").path("figures");
      assertThat(figures.at("/requests/total").asInt()).isEqualTo(7 * connection);
      assertThat(figures.at("/cached/total").asInt()).isZero();
    }
  }

  @Test
  void longListsAreCutAndKeepTheirTotals() {
    server.health = new Health(true, true, Collections.nCopies(300, "stale"));
    for (int i = 1; i <= 10; i++) {
      server.meters.counter("lull_writes_sent", "verb", "v" + i, "controller", "a").increment(i);
      server.meters.counter("lull_writes_sent", "verb", "v" + i, "controller", "b").increment(i);
    }
    JsonNode overview = client.json("/page/overview");
    assertThat(overview.at("/replica/problems")).hasSize(20);
    assertThat(overview.at("/replica/problemTotal").asInt()).isEqualTo(300);
    assertThat(overview.at("/figures/writesSent/total").asInt()).isEqualTo(110);
    assertThat(overview.at("/figures/writesSent/parts").findValuesAsString("value"))
        .containsExactly("20", "18", "16", "14", "12");
  }
}
