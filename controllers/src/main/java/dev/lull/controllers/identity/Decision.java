package dev.lull.controllers.identity;

import dev.lull.model.Key;
import java.util.List;

/** What a caller may have. */
sealed interface Decision {
  /**
   * A token. Equal grants share one.
   *
   * @param accountUid a ServiceAccount's tokens die with it, even if its name is used again
   */
  record Grant(Key account, String accountUid, String audience, long seconds) implements Decision {}

  /**
   * No token.
   *
   * @param cause for the operator's log; the caller is never told
   */
  record Denied(String cause) implements Decision {}

  /** The caller is entitled, but this instance issues no tokens in its namespace. */
  record NamespaceNotAllowed(String namespace) implements Decision {}

  /** The caller must name one of its identities. */
  record Ambiguous(List<String> identities) implements Decision {}

  /** The caches are not current, so nothing can be decided. */
  record Unknown() implements Decision {}
}
