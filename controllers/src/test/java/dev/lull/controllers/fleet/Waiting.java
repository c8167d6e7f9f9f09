package dev.lull.controllers.fleet;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits that end soon after their condition holds, and that outlast a busy machine. */
final class Waiting {
  private Waiting() {}

  static ConditionFactory patiently() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .atMost(Duration.ofSeconds(Long.getLong("fleet.patience", 90)));
  }

  static void eventually(ThrowingRunnable assertion) {
    patiently().untilAsserted(assertion);
  }
}
