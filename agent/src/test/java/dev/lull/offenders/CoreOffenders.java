package dev.lull.offenders;

import com.google.inject.Injector;
import dev.lull.controllers.offenders.ControllerOffenders;
import io.fabric8.kubernetes.client.CustomResource;
import io.kubernetes.client.openapi.models.V1Pod;

/** What a class of core must not be, to prove that the architecture rules can fail. */
public final class CoreOffenders {
  private CoreOffenders() {}

  public record WithModel(V1Pod pod) {}

  public record WithCustomResource(CustomResource<?, ?> resource) {}

  public record WithGuice(Injector injector) {}

  public record There(ControllerOffenders.Back back) {}
}
