package dev.lull.backend.official;

import dev.lull.internal.discovery.DiscoveryCache;
import dev.lull.internal.http.ApiCalls;

/** Discovery that is fetched through client-java, and cached for each group and version. */
final class OfficialDiscovery extends DiscoveryCache {
  OfficialDiscovery(ApiCalls calls) {
    super(calls);
  }
}
