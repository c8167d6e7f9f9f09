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

  /** These, and {@link Container#PLACEMENT} with this UID. */
  default Containers withPlacement(String uid) {
    Containers others = this;
    return new Containers() {
      @Override
      public String cachedUid(Container container) {
        return container.equals(Container.PLACEMENT) ? uid : others.cachedUid(container);
      }

      @Override
      public Optional<String> liveUid(Container container) {
        return container.equals(Container.PLACEMENT) ? Optional.of(uid) : others.liveUid(container);
      }
    };
  }
}
