package dev.lull.reliability.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.Request;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SilenceTest {
  private static final Instant SINCE = Instant.ofEpochSecond(10);

  private static Request request(int second, String verb, String group, String resource) {
    return new Request(
        verb,
        group,
        resource,
        "",
        "",
        "",
        "/" + resource,
        "",
        "",
        200,
        false,
        Instant.ofEpochSecond(second));
  }

  @Test
  void theLeaseWatchesAndThePastDoNotCount() {
    List<Request> requests =
        List.of(
            request(9, "patch", "", "configmaps"),
            request(11, "update", "coordination.k8s.io", "leases"),
            request(12, "watch", "", "configmaps"));
    assertThat(Silence.check(requests, SINCE)).isEmpty();
  }

  @Test
  void writesAndReadsDo() {
    List<Request> requests =
        List.of(request(11, "patch", "", "configmaps"), request(12, "list", "", "secrets"));
    assertThat(Silence.check(requests, SINCE)).hasSize(2);
  }
}
