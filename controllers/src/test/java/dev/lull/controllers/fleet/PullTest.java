package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.model.Json;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Members that fetch their work, beside one that is pushed to. */
class PullTest extends FleetScenario {
  private static void quickHeartbeat(Agent.Settings settings) {
    settings.connectDeadline = Duration.ofSeconds(2);
  }

  private void pull(Side member, Kubeconfig toHub) {
    testbed.pull(member, toHub);
    eventually(
        () ->
            assertThat(system.text("Secret", PullNames.report(member.name()), "/data/gzip"))
                .isNotEmpty());
    testbed.awaitMember(member.name(), "Connected", "");
  }

  private void pull(Side member) {
    pull(member, hub.cluster().kubeconfig());
  }

  private List<String> images() {
    return members.stream().map(member -> member.text("Deployment", "web", Side.IMAGE)).toList();
  }

  private void awaitImages(String... expected) {
    eventually(() -> assertThat(images()).containsExactly(expected));
  }

  private List<String> secretsOf(Side member) {
    return system.list("Secret").stream()
        .map(secret -> secret.at("/metadata/name").asString())
        .filter(name -> name.startsWith(member.name() + "."))
        .toList();
  }

  private static List<Request> deletesOfPlaced(AuditLog log) {
    return log.where(
            request -> request.verb().equals("delete") && !request.uri().contains(Agent.NAMESPACE))
        .requests();
  }

  @Test
  void pushedAndPullingMembersShareOneBudgetAndEachGetsOnlyItsOwn() {
    pull(east);
    pull(west);
    hub.apply("Deployment", "web", workload("good", 1));
    hub.putConfig("config", "hub");
    hub.putConfig("extra", "hub");
    hub.apply(
        "ResourceOverride",
        "name",
        "spec: {resourceSelectors: [%s], policy: {overrideRules: [%s]}}"
            .formatted(
                selector("ConfigMap", "name: config"),
                OverridingTest.rule(
                    "", OverridingTest.set(Side.VALUE, "for-${MEMBER-CLUSTER-NAME}"))));
    testbed.awaitSeen("ResourceOverride");
    Placed placed = place("", "ConfigMap", "Deployment");
    members.forEach(member -> member.makeAvailable("Deployment", "web"));
    placed.awaitReady();
    members.forEach(member -> member.awaitConfig("config", "for-" + member.name()));
    assertThat(testbed.statusOf("east").properties()).containsKey("kubernetes-fleet.io/node-count");
    assertThat(testbed.statusOf("east").kubernetesVersion()).startsWith("v1.");
    assertThat(unpacked(PullNames.work("east", 0)))
        .contains("for-east")
        .doesNotContain("west", "north");

    hub.apply("Deployment", "web", workload("bad", 1));
    awaitImages("bad", "good", "good");
    placed.awaitCondition("Applied", "RollingOut", "it waits for member east: Deployment");
    west.delete("ConfigMap", "config");
    west.awaitConfig("config", "for-west");
    assertQuiet();
    assertThat(images()).containsExactly("bad", "good", "good");

    hub.delete("Deployment", "web");
    hub.delete("ConfigMap", "extra");
    members.forEach(member -> member.awaitAbsent("ConfigMap", "extra"));
    placed.awaitReady().deleteAndWait();
    assertThat(members).noneMatch(member -> member.has("ConfigMap", "config"));
  }

