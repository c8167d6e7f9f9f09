package com.example.sites;

import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Site's web servers. It declares the fields that the operator sets or reads, and no others. */
@ApiKind(group = "apps", version = "v1")
record Deployment(Metadata metadata, Spec spec, @Nullable Status status) {
  private static final Map<String, String> PATHS =
      Map.of("pages", "/usr/share/nginx/html", "settings", "/etc/nginx/conf.d");

  record Spec(int replicas, LabelSelector selector, Template template) {}

  record Template(Metadata metadata, Pod spec) {}

  record Pod(List<Container> containers, List<Volume> volumes) {}

  record Container(String name, String image, List<Mount> volumeMounts) {}

  record Mount(String name, String mountPath) {}

  record Volume(
      String name, @Nullable Map<String, String> configMap, @Nullable Map<String, String> secret) {
    Mount mount() {
      return new Mount(name, PATHS.getOrDefault(name, "/" + name));
    }
  }

  record Status(long observedGeneration, int replicas, int updatedReplicas, int readyReplicas) {}

  static Deployment of(Site site, Optional<TlsSecret> tls) {
    String name = site.metadata().name();
    List<Volume> volumes = new ArrayList<>();
    volumes.add(new Volume("pages", Map.of("name", name + "-pages"), null));
    if (ConfigMap.settingsOf(site).isPresent()) {
      volumes.add(new Volume("settings", Map.of("name", name + "-settings"), null));
    }
    if (site.spec().login()) {
      volumes.add(new Volume("login", null, Map.of("secretName", name + "-login")));
    }
    tls.ifPresent(
        secret -> volumes.add(new Volume("tls", null, Map.of("secretName", secret.key().name()))));
    Container web =
        new Container("web", "nginx:1.29", volumes.stream().map(Volume::mount).toList());
    // nginx reads its certificate once, so a renewed one must restart the Pods.
    String certificate = tls.map(secret -> secret.metadata().resourceVersion()).orElse("none");
    Metadata pod = Labels.childOf(site, "").withAnnotations(Map.of("example.com/tls", certificate));
    Template template = new Template(pod, new Pod(List.of(web), volumes));
    LabelSelector selector = new LabelSelector(Labels.of(site), List.of());
    return new Deployment(
        Labels.childOf(site, ""), new Spec(site.spec().replicas(), selector, template), null);
  }

  Condition readiness() {
    int wanted = spec.replicas();
    return new Status(metadata.generation(), wanted, wanted, wanted).equals(status)
        ? Condition.of("Ready", true, "Serving", "Every replica is ready")
        : Condition.of("Ready", false, "Starting", "Not every replica is ready");
  }
}
