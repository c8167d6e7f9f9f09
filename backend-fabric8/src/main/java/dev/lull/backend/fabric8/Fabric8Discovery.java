package dev.lull.backend.fabric8;

import dev.lull.internal.discovery.DiscoveryCache;
import dev.lull.internal.http.ApiCalls;

/** Discovery that is fetched through fabric8's client, and cached for each group and version. */
final class Fabric8Discovery extends DiscoveryCache {
  Fabric8Discovery(ApiCalls calls) {
    super(calls);
  }
}
