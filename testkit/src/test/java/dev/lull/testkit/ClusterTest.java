package dev.lull.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ClusterTest {
  private static final String MAPS = "/api/v1/namespaces/default/configmaps";

  @Test
  @Tag("long")
  void restoresASnapshotOnTheSamePortAndLeavesNothingWhenClosed() throws Exception {
    TestCluster.shared("default");
    List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
    Path folder;
    try (TestCluster cluster = TestCluster.named("restored").withOwnEtcd().start();
        Relay relay = Relay.http(cluster)) {
      folder = TempFolder.folder("probe").getParent();
      RelayClient client = new RelayClient(cluster, relay.kubeconfig());
      client.create(MAPS, "kept");
      RelayClient.Watch watch = client.watch(MAPS);
      assertThat(watch.next()).contains("kept");
      TestCluster.Snapshot snapshot = cluster.snapshot();
      client.create(MAPS, "lost");
      assertThat(watch.next()).contains("lost");

      snapshot.restore();
      assertThat(watch.next()).isEqualTo(RelayClient.Watch.END);
      assertThat(client.get(MAPS).body()).contains("kept").doesNotContain("lost");
      assertThat(cluster.audit().openWatches()).isEmpty();
      assertThat(cluster.audit().writes())
          .extracting(Request::name)
          .containsExactly("kept", "lost");
      assertThat(cluster.audit().lists()).hasSize(1);
    }
    assertThat(ProcessHandle.current().descendants().toList()).hasSameElementsAs(before);
    assertThat(folder).isDirectoryNotContaining("glob:**/restored-*");
  }

  @Test
  void clustersInOneEtcdAreApartAndMayHaveControllers() {
    TestCluster plain = TestCluster.shared("default");
    try (TestCluster managed = TestCluster.named("managed").withControllerManager().start()) {
      String namespace = "/api/v1/namespaces/" + managed.admin().newNamespace();
      assertThat(plain.admin().find(namespace)).isEmpty();
      assertThat(serviceAddress(managed)).startsWith("127.").isNotEqualTo(serviceAddress(plain));

      ObjectNode owner = managed.admin().create(MAPS, "metadata: {name: owner}");
      managed
          .admin()
          .create(
              MAPS,
              """
              metadata:
                name: owned
                ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: %s}]
              """
                  .formatted(owner.at("/metadata/uid")));
      managed.admin().delete(MAPS + "/owner");
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> managed.admin().find(MAPS + "/owned").isEmpty());
    }
  }

  @Test
  void aSharedClusterIsStartedOnceAndSurvivesClose(@SharedCluster TestCluster cluster) {
    cluster.close();
    assertThat(TestCluster.sharedAll("default", "default")).containsExactly(cluster, cluster);
    assertThat(cluster.admin().find("/api/v1/namespaces/default")).isPresent();
    assertThatThrownBy(() -> TestCluster.named("default").withOwnEtcd().shared())
        .hasMessageContaining("another name");
    assertThatThrownBy(cluster::snapshot).hasMessageContaining("withOwnEtcd");
  }

  @Test
  void aServerThatCannotStartSaysWhy() {
    assertThatThrownBy(
            () -> TestCluster.startAll(List.of(TestCluster.named("bad").flags("--no-such=1"))))
        .hasMessageContainingAll("kube-apiserver ended", "unknown flag: --no-such");
  }

  @Test
  void acceptsTheClientCertificatesOfItsAuthority(
      @SharedCluster TestCluster cluster, @TempDir Path dir) throws Exception {
    CertificateAuthority.Issued issued =
        cluster
            .authority()
            .client(KeyPairGenerator.getInstance("RSA").generateKeyPair(), "a, user", "a+group");
    String identity =
        cluster.kubectl(
            "--client-certificate="
                + Files.writeString(dir.resolve("crt"), issued.certificatePem()),
            "--client-key=" + Files.writeString(dir.resolve("key"), issued.keyPem()),
            "auth",
            "whoami");
    assertThat(identity).contains("a, user", "a+group");
  }

  @Test
  void aKilledJvmLeavesNoProcessAndNoFile(@TempDir Path temporary) throws Exception {
    Path tmp = Files.createDirectory(temporary.resolve("it's spaced"));
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + tmp,
                "-cp",
                System.getProperty("java.class.path"),
                Victim.class.getName())
            .redirectErrorStream(true)
            .start();
    List<ProcessHandle> started;
    try {
      assertThat(jvm.inputReader(UTF_8).lines().anyMatch("ready"::equals)).isTrue();
      started = jvm.descendants().toList();
      assertThat(started.stream().map(process -> process.info().command().orElse("")))
          .anyMatch(command -> command.endsWith("/etcd"))
          .anyMatch(command -> command.endsWith("/kube-apiserver"));
      assertThat(tmp).isNotEmptyDirectory();
    } finally {
      jvm.toHandle().destroyForcibly();
    }
    // One that has ended has no command, even while it waits for a new parent to collect it.
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> started.stream().allMatch(process -> process.info().command().isEmpty()));
    assertThat(tmp).isEmptyDirectory();
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"1.25.3", "1.29.4"})
  void runsOlderReleases(String version) {
    try (TestCluster cluster = TestCluster.named("old").version(version).start()) {
      AuditLog log = cluster.audit().from(Admin.USER_AGENT).mark();
      assertThat(cluster.admin().get("/version").path("gitVersion").asString()).contains(version);
      assertThat(cluster.kubeconfig("default", "robot").token()).isNotEmpty();
      assertThat(log.writes()).extracting(Request::subresource).containsExactly("", "token");
    }
  }

  private static String serviceAddress(TestCluster cluster) {
    return cluster
        .admin()
        .get("/api/v1/namespaces/default/services/kubernetes")
        .at("/spec/clusterIP")
        .asString();
  }

  static final class Victim {
    private Victim() {}

    public static void main(String[] arguments) throws IOException {
      TestCluster.shared("victim");
      System.out.println("ready");
      System.in.readAllBytes();
    }
  }
}
