package dev.lull.backend.official;

import dev.lull.access.ClusterAccess;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.testkit.contract.TransportContract;

class OfficialTransportTest extends TransportContract {
  @Override
  protected Transport open(ClusterAccess access, Timings timings) {
    return new OfficialBackend().open(access, timings);
  }
}
