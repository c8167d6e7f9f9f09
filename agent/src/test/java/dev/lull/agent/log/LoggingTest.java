package dev.lull.agent.log;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import dev.lull.model.Json;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LoggingTest {
  private static final String FROM_A_CLUSTER =
      "web\n2026-01-01T00:00:00.000Z INFO  forged \033[2J\u009b";

  private static LoggingEvent entry(Throwable thrown) {
    LoggingEvent entry =
        new LoggingEvent(
            "",
            new LoggerContext().getLogger("dev.lull.Part"),
            Level.WARN,
            "Cannot place {}",
            thrown,
            new Object[] {FROM_A_CLUSTER});
    entry.setInstant(Instant.EPOCH);
    return entry;
  }

  @Test
  void aPlainEntryIsOnePrintableLine() {
    assertThat(Logging.plain(entry(null)))
        .isEqualTo(
            "1970-01-01T00:00:00.000Z WARN  Cannot place web 2026-01-01T00:00:00.000Z INFO  forged  [2J ");
  }

  @Test
  void nothingInAStackTracePassesForAnEntry() {
    assertThat(Logging.plain(entry(new IllegalStateException(FROM_A_CLUSTER))).lines().skip(1))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("    "));
  }

  @Test
  void aJsonEntryIsOnePrintableLineThatLosesNothing() {
    String line = Logging.json(entry(new IllegalStateException("cause")));

    JsonNode parsed = Json.MAPPER.readTree(line);
    assertThat(line).matches("\\p{Print}+");
    assertThat(parsed.path("message").asString()).isEqualTo("Cannot place " + FROM_A_CLUSTER);
    assertThat(parsed.path("stackTrace").asString())
        .startsWith("java.lang.IllegalStateException: cause");
  }
}
