package dev.lull.spi;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.discovery.ApiCatalog;

/**
 * What one cluster serves. Informers and writers find each kind's URL here. Nothing is fetched
 * until it is first asked for. Called from any thread.
 */
public interface Discovery {
  /** What is known now, without a request. Before the first fetch everything is in doubt. */
  ApiCatalog catalog();

  /**
   * Returns what a fetch that began after this call found. Callers share fetches, and wait for the
   * minimum interval between them; only the very first fetch is shared with those who come while it
   * is under way. A failure shows in the catalog.
   *
   * @throws dev.lull.model.ApiException with reason {@code Closed}, on interrupt or close
   */
  @CanIgnoreReturnValue
  ApiCatalog refresh();

  /** As {@link #refresh}, without waiting. */
  void refreshSoon();

  /** Runs a brief action after each change to the catalog. An owner's first action is kept. */
  void onChange(Object owner, Runnable action);

  /** From now on, refreshes whenever a CRD or APIService really changes. Idempotent. */
  void follow(Informers informers);

  /** Asks the server for its {@code gitVersion}. */
  String serverVersion();
}
