package dev.lull.internal.leader;

import dev.lull.model.ApiException;

/** Gives a Lease up, although a renewal that was cancelled after it was sent may still land. */
final class Release {
  private Release() {}

  /** Only one renewal can be on its way, so a second attempt has no rival. */
  static void despiteALateRenewal(Runnable readAndWrite) {
    try {
      readAndWrite.run();
    } catch (ApiException e) {
      if (e.code() != 409) {
        throw e;
      }
      readAndWrite.run();
    }
  }
}
