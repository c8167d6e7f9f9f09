package dev.lull.reliability.soak;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "Threads and sockets are counted in /proc")
@Tag("long")
class Fabric8SoakIT {
  @Test
  void staysFlat() throws IOException {
    Soak.run("fabric8");
  }
}
