package com.example.sites;

import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.Metadata;
import java.util.List;

/** A page to serve. */
@ApiKind(group = "example.com", version = "v1")
record Site(Metadata metadata, Spec spec) {
  record Spec(String html, int replicas) {}

  record Status(String url, List<Condition> conditions) {}
}
