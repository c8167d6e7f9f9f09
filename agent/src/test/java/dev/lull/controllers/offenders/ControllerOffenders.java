package dev.lull.controllers.offenders;

import dev.lull.offenders.CoreOffenders;
import dev.lull.spi.Transport;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kubernetes.client.openapi.ApiClient;

/** What a controller must not be, to prove that the architecture rules can fail. */
public final class ControllerOffenders {
  private ControllerOffenders() {}

  public record Listing(Transport transport) {}

  public record WithFabric8(KubernetesClient client) {}

  public record WithOfficial(ApiClient client) {}

  public record Back(CoreOffenders.There there) {}
}
