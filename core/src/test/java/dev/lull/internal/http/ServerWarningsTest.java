package dev.lull.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.lull.internal.thread.Scope;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class ServerWarningsTest {
  private final Logger logger = (Logger) LoggerFactory.getLogger(ServerWarnings.class);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();
  private final Scope scope = Scope.root(Duration.ofSeconds(10));

  @BeforeEach
  void listen() {
    log.start();
    logger.addAppender(log);
  }

  @AfterEach
  void stop() {
    logger.detachAppender(log);
    scope.close();
  }

  @Test
  void eachTextIsLoggedOnceForAResource() {
    answer(
        List.of(
            "299 - \"unknown field \\\"status.x\\\"\", 299 - \"v1 is deprecated\"",
            "110 - \"stale\""),
        "/apis/a.io/v1/namespaces/one/sites/a/status?fieldManager=m",
        "/apis/a.io/v1/namespaces/two/sites/b",
        "/apis/a.io/v1/pages?limit=5");

    assertThat(log.list)
        .extracting(ILoggingEvent::getFormattedMessage)
        .containsExactly(
            "The server warns of GET /apis/a.io/v1/namespaces/one/sites/a/status: unknown field \"status.x\"",
            "The server warns of GET /apis/a.io/v1/namespaces/one/sites/a/status: v1 is deprecated",
            "The server warns of GET /apis/a.io/v1/pages: unknown field \"status.x\"",
            "The server warns of GET /apis/a.io/v1/pages: v1 is deprecated");
  }

  @Test
  void aWarningAboutASecretIsNotQuoted() {
    answer(List.of("299 - \"hunter2 is weak\""), "/api/v1/namespaces/one/secrets/a");

    assertThat(log.list).singleElement().asString().contains("secrets/a").doesNotContain("hunter2");
  }

  private void answer(List<String> warnings, String... targets) {
    ApiCalls calls =
        FakeTransport.calls(
            scope,
            Timings.DEFAULT,
            (request, cancelled) ->
                new Transport.Response(
                    200,
                    name -> name.equals("Warning") ? warnings : List.of(),
                    InputStream.nullInputStream()));
    for (String target : targets) {
      calls.fetch(ApiRequest.get(target, Duration.ofMinutes(1)));
    }
  }
}
