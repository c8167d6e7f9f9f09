package dev.lull.backend.fabric8;

import dev.lull.spi.Backend;
import dev.lull.testkit.contract.TransportContract;
import org.junit.jupiter.api.Tag;

@Tag("long")
class OkHttpTransportTest extends TransportContract {
  @Override
  protected Backend backend() {
    return new Fabric8Backend(HttpImplementation.OKHTTP);
  }
}
