package dev.lull.benchmarks.runtime;

import dev.lull.model.Json;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** Running Pods of one shape, spread over 200 ReplicaSets: 8 KB of JSON each, as served. */
final class UniformPod {
  static final int NAMESPACES = 20;
  static final int NODES = 500;
  private static final int REPLICA_SETS = 200;

  private UniformPod() {}

  static ObjectNode number(int index) {
    int replicaSet = index % REPLICA_SETS;
    Dice shared = new Dice(replicaSet);
    Dice own = new Dice(1_000_000L + index);
    String app = Dice.WORDS.get(replicaSet % 20) + "-" + Dice.ROLES.get(replicaSet / 20);
    String version = shared.version();
    String port = shared.pick("8080", "8443", "9000", "3000");
    ObjectNode pod =
        Json.object(
            """
            {"apiVersion": "v1", "kind": "Pod",
             "metadata": {
               "labels": {"app.kubernetes.io/name": "%1$s", "app.kubernetes.io/version": "%2$s",
                          "tier": "%5$s"},
               "annotations": {"checksum/config": "%6$s", "prometheus.io/port": "%3$s"}},
             "spec": {
               "serviceAccountName": "%1$s",
               "containers": [
                 {"name": "%1$s", "image": "registry.example.com/%1$s:%2$s", "resources": %7$s,
                  "env": [%8$s,
                    {"name": "POD_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}],
                  "ports": [{"name": "http", "containerPort": %3$s}],
                  "livenessProbe": %9$s, "readinessProbe": %10$s,
                  "volumeMounts": [{"name": "config", "mountPath": "/etc/%1$s"}]},
                 {"name": "proxy", "image": "registry.example.com/proxy:1.31.%11$d",
                  "resources": %12$s, "env": [{"name": "UPSTREAM", "value": "127.0.0.1:%3$s"}]}],
               "volumes": [{"name": "config", "configMap": {"name": "%1$s-%4$s"}}]}}
            """
                .formatted(
                    app,
                    version,
                    port,
                    shared.suffix(8),
                    shared.pick("web", "backend", "data"),
                    shared.digest(),
                    PodParts.resources(shared),
                    serviceUrls(shared),
                    PodParts.probe(shared, "/healthz", port),
                    PodParts.probe(shared, "/ready", port),
                    shared.between(0, 3),
                    PodParts.resources(shared)));
    PodParts.own(pod, app, "team-" + replicaSet % NAMESPACES, shared, own);
    PodParts.run(pod, index, own);
    return pod;
  }

  private static String serviceUrls(Dice dice) {
    int first = dice.between(0, 19);
    int step = dice.pick(List.of(1, 3, 7, 9, 11, 13, 17, 19));
    return dice.some(
        2,
        5,
        nth -> {
          String service = Dice.WORDS.get((first + nth * step) % 20);
          return "{\"name\": \"%s_URL\", \"value\": \"http://%s-%s.svc:%d\"}"
              .formatted(
                  service.toUpperCase(Locale.ROOT),
                  service,
                  dice.pick(Dice.ROLES),
                  dice.between(3000, 9999));
        });
  }
}
