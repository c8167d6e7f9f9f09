package dev.lull.backend.official;

import dev.lull.spi.Backend;
import dev.lull.testkit.contract.TransportContract;

class OfficialTransportTest extends TransportContract {
  @Override
  protected Backend backend() {
    return new OfficialBackend();
  }
}
