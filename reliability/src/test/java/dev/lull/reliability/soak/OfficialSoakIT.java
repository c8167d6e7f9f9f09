package dev.lull.reliability.soak;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A class of its own, so that it gets its own JVM and can run beside the other backend's. */
@Tag("long")
@EnabledOnOs(value = OS.LINUX, disabledReason = "Threads and sockets are counted in /proc")
class OfficialSoakIT {
  @Test
  void staysFlat() throws IOException {
    Soak.run("official");
  }
}