  private String unpacked(String secret) {
    byte[] packed = Base64.getDecoder().decode(system.text("Secret", secret, "/data/gzip"));
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aMemberThatIsCutOffRepairsDriftEvenAfterARestartAndDeletesNothing() {
    restart(PullTest::quickHeartbeat);
    Relay relay = relayTo(hub);
    pull(east, relay.kubeconfig());
    hub.putConfig("kept", "old");
    hub.putConfig("dropped", "old");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();

    relay.refuse();
    AuditLog log = east.mark();
    hub.putConfig("kept", "new");
    hub.delete("ConfigMap", "dropped");
    testbed.awaitMember("east", "Unreachable", "no heartbeat");
    placed.awaitMember(east, "Unreachable", "");
    testbed.stopAgentOn(east);
    east.delete("ConfigMap", "kept");
    testbed.startAgentOn(east);

    east.awaitConfig("kept", "old");
    assertThat(east.has("ConfigMap", "dropped")).isTrue();
    assertThat(deletesOfPlaced(log)).isEmpty();

    relay.heal();
    east.awaitConfig("kept", "new");
    east.awaitAbsent("ConfigMap", "dropped");
    placed.awaitReady();
  }

  @Test
  @Tag("long")
  void workThatHasArrivedDeletesNothingOnceTheHubIsGone() {
    restart(PullTest::quickHeartbeat);
    Relay relay = relayTo(hub);
    pull(east, relay.kubeconfig());
    hub.putConfig("dropped", "old");
    hub.apply("ConfigMap", "fixed", "data: {value: old}");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    relay
        .on(call -> !call.method().equals("GET") && call.target().contains("east.report"))
        .inject(Fault.status(503));

    hub.putConfig("added", "new");
    hub.delete("ConfigMap", "dropped");
    east.awaitConfig("added", "new");
    placed.await(
        status ->
            assertThat(status.selectedResources()).noneMatch(id -> id.name().equals("dropped")));
    relay.refuse();
    testbed.awaitMember("east", "Unreachable", "");
    east.patch("ConfigMap", "fixed", "{data: {value: drifted}, immutable: true}");
    east.delete("ConfigMap", "added");
    east.awaitConfig("added", "new");

    assertThat(east.has("ConfigMap", "dropped")).isTrue();
    assertThat(east.config("fixed")).isEqualTo("drifted");

    relay.heal();
    east.awaitAbsent("ConfigMap", "dropped");
  }

  @Test
  @Tag("long")
  void aMemberSwitchesModeBothWaysWithNoWriteToItsObjects() {
    hub.putConfig("config", "one");
    hub.apply("Secret", "password", "stringData: {value: secret}");
    Placed placed = place(ON_EAST, "ConfigMap", "Secret").awaitReady();
    AuditLog log = east.mark().where(request -> !request.uri().contains(Agent.NAMESPACE));

    system.apply("MemberCluster", "east", "spec: {mode: Pull}");
    testbed.awaitMember("east", "AwaitingAgent", "its Pod");
    pull(east);
    placed.awaitReady();
    awaitRest();
    log.assertNoWrites();
    hub.putConfig("config", "two");
    east.awaitConfig("config", "two");
    placed.awaitReady();

    log = log.mark();
    testbed.join(east);
    eventually(() -> assertThat(secretsOf(east)).isEmpty());
    east.in(Agent.NAMESPACE).awaitAbsent("Secret", PullNames.work("lull", 0));
    awaitRest();
    log.assertNoWrites();
    hub.putConfig("config", "three");
    east.awaitConfig("config", "three");
  }

  @Test
  @Tag("long")
  void restartsOfEitherAgentWriteNothing() {
    restart(PullTest::quickHeartbeat);
    pull(east);
    hub.putConfig("config", "one");
    Placed placed = place(ON_EAST_AND_WEST, "ConfigMap").awaitReady();
    awaitRest();
    List<AuditLog> logs = markAll();

    restart(PullTest::quickHeartbeat);
    testbed.stopAgentOn(east);
    testbed.startAgentOn(east);
    AuditLog beats = hub.mark().where(it -> it.isWrite() && it.uri().contains("east.heartbeat"));
    eventually(() -> assertThat(beats.requests()).hasSizeGreaterThan(3));

    logs.forEach(AuditLog::assertNoWrites);
    hub.putConfig("config", "two");
    west.awaitConfig("config", "two");
    placed.awaitReady();
  }

  @Test
  @Tag("long")
  void manyPlacementsShareAMembersObjectsAndWrites() {
    restart(settings -> settings.status = Duration.ofSeconds(1));
    pull(east);
    placeNamespace(ON_EAST).awaitReady();
    IntStream.range(0, 60).forEach(number -> hub.putConfig("c" + number, "one"));
    AuditLog log = hub.mark();
    Instant start = Instant.now();

    List<Placed> all =
        IntStream.range(0, 60)
            .mapToObj(
                number ->
                    placement(
                        "ResourcePlacement",
                        "p" + number,
                        selector("ConfigMap", "name: c" + number),
                        ON_EAST))
            .toList();
    all.forEach(Placed::awaitReady);

    assertThat(secretsOf(east)).containsExactlyInAnyOrder("east.work-0", "east.report");
    // Each of the two Secrets has a burst of 4, and then one write in each interval.
    long allowed = 2 * (5 + Duration.between(start, Instant.now()).toSeconds());
    assertThat(log.where(it -> it.uri().contains("/secrets/east.")).writes().size())
        .isLessThanOrEqualTo((int) allowed);
  }

  @Test
  @Tag("long")
  void largeWorkIsSplitAndAnEditRewritesOneChunk() {
    pull(east);
    Random random = new Random(1);
    for (int number = 0; number < 6; number++) {
      byte[] bytes = new byte[number == 0 ? 1_000_000 : 300_000];
      random.nextBytes(bytes);
      ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
      secret.putObject("metadata").put("namespace", namespace).put("name", "s" + number);
      secret.putObject("data").put("value", Base64.getEncoder().encodeToString(bytes));
      hub.admin().apply(secret);
    }
    Placed placed = place(ON_EAST, "Secret").awaitReady();
    awaitRest();
    int parts = secretsOf(east).size();
    assertThat(parts).isGreaterThan(5);
    assertThat(east.text("Secret", "s0", Side.VALUE))
        .isEqualTo(hub.text("Secret", "s0", Side.VALUE));
    AuditLog log =
        hub.mark().where(it -> it.uri().contains("east.work-") && it.verb().equals("patch"));

    hub.patch("Secret", "s3", "data: {more: AAAA}");
    east.awaitText("Secret", "s3", "/data/more", "AAAA");
    placed.awaitReady();

    assertThat(log.writes())
        .as("the order's chunk, the object's and the index")
        .hasSizeLessThanOrEqualTo(5);
    system.delete(
        "Secret",
        secretsOf(east).stream()
            .filter(it -> it.matches(".*work-[1-9].*"))
            .findFirst()
            .orElseThrow());
    eventually(() -> assertThat(secretsOf(east)).hasSize(parts));
    placed.deleteAndWait();
    eventually(
        () -> assertThat(secretsOf(east)).containsExactlyInAnyOrder("east.work-0", "east.report"));
  }

  @Test
  @Tag("long")
  void anObjectMovesBetweenPlacementsInPlace() {
    pull(east);
    placeNamespace(ON_EAST).awaitReady();
    hub.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: moved, labels: {by: a}}}");
    hub.putConfig("other", "one");
    Placed giver =
        placement(
                "ResourcePlacement",
                "a",
                selector("ConfigMap", "labelSelector: {matchLabels: {by: a}}")
                    + ", "
                    + selector("ConfigMap", "name: other"),
                ON_EAST)
            .awaitReady();
    Placed taker =
        placement(
            "ResourcePlacement",
            "b",
            selector("ConfigMap", "labelSelector: {matchLabels: {by: b}}"),
            ON_EAST);
    String uid = east.text("ConfigMap", "moved", "/metadata/uid");

