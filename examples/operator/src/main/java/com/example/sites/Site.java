package com.example.sites;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.crd.Column;
import dev.lull.crd.Crd;
import dev.lull.crd.Default;
import dev.lull.crd.Range;
import dev.lull.crd.Size;
import dev.lull.crd.Validation;
import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.Metadata;
import dev.lull.server.Admission;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pages to serve. */
@Crd(storage = true)
@ApiKind(group = "example.com", version = "v1")
@Column(name = "Ready", path = ".status.conditions[?(@.type=='Ready')].status")
@Column(name = "URL", path = ".status.url")
record Site(Metadata metadata, Spec spec, @Nullable Status status) {
  record Spec(
      @Size(max = 100) @Validation(rule = "'index.html' in self", message = "needs an index.html")
          Map<String, String> pages,
      @Range(min = 0, max = 20) @Default("1") int replicas,
      boolean login,
      @Nullable String tlsSecret) {}

  record Status(String url, List<Condition> conditions) {}

  /** What the children's own limits would refuse only later. */
  void validate(Admission<Site> admission) {
    admission.require(
        metadata.name().matches("[a-z][-a-z0-9]{0,62}"), "metadata.name", "must suit a Service");
    int bytes = String.join("", spec.pages().values()).getBytes(UTF_8).length;
    admission.require(bytes <= 1 << 20, "spec.pages", "must not exceed 1 MiB together");
  }

  String url() {
    String scheme = spec.tlsSecret() == null ? "http" : "https";
    return "%s://%s.%s.svc".formatted(scheme, metadata.name(), metadata.namespace());
  }

  Status statusWith(Condition ready) {
    return new Status(url(), List.of(ready.atGeneration(metadata.generation())));
  }
}
