package dev.lull.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.testkit.Admin;
import dev.lull.testkit.TestCluster;
import io.quarkus.test.QuarkusDevModeTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An application without health checks, Micrometer or a client of its own, in dev mode. */
class DevModeTest {
  private static final TestCluster CLUSTER = TestCluster.shared("dev");
  private static final String NAMESPACE = CLUSTER.admin().newNamespace();
  private static final int PORT = freePort();

  @RegisterExtension
  static final QuarkusDevModeTest APPLICATION =
      new QuarkusDevModeTest()
          .withApplicationRoot(
              jar ->
                  jar.addClass(Stamps.class)
                      .addAsResource(
                          new StringAsset(
                              """
                              quarkus.http.host=127.0.0.1
                              quarkus.http.port=%d
                              lull.kubeconfig=%s
                              lull.namespaces=%s
                              lull.leader-election.name=stamps
                              lull.leader-election.namespace=${lull.namespaces}
                              # Only a released Lease lets the next manager lead in time.
                              lull.timings.lease-duration=1h
                              """
                                  .formatted(PORT, CLUSTER.kubeconfig().file(), NAMESPACE)),
                          "application.properties"));

  @Test
  void aRestartReplacesTheManagerAndItsClasses() throws Exception {
    Admin admin = CLUSTER.admin();
    String maps = "/api/v1/namespaces/" + NAMESPACE + "/configmaps";
    admin.create(maps, "{metadata: {name: a}}");
    awaitStamp(maps + "/a", "first true true");

    APPLICATION.modifySourceFile(Stamps.class, source -> source.replace("\"first ", "\"second "));
    HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + "/restart")).build(),
            HttpResponse.BodyHandlers.discarding());

    awaitStamp(maps + "/a", "second true true");
    await().untilAsserted(() -> assertThat(CLUSTER.audit().openWatches()).hasSize(1));
  }

  private static void awaitStamp(String path, String stamp) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> CLUSTER.admin().get(path).at("/data/stamp").asString(""), stamp::equals);
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
