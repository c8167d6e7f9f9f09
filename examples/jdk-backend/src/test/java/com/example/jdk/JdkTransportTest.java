package com.example.jdk;

import dev.lull.spi.Backend;
import dev.lull.testkit.contract.ClientLimit;
import dev.lull.testkit.contract.TransportContract;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("long")
class JdkTransportTest extends TransportContract {
  @Override
  protected Backend backend() {
    return new JdkBackend();
  }

  @Override
  protected Set<ClientLimit> limits() {
    return Set.of(
        ClientLimit.NO_HTTP_2,
        ClientLimit.NO_TLS_SERVER_NAME,
        ClientLimit.NO_SOCKS_PROXY,
        ClientLimit.NO_HTTPS_PROXY,
        ClientLimit.NO_PROXY_LOGIN);
  }
}
