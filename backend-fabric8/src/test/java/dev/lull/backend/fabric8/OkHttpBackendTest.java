package dev.lull.backend.fabric8;

import dev.lull.spi.Backend;
import org.junit.jupiter.api.Tag;

/** In the short build, the tests of the controllers and the agent run on OkHttp instead. */
@Tag("long")
class OkHttpBackendTest extends Fabric8BackendContract {
  @Override
  protected Backend backend() {
    return new Fabric8Backend(HttpImplementation.OKHTTP);
  }
}
