package dev.lull.benchmarks.runtime;

import dev.lull.model.Json;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the uniform and the varied Pods have in common. */
final class PodParts {
  private PodParts() {}

  static String resources(Dice dice) {
    return """
        {"requests": {"cpu": "%dm", "memory": "%dMi"}, "limits": {"memory": "%dGi"}}"""
        .formatted(25 * dice.between(1, 20), 64 * dice.between(1, 8), dice.between(1, 4));
  }

  static String probe(Dice dice, String path, String port) {
    return """
        {"httpGet": {"path": "%s", "port": %s}, "periodSeconds": %s}"""
        .formatted(path, port, dice.pick("5", "10", "30"));
  }

  /** Names a Pod as a ReplicaSet would, and mounts a token as admission would. */
  static void own(ObjectNode pod, String app, String namespace, Dice shared, Dice own) {
    String hash = shared.suffix(10);
    String replicaSet = app + "-" + hash;
    ObjectNode metadata =
        pod.withObject("metadata")
            .put("namespace", namespace)
            .put("generateName", replicaSet + "-")
            .put("name", replicaSet + "-" + own.suffix(5));
    metadata.withObject("labels").put("pod-template-hash", hash);
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", "apps/v1")
        .put("kind", "ReplicaSet")
        .put("name", replicaSet)
        .put("uid", shared.uid())
        .put("controller", true)
        .put("blockOwnerDeletion", true);

    String token = "kube-api-access-" + own.suffix(5);
    pod.withArray("/spec/containers/0/volumeMounts")
        .addObject()
        .put("name", token)
        .put("mountPath", "/var/run/secrets/kubernetes.io/serviceaccount")
        .put("readOnly", true);
    pod.withArray("/spec/volumes")
        .addObject()
        .put("name", token)
        .withObject("/projected")
        .putArray("sources")
        .addObject()
        .putObject("serviceAccountToken")
        .put("path", "token");
  }

  /** Gives a Pod a node, and the status that its kubelet would. */
  static void run(ObjectNode pod, int index, Dice own) {
    int node = own.between(0, UniformPod.NODES - 1);
    pod.withObject("spec").put("nodeName", "node-" + node);
    Instant start = Instant.ofEpochSecond(1_790_000_000L + own.between(0, 3_000_000));
    Instant ready = start.plusSeconds(own.between(8, 40));
    List<JsonNode> containers = pod.at("/spec/containers").valueStream().toList();
    pod.set(
        "status",
        Json.object(
            """
            {"phase": "Running", "startTime": "%1$s", "containerStatuses": [%6$s],
             "podIP": "%4$s", "podIPs": [{"ip": "%4$s"}], "hostIP": "%5$s", "hostIPs": [{"ip": "%5$s"}],
             "conditions": [
               {"type": "PodReadyToStartContainers", "status": "True", "lastTransitionTime": "%2$s"},
               {"type": "Initialized", "status": "True", "lastTransitionTime": "%1$s"},
               {"type": "Ready", "status": "True", "lastTransitionTime": "%3$s"},
               {"type": "ContainersReady", "status": "True", "lastTransitionTime": "%3$s"},
               {"type": "PodScheduled", "status": "True", "lastTransitionTime": "%1$s"}]}
            """
                .formatted(
                    start,
                    start.plusSeconds(2),
                    ready,
                    "10.%d.%d.%d"
                        .formatted(64 + index / 62_500, index / 250 % 250, index % 250 + 2),
                    "10.1.%d.%d".formatted(node / 250, node % 250 + 2),
                    Dice.repeat(
                        containers.size(), ",", nth -> running(containers.get(nth), start, own)))));
  }

  private static String running(JsonNode container, Instant start, Dice own) {
    String image = container.path("image").asString();
    return """
        {"name": %s, "image": "%s", "imageID": "%s@sha256:%s", "containerID": "containerd://%s",
         "ready": true, "started": true, "restartCount": 0, "state": {"running": {"startedAt": "%s"}}}"""
        .formatted(
            container.path("name"),
            image,
            image.substring(0, image.indexOf(':')),
            new Dice(image.hashCode()).digest(),
            own.digest(),
            start.plusSeconds(own.between(3, 7)));
  }
}
