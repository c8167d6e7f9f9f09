package com.example.docs;

import dev.lull.Cluster;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Kind;

/** The code of docs/discovery.md. It is compiled and not run. */
final class DiscoveryPage {
  void ask(Cluster cluster, Kind kind) {
    ApiCatalog apis = cluster.apis();
    if (apis.find(kind).isEmpty() && apis.doubt(kind).isEmpty()) {
      // Only now is it certain that the cluster does not serve the kind.
    }
  }
}
