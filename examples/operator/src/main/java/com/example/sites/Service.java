package com.example.sites;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.Map;

/** A Site's address. */
@ApiKind(version = "v1")
record Service(Metadata metadata, Spec spec) {
  record Spec(Map<String, String> selector, List<Port> ports) {}

  record Port(int port) {}

  static Service of(Site site) {
    Port port = new Port(site.spec().tlsSecret() == null ? 80 : 443);
    return new Service(Labels.childOf(site, ""), new Spec(Labels.of(site), List.of(port)));
  }
}
