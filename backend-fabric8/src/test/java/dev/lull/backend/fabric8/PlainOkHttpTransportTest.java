package dev.lull.backend.fabric8;

import dev.lull.spi.Backend;
import dev.lull.testkit.contract.TransportContract;
import org.junit.jupiter.api.Tag;

/** In the short build, the Spring Boot 3.5 example runs on this adapter instead. */
@Tag("long")
class PlainOkHttpTransportTest extends TransportContract {
  @Override
  protected Backend backend() {
    return new Fabric8Backend(HttpImplementation.PLAIN_OKHTTP);
  }
}
