package dev.lull.backend.fabric8;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.informer.SharedInformers;
import dev.lull.spi.Discovery;

/** Shared informers that list and watch through fabric8's client. */
final class Fabric8Informers extends SharedInformers {
  Fabric8Informers(ApiCalls calls, Discovery discovery) {
    super(calls, discovery);
  }
}
