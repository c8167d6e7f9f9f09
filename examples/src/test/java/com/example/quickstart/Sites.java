package com.example.quickstart;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.Map;

@ApiKind(group = "example.com", version = "v1")
record Site(Metadata metadata, Spec spec) {
  record Spec(String html) {}

  record Status(List<Condition> conditions) {}
}

@ApiKind(version = "v1") // Or use fabric8's ConfigMap, or client-java's V1ConfigMap.
record ConfigMap(Metadata metadata, Map<String, String> data) {}

final class Sites implements Controller<Site> {
  @Override
  public void declare(Declaration<Site> sites) {
    sites.owns(ConfigMap.class); // The caches and the RBAC rules follow from this.
  }

  @Override
  public Outcome reconcile(Site site, Context<Site> context) {
    // Each write is sent only if it would change something.
    Metadata name = Metadata.named(site.metadata().name());
    context.apply(new ConfigMap(name, Map.of("index.html", site.spec().html())));
    context.status(new Site.Status(List.of(Condition.of("Ready", true, "Published", ""))));
    return Outcome.done();
  }

  public static void main(String[] arguments) throws InterruptedException {
    try (Manager manager = Manager.builder().add(new Sites()).start()) {
      manager.awaitShutdown();
    }
  }
}
