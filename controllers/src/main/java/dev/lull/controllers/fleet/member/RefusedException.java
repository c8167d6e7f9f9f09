package dev.lull.controllers.fleet.member;

import com.google.common.base.Strings;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.model.Condition;

/** Why a member is not served. The message holds no credential. */
final class RefusedException extends Exception {
  private final String reason;

  RefusedException(String reason, String message) {
    super(message);
    this.reason = reason;
  }

  static RefusedException bad(String message) {
    return new RefusedException("BadKubeconfig", message);
  }

  static RefusedException insecure(String message) {
    return new RefusedException("InsecureKubeconfig", message);
  }

  /** What the answer depends on has not been read yet, so the stored status stands. */
  static RefusedException undecided() {
    return new RefusedException("", "");
  }

  boolean isDecided() {
    return !reason.isEmpty();
  }

  Condition condition() {
    return Condition.of(
        "Ready", false, reason, StatusText.abbreviate(Strings.nullToEmpty(getMessage())));
  }
}
