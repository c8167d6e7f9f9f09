package dev.lull.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelayFaultTest {
  private final TestCluster cluster = TestCluster.shared("default");
  private final Admin admin = cluster.admin();
  private final String maps = "/api/v1/namespaces/" + admin.newNamespace() + "/configmaps";
  private final Relay relay = Relay.http(cluster);
  private final RelayClient client = new RelayClient(cluster, relay.kubeconfig());

  @AfterEach
  void closeRelay() {
    relay.close();
  }

  @Test
  void answersTheChosenRequestsInPlaceOfTheServer() {
    AuditLog log = cluster.audit().mark();
    Rule busy =
        relay.on(Match.list("configmaps")).after(1).times(2).inject(Fault.tooManyRequests(3));
    List<HttpResponse<String>> replies = Stream.generate(() -> client.get(maps)).limit(4).toList();

    assertThat(replies).extracting(HttpResponse::statusCode).containsExactly(200, 429, 429, 200);
    assertThat(replies.get(1).headers().firstValue("Retry-After")).hasValue("3");
    assertThat(busy.hits()).isEqualTo(2);
    assertThat(log.lists()).hasSize(2);
    assertThat(relay.calls()).hasSize(4);
    assertThat(relay.calls().toString()).doesNotContain(relay.kubeconfig().token());
  }

  @Test
  void kubectlUnderstandsAnInjectedStatus() {
    relay.on(Match.any()).inject(Fault.status(403, "not today"));
    assertThatThrownBy(() -> cluster.kubectl("--server=" + relay.url(), "get", "--raw", maps))
        .hasMessageContaining("(Forbidden): not today");
  }

  @Test
  void endsAWatchWithAnErrorEvent() throws Exception {
    relay.on(Match.watch("configmaps")).inject(Fault.errorEvent(410));
    RelayClient.Watch watch = client.watch(maps);
    assertThat(watch.response.statusCode()).isEqualTo(200);
    assertThat(watch.next()).contains("\"ERROR\"", "\"Expired\"", "410");
    assertThat(watch.next()).isEqualTo(RelayClient.Watch.END);
  }

  @Test
  void aHungRequestMeetsTheNextRuleWhenReleased() {
    Rule hang = relay.on(Match.list("configmaps")).inject(Fault.hang());
    CompletableFuture<HttpResponse<String>> reply = client.begin(maps);
    await().until(() -> hang.hits() == 1);
    relay.on(Match.list("configmaps")).inject(Fault.status(403));
    assertThat(client.get(maps + "/other").statusCode()).isEqualTo(404);
    assertThat(reply).isNotDone();

    hang.close();
    assertThat(reply.join().statusCode()).isEqualTo(403);
    relay.heal();
    assertThat(client.get(maps).statusCode()).isEqualTo(200);
  }

  @Test
  void aWriteLandsThoughItsReplyIsDropped() {
    relay.on(Match.write("configmaps")).inject(Fault.dropReply());
    assertThatThrownBy(() -> client.create(maps, "unsure")).hasCauseInstanceOf(IOException.class);
    assertThat(admin.find(maps + "/unsure")).isPresent();
  }

  @Test
  void rewritesAReplyThatTheServerWouldHaveCompressed() {
    admin.create(maps, "{metadata: {name: big}, data: {a: " + "x".repeat(200_000) + "}}");
    relay.on(Match.any()).inject(Fault.rewriteTarget(target -> target.replace("/k8s/c-1", "")));
    relay.on(Match.any()).inject(Fault.rewrite(body -> body.replaceAll("x{1000,}", "small")));
    assertThat(cluster.kubectl("--server=" + relay.url(), "get", "--raw", "/k8s/c-1" + maps))
        .contains("{\"a\":\"small\"}");
  }

  @Test
  void truncatesAReply() {
    relay.on(Match.any()).inject(Fault.truncate(10));
    assertThatThrownBy(() -> client.get(maps)).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void sendsAnEndlessBodyUntilTheClientLeaves() throws Exception {
    relay.on(Match.any()).inject(Fault.endless("{\"items\":", "["));
    try (InputStream body =
        client.send("GET", maps, "", BodyHandlers.ofInputStream()).join().body()) {
      assertThat(new String(body.readNBytes(2_000_009), UTF_8))
          .isEqualTo("{\"items\":" + "[".repeat(2_000_000));
    }
    await().until(() -> relay.connections() == 0);
  }

  @Test
  void delaysHoldsAndRewritesTheEventsOfAnOpenWatch() throws Exception {
    RelayClient.Watch watch = client.watch(maps);
    try (Rule lag = relay.on(Match.any()).inject(Fault.delayEvents(Duration.ofMillis(300)))) {
      long start = System.nanoTime();
      client.create(maps, "slow");
      assertThat(watch.next()).contains("slow");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(300));
    }
    try (Rule hold = relay.on(Match.any()).inject(Fault.holdEvents())) {
      client.create(maps, "held");
      await().until(() -> hold.hits() == 1);
      assertThat(watch.staysSilent()).isTrue();
    }
    assertThat(watch.next()).contains("held");

    relay.on(Match.any()).times(1).inject(Fault.rewriteEvents(event -> ""));
    relay.on(Match.any()).inject(Fault.rewriteEvents(event -> event.replace("ADDED", "MODIFIED")));
    client.create(maps, "dropped");
    client.create(maps, "changed");
    assertThat(watch.next()).contains("MODIFIED", "changed");
  }

  @Test
  void aWatchThatTimesOutLeavesTheConnectionUsable() {
    assertThat(client.get(maps + "?watch=true&resourceVersion=0&timeoutSeconds=1").statusCode())
        .isEqualTo(200);
    assertThat(client.get(maps).body()).contains("ConfigMapList");
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /api/v1/pods?limit=500, list pods",
    "GET, /api/v1/namespaces/a/pods?resourceVersion=3&watch=true, watch pods",
    "GET, /apis/example.com/v1/namespaces/a/pods/b, get pods",
    "PATCH, /api/v1/namespaces/a/pods/b/status, write pods/status",
    "GET, /api/v1/namespaces, list namespaces",
    "GET, /api/v1/namespaces/pods, get namespaces",
    "PUT, /api/v1/namespaces/pods/status, write namespaces/status",
    "GET, /apis/pods/v1, ''"
  })
  void tellsKindsOfRequestApart(String method, String target, String expected) {
    Map<String, Function<String, Predicate<Call>>> verbs =
        Map.of(
            "list", Match::list, "watch", Match::watch, "get", Match::get, "write", Match::write);
    Call call = new Call(method, target, Map.of(), "", Instant.EPOCH);
    StringJoiner matched = new StringJoiner(", ");
    for (String resource : List.of("pods", "pods/status", "namespaces", "namespaces/status")) {
      Maps.filterValues(verbs, verb -> verb.apply(resource).test(call))
          .keySet()
          .forEach(verb -> matched.add(verb + " " + resource));
    }
    assertThat(matched).hasToString(expected);
  }
}
