package dev.lull.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AuditLogTest {
  private final TestCluster cluster = TestCluster.shared("default");
  private final String namespace = cluster.admin().newNamespace();
  private final String maps = "/api/v1/namespaces/" + namespace + "/configmaps";
  private final AuditLog log = cluster.audit().mark();

  private void asLull(String method, String path, String body) {
    cluster.admin().request(method, path, Map.of("User-Agent", "lull/test"), body);
  }

  @Test
  void showsEachRequestAsSoonAsItIsAnswered() {
    for (int i = 0; i < 30; i++) {
      AuditLog since = log.mark();
      asLull("POST", maps, "{\"metadata\":{\"name\":\"map-" + i + "\"}}");
      assertThat(since.requests())
          .extracting(
              it ->
                  List.of(
                      it.verb(), it.resource(), it.namespace(), it.name(), it.user(), it.code()))
          .containsExactly(List.of("create", "configmaps", namespace, "map-" + i, "admin", 201));
    }
    assertThat(log.writes()).hasSize(30);
  }

  @Test
  void assertionsListTheOffenders() {
    cluster.admin().create(maps, "metadata: {name: by-admin}");
    cluster.admin().list(maps);
    asLull(
        "POST",
        "/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases",
        "{\"metadata\":{\"name\":\"leader\"}}");
    log.assertNoWrites();
    log.assertNoLists();
    assertThat(log.requests()).hasSize(1);
    assertThat(log.from(Admin.USER_AGENT).writes()).hasSize(1);

    asLull("DELETE", maps + "/absent", "");
    asLull("GET", maps + "?limit=1", "");
    assertThatThrownBy(log::assertNoWrites)
        .hasMessageContaining("delete " + maps + "/absent -> 404");
    assertThatThrownBy(log::assertNoLists).hasMessageContaining("list " + maps + "?limit=1");
  }

  @Test
  void aFailedAuthenticationIsNotLeftOpen() {
    Map<String, String> headers = Map.of("User-Agent", "lull/test", "Authorization", "Bearer old");
    cluster.admin().request("GET", maps + "?watch=true", headers, "");
    await().until(() -> log.requests().size() == 1);
    assertThat(log.requests().get(0).code()).isEqualTo(401);
    assertThat(log.openWatches()).isEmpty();
  }
}
