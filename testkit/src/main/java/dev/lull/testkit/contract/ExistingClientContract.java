package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.access.ClusterAccess;
import dev.lull.spi.Backend;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Request;
import dev.lull.testkit.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/**
 * What a backend must do with a client that the application already has.
 *
 * @param <C> the client's class
 */
@Timeout(120)
public abstract class ExistingClientContract<C> {
  private final TestCluster cluster = TestCluster.shared("hub");
  private final Backend backend;

  /** Tests this backend. */
  protected ExistingClientContract(Backend backend) {
    this.backend = backend;
  }

  /** Makes a client as an application would. */
  protected abstract C newClient(String kubeconfig) throws Exception;

  /** Reads a namespace through the client's own API. */
  protected abstract void readNamespace(C client, String name) throws Exception;

  /** Closes the client as an application would. */
  protected abstract void close(C client);

  private interface Scenario<C> {
    void run(C client, Transport transport) throws Exception;
  }

  private void with(String kubeconfig, Scenario<C> scenario) throws Exception {
    C client = newClient(kubeconfig);
    assertThat(backend.accepts(client)).isTrue();
    try (Transport transport =
        backend.open(new ClusterAccess.ExistingClient(client), Timings.DEFAULT)) {
      scenario.run(client, transport);
    } finally {
      close(client);
    }
  }

  @Test
  void usesItsCredentialsAndLeavesItAsItWas() throws Exception {
    String namespace = cluster.admin().newNamespace();
    String path = "/api/v1/namespaces/" + namespace;
    AuditLog log =
        cluster.audit().mark().from("").where(request -> request.name().equals(namespace));
    with(
        cluster.kubeconfig().text(),
        (client, transport) -> {
          String patch = "{\"metadata\": {\"annotations\": {\"a\": \"grüß\"}}}";
          JsonNode patched =
              Calls.json(
                  transport, Calls.request("PATCH", path, "application/merge-patch+json", patch));
          assertThat(patched.at("/metadata/annotations/a").asString()).isEqualTo("grüß");
          assertThat(
                  Calls.code(
                      transport,
                      Calls.request("DELETE", path + "/configmaps/none", "application/json", "")))
              .isEqualTo(404);
          assertThat(transport.server()).isEqualTo(cluster.url());
          transport.close();
          readNamespace(client, namespace);
        });
    assertThat(log.requests())
        .extracting(Request::userAgent)
        .satisfiesExactly(
            lull -> assertThat(lull).isEqualTo(Calls.USER_AGENT),
            application -> assertThat(application).containsIgnoringCase("client"));
  }

  @Test
  void streamsAWatchUntilTheTransportCloses() throws Exception {
    String namespace = cluster.admin().newNamespace();
    AuditLog log = cluster.audit().mark().where(request -> request.namespace().equals(namespace));
    with(
        cluster.kubeconfig().text(),
        (client, transport) -> {
          try (Transport.Response watch = transport.newCall(Calls.watch(namespace)).execute()) {
            Calls.createConfigMap(cluster, namespace, "seen");
            assertThat(Calls.nextName(watch)).isEqualTo("seen");
            assertThat(log.openWatches()).hasSize(1);
            Calls.Background reader = Calls.Background.parked(() -> watch.body().read());
            transport.close();
            reader.assertFailsWithIoException();
          }
          await().atMost(Calls.PATIENCE).until(() -> log.openWatches().isEmpty());
        });
  }

  @Test
  void neitherRetriesNorReadsAhead() throws Exception {
    try (PlainServer server = new PlainServer()) {
      with(
          KubeconfigDraft.at(server.url()).user("token", "any").text(),
          (client, transport) -> {
            assertThat(Calls.code(transport, Calls.get("/500"))).isEqualTo(500);
            assertThat(server.targets()).containsExactly("/500");
            server.assertBackPressure(transport);
          });
    }
  }
}
