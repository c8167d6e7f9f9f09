package com.example.sites;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.Map;

/** A Site's files. */
@ApiKind(version = "v1")
record ConfigMap(Metadata metadata, Map<String, String> data) {
  static ConfigMap of(Site site) {
    return new ConfigMap(Labels.childOf(site), Map.of("index.html", site.spec().html()));
  }
}
