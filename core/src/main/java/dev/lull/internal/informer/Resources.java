package dev.lull.internal.informer;

import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.ApiException;
import dev.lull.model.Kind;
import dev.lull.spi.Discovery;
import java.util.Optional;

/** Finds how a kind is served, and tells a kind that is not served from failed discovery. */
public final class Resources {
  private Resources() {}

  /** The kind's resource. Discovery is refreshed if it is not known yet. */
  public static ApiResource resolve(Discovery discovery, Kind kind) {
    Optional<ApiResource> known = discovery.catalog().find(kind);
    if (known.isPresent()) {
      return known.get();
    }
    ApiCatalog catalog = discovery.refresh();
    return catalog
        .find(kind)
        .orElseThrow(
            () ->
                catalog
                    .doubt(kind)
                    .map(why -> new ApiException("Unreachable", "Discovery failed: " + why, null))
                    .orElseGet(
                        () ->
                            new ApiException(
                                "NotServed", "The cluster does not serve " + kind, null)));
  }
}
