package dev.lull.reliability.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.Request;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class BystandersTest {
  private static Request request(String verb, String resource, String name) {
    return new Request(verb, "", resource, "", "shop", name, "", "", "", 200, false, Instant.EPOCH);
  }

  @Test
  void onlyWritesToWhatControllersMakeCount() {
    assertThat(
            Bystanders.check(
                List.of(request("list", "pods", ""), request("patch", "configmaps", "a"))))
        .isEmpty();
    assertThat(
            Bystanders.check(
                List.of(
                    request("delete", "endpoints", "app"),
                    request("patch", "configmaps", "kube-root-ca.crt"))))
        .hasSize(2);
  }
}
