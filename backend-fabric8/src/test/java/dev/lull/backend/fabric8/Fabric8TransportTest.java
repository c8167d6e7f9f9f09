package dev.lull.backend.fabric8;

import dev.lull.access.ClusterAccess;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.testkit.contract.TransportContract;

class Fabric8TransportTest extends TransportContract {
  @Override
  protected Transport open(ClusterAccess access, Timings timings) {
    return new Fabric8Backend().open(access, timings);
  }
}
