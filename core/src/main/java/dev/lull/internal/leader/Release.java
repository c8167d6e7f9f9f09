package dev.lull.internal.leader;

import dev.lull.model.ApiException;

/** Gives a Lease up. Nothing comes later to try again, so it does that itself. */
final class Release {
  private static final int ATTEMPTS = 5;

  private Release() {}

  /**
   * A renewal that was cancelled after it was sent may still land, and an outage may have left dead
   * connections in the pool. A timeout is final, so that closing stays quick.
   */
  static void withRetries(Runnable readAndWrite) {
    for (int attempt = 1; ; attempt++) {
      try {
        readAndWrite.run();
        return;
      } catch (ApiException e) {
        if (attempt == ATTEMPTS || (e.code() != 409 && !e.reason().equals("Unreachable"))) {
          throw e;
        }
      }
    }
  }
}
