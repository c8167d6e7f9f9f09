package dev.lull.internal.informer;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.lull.model.Freshness;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class InformerStateTest {
  @Test
  void aRoutineFailureIsLoggedOnlyIfItLastsAndThenOnce() {
    Logger logger = (Logger) LoggerFactory.getLogger(InformerState.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.setLevel(Level.WARN);
    logger.addAppender(log);
    try {
      InformerState state = new InformerState("pods", () -> {});
      Freshness expired = new Freshness(Freshness.State.STALE, "expired");

      state.fail(expired, /* routine= */ true);
      assertThat(state.freshness()).isEqualTo(expired);
      assertThat(log.list).isEmpty();

      state.fail(expired, /* routine= */ false);
      state.fail(new Freshness(Freshness.State.STALE, "refused"), /* routine= */ false);
      assertThat(log.list)
          .extracting(ILoggingEvent::getFormattedMessage)
          .containsExactly("pods is out of step: expired");
    } finally {
      logger.detachAppender(log);
      logger.setLevel(null);
    }
  }
}
