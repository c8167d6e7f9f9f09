package dev.lull.backend.fabric8;

import dev.lull.spi.Backend;

class VertxBackendTest extends Fabric8BackendContract {
  @Override
  protected Backend backend() {
    return new Fabric8Backend(HttpImplementation.VERTX);
  }
}
