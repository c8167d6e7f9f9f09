package dev.lull.backend.official;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.informer.SharedInformers;
import dev.lull.spi.Discovery;

/** Shared informers that list and watch through client-java. */
final class OfficialInformers extends SharedInformers {
  OfficialInformers(ApiCalls calls, Discovery discovery) {
    super(calls, discovery);
  }
}
