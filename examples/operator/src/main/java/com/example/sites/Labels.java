package com.example.sites;

import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import java.util.Map;

/** Marks what belongs to a Site, so that the operator caches nothing else. */
final class Labels {
  private static final String SITE = "example.com/site";

  static final LabelSelector OF_ANY_SITE = LabelSelector.having(SITE);

  private Labels() {}

  static Map<String, String> of(Site site) {
    return Map.of(SITE, site.metadata().name());
  }

  static Metadata childOf(Site site, String suffix) {
    return Metadata.named(site.metadata().name() + suffix).withLabels(of(site));
  }
}
