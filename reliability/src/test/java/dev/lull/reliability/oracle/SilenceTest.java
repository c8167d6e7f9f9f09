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

  private static Request watch(int second, String resource, boolean open) {
    String uri =
        "/%s?watch=true&resourceVersion=%d&timeoutSeconds=%d"
            .formatted(resource, second, 20 + second);
    return new Request(
        "watch", "", resource, "", "", "", uri, "", "", 200, open, Instant.ofEpochSecond(second));
  }

  @Test
  void theLeaseRenewedWatchesAndThePastDoNotCount() {
    List<Request> requests =
        List.of(
            request(9, "patch", "", "configmaps"),
            request(11, "update", "coordination.k8s.io", "leases"),
            watch(9, "configmaps", false),
            watch(12, "configmaps", true),
            watch(13, "configmaps", true),
            watch(13, "secrets", true));
    assertThat(Silence.check(requests, SINCE, 2)).isEmpty();
  }

  @Test
  void writesAndReadsDo() {
    List<Request> requests =
        List.of(request(11, "patch", "", "configmaps"), request(12, "list", "", "secrets"));
    assertThat(Silence.check(requests, SINCE, 2)).hasSize(2);
  }

  @Test
  void soDoesAWatchThatHasEndedAlready() {
    assertThat(Silence.check(List.of(watch(11, "secrets", false)), SINCE, 2)).hasSize(1);
  }

  @Test
  void soDoesAThirdStartOfOneWatch() {
    List<Request> requests =
        List.of(watch(11, "secrets", true), watch(12, "secrets", true), watch(13, "secrets", true));
    assertThat(Silence.check(requests, SINCE, 2)).hasSize(1);
    assertThat(Silence.check(requests, SINCE, 3)).as("with three replicas").isEmpty();
  }
}
