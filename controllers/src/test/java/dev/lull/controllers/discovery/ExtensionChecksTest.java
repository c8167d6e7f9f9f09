package dev.lull.controllers.discovery;

import static dev.lull.controllers.discovery.ExtensionServer.endless;
import static dev.lull.controllers.discovery.ExtensionServer.pathOf;
import static dev.lull.controllers.discovery.ExtensionServer.reply;
import static dev.lull.controllers.discovery.Hub.OFTEN;
import static dev.lull.controllers.discovery.Hub.ON_CHANGE;
import static dev.lull.controllers.discovery.Hub.SOON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.discovery.ExtensionServer.Seen;
import dev.lull.testkit.Admin;
import dev.lull.testkit.CertificateAuthority;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** What the controller asks of extension servers, counted where it arrives. */
class ExtensionChecksTest {
  private final TestCluster cluster = Hub.cluster();
  private final Admin admin = cluster.admin();

  @WithBackend
  void siblingsOnALegacyServerEachShowTheirOwnResources(String backend) throws Exception {
    try (ExtensionServer server = withThreeGroups(ExtensionServer.legacy(admin));
        Hub hub = new Hub(backend, cluster, ON_CHANGE)) {
      hub.awaitShown("a.test/v1", "Current [ants, orphans]");
      hub.awaitShown("b.test/v1", "Current [bees, orphans]");
      hub.awaitShown("c.test/v1", "Current [cats, orphans]");

      assertThat(server.paths())
          .containsExactlyInAnyOrder(
              "/apis", "/apis/a.test/v1", "/apis/b.test/v1", "/apis/c.test/v1");
      assertUpdatesFetchNothing(hub, server);
    }
  }

  @WithBackend
  @Tag("long")
  void siblingsOnAnAggregatedServerShareOneFetch(String backend) throws Exception {
    try (ExtensionServer server = withThreeGroups(ExtensionServer.aggregated(admin));
        Hub hub = new Hub(backend, cluster, ON_CHANGE)) {
      hub.awaitShown("a.test/v1", "Current [ants]");
      hub.awaitShown("b.test/v1", "Current [bees]");
      hub.awaitShown("c.test/v1", "Current [cats]");

      assertThat(server.seen()).containsExactly(new Seen("/apis", false, false, ""));
      assertUpdatesFetchNothing(hub, server);

      server.register("d.test/v1", "Dog");
      hub.awaitShown("d.test/v1", "Current [dogs]");
      admin.delete(pathOf("d.test/v1"));
      hub.awaitShown("d.test/v1", "absent");
    }
  }

  @WithBackend
  void checksGoOnByETagAndADeadServerKeepsItsResources(String backend) throws Exception {
    try (ExtensionServer server = ExtensionServer.aggregated(admin);
        Hub hub = new Hub(backend, cluster, OFTEN)) {
      server.register("a.test/v1", "Ant");
      hub.awaitShown("a.test/v1", "Current [ants]");
      SOON.until(() -> server.seen().stream().anyMatch(Seen::conditional));
      server.changeKind("a.test/v1", "Ape");
      hub.awaitShown("a.test/v1", "Current [apes]");

      server.fail("/apis", reply(503, ""));
      hub.awaitShown("a.test/v1", "Stale [apes]");
      assertThat(server.paths()).containsOnly("/apis");
      server.heal();
      hub.awaitShown("a.test/v1", "Current [apes]");

      server.stop();
      hub.awaitShown("a.test/v1", "Stale [apes]");
      DiscoveryReply legacy = hub.get("/apis/a.test/v1", DiscoveryFormat.LEGACY);
      assertThat(legacy.body()).contains("apes");
      assertThat(legacy.headers().get("Warning")).contains("stale");
    }
  }

  @WithBackend
  void aChangeOfServiceTlsOrAvailabilityIsCheckedSooner(String backend) throws Exception {
    try (ExtensionServer server = ExtensionServer.aggregated(admin);
        Hub hub = new Hub(backend, cluster, ON_CHANGE)) {
      server.register("a.test/v1", "Ant");
      server.awaitAvailable();
      hub.awaitShown("a.test/v1", "Current [ants]");

      server.changeKind("a.test/v1", "Ape");
      admin.patchStatus(pathOf("a.test/v1"), "conditions: [{type: Available, status: 'False'}]");
      hub.awaitShown("a.test/v1", "Current [apes]");

      server.deleteService();
      hub.awaitShown("a.test/v1", "Stale [apes]");
      server.createService();
      hub.awaitShown("a.test/v1", "Current [apes]");

      trust("a.test/v1", new CertificateAuthority().certificatePem());
      hub.awaitShown("a.test/v1", "Stale [apes]");
      admin.patch(pathOf("a.test/v1"), "spec: {caBundle: null, insecureSkipTLSVerify: true}");
      hub.awaitShown("a.test/v1", "Current [apes]");
    }
  }

  @WithBackend
  void anAnswerIsNotSharedWithASiblingThatWouldNotTrustIt(String backend) throws Exception {
    try (ExtensionServer server = withThreeGroups(ExtensionServer.aggregated(admin))) {
      trust("b.test/v1", new CertificateAuthority().certificatePem());
      trust("c.test/v1", "no certificate");
      try (Hub hub = new Hub(backend, cluster, ON_CHANGE)) {
        hub.awaitShown("a.test/v1", "Current [ants]");
        hub.awaitReason("b.test/v1", "GET /apis to https://localhost");
        hub.awaitReason("c.test/v1", "certificate-authority-data");
      }
    }
  }