    hub.patch("ConfigMap", "moved", "metadata: {labels: {by: b}}");

    east.awaitText("ConfigMap", "moved", Side.OWNER, "ResourcePlacement " + namespace + "/b");
    taker.awaitReady();
    giver.awaitReady();
    assertThat(east.text("ConfigMap", "moved", "/metadata/uid")).isEqualTo(uid);
  }

  @Test
  void aReportThatCannotBeReadCostsOnlyItsMember() throws IOException {
    pull(east);
    hub.putConfig("config", "one");
    Placed placed =
        place(ON_EAST_AND_WEST + ", strategy: {" + UNPACED + "}", "ConfigMap").awaitReady();
    testbed.stopAgentOn(east);
    ByteArrayOutputStream bomb = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bomb)) {
      out.write(new byte[32 << 20]);
    }

    system.patch(
        "Secret",
        "east.report",
        "{metadata: {finalizers: [example.com/hold]}, data: {gzip: '%s'}}"
            .formatted(Base64.getEncoder().encodeToString(bomb.toByteArray())));

    testbed.awaitMember("east", "BadReport", "more than 4 MiB");
    hub.putConfig("config", "two");
    west.awaitConfig("config", "two");
    placed.awaitMember(west, "Applied", "");
    placed.awaitMember(east, "Unreachable", "");
    testbed.join(east);
    eventually(() -> assertThat(secretsOf(east)).isEmpty());
    placed.awaitReady();
  }

  @Test
  @Tag("long")
  void theCredentialInAnotherClusterGetsNothingWrittenThere() {
    restart(PullTest::quickHeartbeat);
    pull(east);
    hub.putConfig("config", "one");
    place(ON_EAST, "ConfigMap").awaitReady();
    testbed.stopAgentOn(east);
    Side impostor = new Side("east", north.cluster(), namespace);
    AuditLog log = north.mark();

    testbed.pull(impostor, hub.cluster().kubeconfig());

    testbed.awaitMember("east", "ClusterChanged", "Its agent runs in");
    testbed.stopAgentOn(impostor);
    log.assertNoWrites();
    testbed.startAgentOn(east);
    testbed.awaitMember("east", "Connected", "");
  }
}
