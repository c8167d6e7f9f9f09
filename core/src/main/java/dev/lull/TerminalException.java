package dev.lull;

import org.jspecify.annotations.Nullable;

/**
 * Fails a reconcile that no retry can mend, as for an invalid spec. The object is reconciled again
 * when somebody else changes it or what it watches. It also counts as another exception's cause.
 */
public class TerminalException extends RuntimeException {
  /** The message says what a person must change. */
  public TerminalException(String message) {
    super(message);
  }

  /** As {@link #TerminalException(String)}, with the failure that showed it. */
  public TerminalException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
