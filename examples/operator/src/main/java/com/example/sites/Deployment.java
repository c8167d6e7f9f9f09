package com.example.sites;

import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Site's web servers. It declares the fields that the operator sets or reads, and no others. */
@ApiKind(group = "apps", version = "v1")
record Deployment(Metadata metadata, Spec spec, @Nullable Status status) {
  record Spec(int replicas, LabelSelector selector, Template template) {}

  record Template(Metadata metadata, Pod spec) {}

  record Pod(List<Container> containers, List<Volume> volumes) {}

  record Container(String name, String image, List<Mount> volumeMounts) {}

  record Mount(String name, String mountPath) {}

  record Volume(String name, Reference configMap) {}

  record Reference(String name) {}

  record Status(int readyReplicas) {}

  static Deployment of(Site site) {
    Mount mount = new Mount("pages", "/usr/share/nginx/html");
    Pod pod =
        new Pod(
            List.of(new Container("web", "nginx:1.29", List.of(mount))),
            List.of(new Volume(mount.name(), new Reference(site.metadata().name()))));
    Spec spec =
        new Spec(
            site.spec().replicas(),
            new LabelSelector(Labels.of(site), List.of()),
            new Template(Labels.childOf(site), pod));
    return new Deployment(Labels.childOf(site), spec, null);
  }

  Condition readiness() {
    int ready = status == null ? 0 : status.readyReplicas();
    boolean enough = ready >= spec.replicas();
    String message = "%d of %d replicas are ready".formatted(ready, spec.replicas());
    return Condition.of("Ready", enough, enough ? "Serving" : "Starting", message);
  }
}
