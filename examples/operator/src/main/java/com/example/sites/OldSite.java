package com.example.sites;

import dev.lull.crd.Crd;
import dev.lull.crd.Default;
import dev.lull.crd.Range;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Site of one page. Lull keeps the newer fields when a client edits it in this version. */
@Crd(deprecated = "Use example.com/v1, which has several pages")
@ApiKind(group = "example.com", version = "v1alpha1", kind = "Site")
record OldSite(Metadata metadata, Spec spec, Site.@Nullable Status status) {
  record Spec(String html, @Range(min = 0, max = 20) @Default("1") int replicas) {}

  Site toV1() {
    Map<String, String> pages = Map.of("index.html", spec.html());
    return new Site(metadata, new Site.Spec(pages, spec.replicas(), false, null), status);
  }

  static OldSite fromV1(Site site) {
    String html = site.spec().pages().getOrDefault("index.html", "");
    return new OldSite(site.metadata(), new Spec(html, site.spec().replicas()), site.status());
  }
}