  @WithBackend
  void theClientCertificateIsPresentedAndNoToken(String backend, @TempDir Path folder)
      throws Exception {
    try (ExtensionServer server = ExtensionServer.legacy(admin)) {
      server.register("a.test/v1", "Ant");
      CertificateAuthority.Issued client = server.authority.client("lull");
      DiscoverySettings settings =
          ON_CHANGE.withClientCertificate(
              Files.writeString(folder.resolve("tls.crt"), client.certificatePem()),
              Files.writeString(folder.resolve("tls.key"), client.keyPem()));
      try (Hub hub = new Hub(backend, cluster, settings)) {
        hub.awaitShown("a.test/v1", "Current [ants, orphans]");
      }

      assertThat(server.seen()).extracting(Seen::client).containsOnly("CN=lull");
      assertThat(server.seen()).noneMatch(Seen::authorization);
    }
  }

  @WithBackend
  void badRepliesAffectTheirOwnSourceOnly(String backend) throws Exception {
    try (ExtensionServer legacy = withThreeGroups(ExtensionServer.legacy(admin));
        ExtensionServer garbled = ExtensionServer.aggregated(admin)) {
      legacy.register("d.test/v1", "Dog");
      legacy.register("e.test/v1", "Eel");
      garbled.register("f.test/v1", "Fox");
      legacy.fail("/apis", endless(1, 50));
      legacy.fail("/apis/a.test/v1", reply(200, "{\"resources\": [{\"name\": \"an"));
      legacy.fail("/apis/b.test/v1", reply(200, " ".repeat(3 << 20) + "{\"resources\": []}"));
      legacy.fail("/apis/c.test/v1", endless(1 << 16, 0));
      legacy.fail(
          "/apis/d.test/v1",
          exchange -> {
            exchange.getResponseHeaders().set("Location", "/apis/e.test/v1");
            reply(302, "").handle(exchange);
          });
      garbled.fail(
          "/apis",
          exchange -> ExtensionServer.send(exchange, 200, DiscoveryFormat.V2.contentType(), "{}"));
      try (Hub hub = new Hub(backend, cluster, ON_CHANGE)) {
        hub.awaitReason("a.test/v1", "malformed");
        hub.awaitReason("b.test/v1", "larger than");
        hub.awaitReason("c.test/v1", "larger than");
        hub.awaitReason("d.test/v1", "HTTP 302");
        hub.awaitReason("f.test/v1", "malformed");
        hub.awaitShown("e.test/v1", "Current [eels, orphans]");
        assertThat(hub.shown("a.test/v1")).isEqualTo("Stale []");
        assertThat(hub.shown("apps/v1")).startsWith("Current").contains("deployments");
      }
    }
  }

  @WithBackend
  void aTricklingReplyEndsAtTheTimeLimit(String backend) throws Exception {
    DiscoverySettings impatient =
        OFTEN.withTimes(OFTEN.interval(), OFTEN.changeDelay(), Duration.ofMillis(400));
    try (ExtensionServer server = ExtensionServer.legacy(admin)) {
      server.fail("/apis/a.test/v1", endless(1, 20));
      server.register("a.test/v1", "Ant");
      try (Hub hub = new Hub(backend, cluster, impatient)) {
        hub.awaitReason("a.test/v1", "GET /apis/a.test/v1 to https://localhost");
        hub.awaitReason("a.test/v1", "took more than 400 ms");
      }
    }
  }

  @WithBackend
  @Tag("long")
  void aHungServerHoldsOneWorkerAndDoesNotOutliveTheManager(String backend) throws Exception {
    Leaks leaks = Leaks.snapshot();
    try (ExtensionServer hung = withThreeGroups(ExtensionServer.aggregated(admin));
        ExtensionServer healthy = ExtensionServer.aggregated(admin)) {
      hung.fail("/apis", exchange -> new CountDownLatch(1).await());
      DiscoverySettings patient =
          ON_CHANGE.withTimes(ON_CHANGE.interval(), Hub.CHANGE_DELAY, Duration.ofHours(1));
      try (Hub hub = new Hub(backend, cluster, patient)) {
        SOON.until(() -> !hung.paths().isEmpty());
        healthy.register("z.test/v1", "Zebra");

        hub.awaitShown("z.test/v1", "Current [zebras]");
        assertThat(hub.shown("a.test/v1")).isEqualTo("Stale []");
        assertThat(hung.paths()).containsExactly("/apis");
      }
    }
    leaks.assertNoNewThreads();
  }

  private void assertUpdatesFetchNothing(Hub hub, ExtensionServer server) {
    List<String> before = server.paths();
    for (int i = 0; i < 50; i++) {
      admin.patch(pathOf("a.test/v1"), "metadata: {annotations: {round: 'r" + i + "'}}");
      admin.patchStatus(
          pathOf("b.test/v1"),
          "conditions: [{type: Available, status: 'True'}, {type: R" + i + ", status: 'True'}]");
    }
    admin.patch(pathOf("c.test/v1"), "spec: {groupPriorityMinimum: 19999}");
    SOON.until(
        () -> hub.get("/apis", DiscoveryFormat.LEGACY).body(),
        groups -> groups.indexOf("c.test") < groups.indexOf("apps"));

    SOON.during(Hub.CHANGE_DELAY.multipliedBy(10)).until(server::paths, before::equals);
  }

  private void trust(String apiVersion, String pem) {
    String bundle = Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
    admin.patch(pathOf(apiVersion), "spec: {caBundle: " + bundle + "}");
  }

  private static ExtensionServer withThreeGroups(ExtensionServer server) {
    server.register("a.test/v1", "Ant");
    server.register("b.test/v1", "Bee");
    server.register("c.test/v1", "Cat");
    server.awaitAvailable();
    return server;
  }
}
