package com.example.sites;

import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.Map;

/** A Site's entry in the directory: a ConfigMap in another namespace, which it cannot own. */
@ApiKind(version = "v1", kind = "ConfigMap")
record Listing(Metadata metadata, Entry data) {
  static final String NAMESPACE = "sites";

  private static final Map<String, String> LABELS = Map.of("example.com/listing", "true");

  static final Source<Listing> ALL =
      Source.of(Listing.class)
          .inNamespace(NAMESPACE)
          .labelled(new LabelSelector(LABELS, List.of()));

  record Entry(String namespace, String name, String url) {}

  static Key keyFor(Site site) {
    return Key.of(NAMESPACE, "site-" + site.metadata().uid());
  }

  static Listing of(Site site) {
    return new Listing(
        Metadata.named(NAMESPACE, keyFor(site).name()).withLabels(LABELS),
        new Entry(site.metadata().namespace(), site.metadata().name(), site.url()));
  }

  Key site() {
    return Key.of(data.namespace(), data.name());
  }
}
