package dev.lull.controllers.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class TokenCacheTest {
  private static final Decision.Grant GRANT =
      new Decision.Grant(Key.of("shop", "reader"), "uid", "vault", 600);

  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
  private final AtomicInteger requests = new AtomicInteger();
  private final TokenCache tokens = new TokenCache((account, spec) -> issue(), now::get);
  private volatile long lifeByOurClock = 600;
  private volatile Runnable onRequest = () -> {};

  @Test
  void aTokenIsRenewedHalfwayThroughItsLife() throws Exception {
    assertThat(at(0)).isEqualTo("token-1");
    assertThat(at(299)).isEqualTo("token-1");
    assertThat(tokens.secondsLeft(tokens.get(GRANT))).isEqualTo(301);
    assertThat(at(300)).isEqualTo("token-2");
    assertThat(tokens.get(GRANT).toString()).doesNotContain("token-2");
  }

  @Test
  void theShorterOfTheAskedAndTheGivenLifeCounts() throws Exception {
    lifeByOurClock = 200;
    assertThat(tokens.secondsLeft(tokens.get(GRANT))).isEqualTo(200);
    lifeByOurClock = 9000;
    assertThat(at(100)).isEqualTo("token-2");
    assertThat(tokens.secondsLeft(tokens.get(GRANT))).isEqualTo(600);
    lifeByOurClock = -5;
    assertThatThrownBy(() -> at(1000)).hasMessageContaining("clock");
  }

  @Test
  void theOldTokenBridgesAnOutageWhichIsProbedAtABoundedRate() throws Exception {
    assertThat(at(0)).isEqualTo("token-1");
    onRequest =
        () -> {
          throw new ApiException("Unreachable", "The server is down", null);
        };
    assertThat(List.of(at(300), at(301), at(540))).containsOnly("token-1");
    assertThatThrownBy(() -> at(541)).hasMessage("The server is down");
    assertThat(requests).hasValue(3);

    onRequest = () -> {};
    assertThat(at(542)).isEqualTo("token-4");
  }

  @Test
  void othersGetTheOldTokenWhileOneCallerRenewsIt() throws Exception {
    assertThat(at(0)).isEqualTo("token-1");
    Semaphore answer = new Semaphore(0);
    onRequest = answer::acquireUninterruptibly;
    FutureTask<String> renewal = new FutureTask<>(() -> at(300));
    new Thread(renewal).start();
    Tenant.soon().until(answer::hasQueuedThreads);

    assertThat(at(301)).isEqualTo("token-1");
    answer.release();
    assertThat(renewal.get()).isEqualTo("token-2");
    assertThat(requests).hasValue(2);
  }

  private String at(long second) throws InterruptedException {
    now.set(Instant.ofEpochSecond(second));
    return tokens.get(GRANT).secret();
  }

  private ObjectNode issue() {
    int number = requests.incrementAndGet();
    onRequest.run();
    return Json.object()
        .put("token", "token-" + number)
        .put("expirationTimestamp", now.get().plusSeconds(lifeByOurClock).toString());
  }
}
