package dev.lull.internal.informer;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.http.FakeTransport;
import dev.lull.internal.json.Slice;
import dev.lull.internal.thread.Scope;
import dev.lull.model.ApiException;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class PagedListTest {
  private final Scope scope = Scope.root(Duration.ofSeconds(30));
  private final AtomicInteger asked = new AtomicInteger();
  private final AtomicInteger closed = new AtomicInteger();

  @AfterEach
  void everyPageIsClosed() {
    scope.close();
    assertThat(closed).hasValue(asked.get());
  }

  @Test
  void asksForTheNextPageWhileItReadsThisOneAndNoFurther() throws Exception {
    List<Long> items = new ArrayList<>();
    String version =
        readAll(
            token -> page(token.length() < 3 ? token + "x" : "", "" + token.length()),
            item -> {
              await().until(() -> asked.get() == Math.min(items.size() + 2, 4));
              items.add(item.number());
            });
    assertThat(items).containsExactly(0L, 1L, 2L, 3L);
    assertThat(version).isEqualTo("7");
  }

  @Test
  void dropsThePageAheadWhenThisOneFails() {
    CountDownLatch answerLate = new CountDownLatch(1);
    UnaryOperator<String> server =
        token -> {
          if (!token.isEmpty()) {
            awaitUninterruptibly(answerLate);
          }
          return page(token + "x", "1");
        };
    assertThatThrownBy(
            () ->
                readAll(
                    server,
                    item -> {
                      await().until(() -> asked.get() == 2);
                      throw new IllegalStateException("a bad item");
                    }))
        .hasMessage("a bad item");
    answerLate.countDown();
    await().until(() -> closed.get() == 2);
  }

  @Test
  void aRefusalOfThePageAheadFailsTheListAsItself() {
    assertThatThrownBy(() -> readAll(token -> token.isEmpty() ? page("x", "1") : "", item -> {}))
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(410));
  }

  @Test
  void cutsOffATokenThatRepeats() {
    assertThatThrownBy(() -> readAll(token -> page("same", ""), item -> {}))
        .hasMessageContaining("same page");
    assertThat(asked).hasValue(2);
  }

  @Test
  void cutsOffTokensWithoutEnd() {
    // With the metadata last, as for a custom resource, no page is asked for ahead.
    String page = "{\"items\":[],\"metadata\":{\"resourceVersion\":\"7\",\"continue\":\"%d\"}}";
    assertThatThrownBy(() -> readAll(token -> page.formatted(asked.get()), item -> {}))
        .hasMessageContaining("more than 10000 pages");
  }

  @Test
  void anItemThatOutgrowsTheBudgetIsNotBuffered() {
    String huge = '"' + "x".repeat(1 << 20) + '"';
    assertThatThrownBy(() -> readAll(token -> page("", huge), item -> {}))
        .hasMessageContaining("may take 1 MiB");
  }

  private static String page(String token, String items) {
    return "{\"metadata\":{\"resourceVersion\":\"7\",\"continue\":\"%s\"},\"items\":[%s]}"
        .formatted(token, items);
  }

  private String readAll(UnaryOperator<String> server, Consumer<Slice> items)
      throws InterruptedException {
    ApiCalls calls =
        FakeTransport.calls(
            scope, Timings.DEFAULT, (request, cancelled) -> answer(server, request.target()));
    try (PagedList pages =
        new PagedList(
            token -> calls.send(ApiRequest.get(token, Duration.ofMinutes(2))).successful(),
            scope,
            new HeapBudget(1 << 20))) {
      return pages.readAll(items);
    }
  }

  /** Answers a token with a page, or with 410 if that is empty. */
  private Transport.Response answer(UnaryOperator<String> server, String token) {
    asked.incrementAndGet();
    String body = server.apply(token);
    return new Transport.Response(
        body.isEmpty() ? 410 : 200,
        header -> List.of(),
        new ByteArrayInputStream(body.getBytes(UTF_8)) {
          private boolean open = true;

          @Override
          public void close() {
            closed.addAndGet(open ? 1 : 0);
            open = false;
          }
        });
  }
}
