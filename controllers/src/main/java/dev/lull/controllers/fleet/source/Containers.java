package dev.lull.controllers.fleet.source;

import java.util.Optional;

/** The UIDs of the hub's containers. An empty UID means that it exists and has none to follow. */
interface Containers {
  /** As the caches have it. */
  String cachedUid(Container container);

  /**
   * As the server has it; empty if it is gone or being deleted. A cache may show objects leaving
   * before it shows that their container is.
   */
  Optional<String> liveUid(Container container);
}
