package dev.lull.benchmarks.runtime;

import dev.lull.model.Json;
import java.util.Base64;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** Objects that have little in common: five kinds in turn, each drawn from many shapes. */
final class VariedObjects {
  private static final int KINDS = 5;

  private VariedObjects() {}

  static ObjectNode number(int index) {
    int nth = index / KINDS;
    Dice dice = new Dice(2_000_000L + index);
    String name = dice.word() + "-" + dice.pick(Dice.ROLES) + "-" + nth;
    return switch (index % KINDS) {
      case 0 -> pod(nth, dice);
      case 1 -> deployment(dice, name);
      case 2 -> configMap(dice, name);
      case 3 -> secret(dice, name);
      default -> route(dice, name);
    };
  }

  /** Half of them carry the copy of themselves that {@code kubectl apply} leaves. */
  static ObjectNode deployment(Dice dice, String name) {
    ObjectNode deployment = object(dice, "apps/v1", "Deployment", name);
    ObjectNode spec = deployment.putObject("spec").put("replicas", dice.between(1, 6));
    spec.withObject("/selector/matchLabels").put("app", name);
    spec.withObject("/template/metadata/labels").put("app", name);
    spec.withObject("template").set("spec", podSpec(dice));
    if (dice.oneIn(2)) {
      String applied = deployment.toString();
      deployment
          .withObject("/metadata/annotations")
          .put("kubectl.kubernetes.io/last-applied-configuration", applied);
    }
    return deployment;
  }

  /**
   * Of every 16, eight are replicas of one workload, four of another, two of a third; two are
   * alone.
   */
  private static ObjectNode pod(int nth, Dice own) {
    Dice shared = new Dice(3_000_000L + nth - nth % 16 + Integer.highestOneBit(nth % 16));
    String app = shared.word() + "-" + shared.pick(Dice.ROLES);
    ObjectNode pod = object(shared, "v1", "Pod", app).set("spec", podSpec(shared));
    PodParts.own(pod, app, pod.at("/metadata/namespace").asString(), shared, own);
    if (!own.oneIn(20)) {
      PodParts.run(pod, nth, own);
    }
    return pod;
  }

  private static ObjectNode podSpec(Dice dice) {
    int volumes = dice.between(0, 3);
    return Json.object(
        """
        {"serviceAccountName": "%s", "containers": [%s], "initContainers": [%s], "volumes": [%s],
         "tolerations": [%s], "nodeSelector": {%s}}
        """
            .formatted(
                dice.word(),
                dice.some(1, 3, nth -> container(dice, "main" + nth, volumes, !dice.oneIn(3))),
                dice.oneIn(4) ? container(dice, "init", volumes, /* serves= */ false) : "",
                Dice.repeat(volumes, ",", nth -> volume(dice, nth)),
                dice.some(
                    0,
                    2,
                    nth -> "{\"key\": \"%s\", \"operator\": \"Exists\"}".formatted(dice.word())),
                pairs(dice, 0, 1)));
  }

  private static String container(Dice dice, String role, int volumes, boolean serves) {
    String port = "" + dice.between(1024, 9999);
    return """
        {"name": "%s-%s", "image": "%s.example.com/%s:%s", "args": [%s], "env": [%s],
         "resources": %s, "volumeMounts": [%s]%s%s}"""
        .formatted(
            dice.word(),
            role,
            dice.pick("registry", "images", "mirror"),
            dice.word(),
            dice.version(),
            dice.some(0, 4, nth -> "\"--%s=%s\"".formatted(dice.word(), value(dice))),
            dice.some(0, 8, nth -> variable(dice, nth)),
            dice.oneIn(5) ? "{}" : PodParts.resources(dice),
            dice.some(
                0,
                volumes,
                nth ->
                    "{\"name\": \"v%d\", \"mountPath\": \"/%s/%1$d\"}".formatted(nth, dice.word())),
            serves
                ? ", \"ports\": [{\"containerPort\": %s}], \"readinessProbe\": %s"
                    .formatted(port, PodParts.probe(dice, "/" + dice.word(), port))
                : "",
            dice.oneIn(3)
                ? ", \"securityContext\": {\"runAsUser\": %d}".formatted(dice.between(1, 65_000))
                : "");
  }

  private static String variable(Dice dice, int nth) {
    String source =
        dice.oneIn(4)
            ? "\"valueFrom\": {\"secretKeyRef\": {\"name\": \"%s\", \"key\": \"%s\"}}"
                .formatted(dice.word(), dice.word())
            : "\"value\": \"%s\"".formatted(value(dice));
    return "{\"name\": \"%s_%d\", %s}".formatted(dice.word().toUpperCase(Locale.ROOT), nth, source);
  }

  private static String volume(Dice dice, int nth) {
    String source =
        switch (dice.between(0, 3)) {
          case 0 -> "\"emptyDir\": {}";
          case 1 -> "\"configMap\": {\"name\": \"%s\"}".formatted(dice.word());
          case 2 -> "\"secret\": {\"secretName\": \"%s\"}".formatted(dice.word());
          default -> "\"persistentVolumeClaim\": {\"claimName\": \"%s\"}".formatted(dice.word());
        };
    return "{\"name\": \"v%d\", %s}".formatted(nth, source);
  }

  /** A few settings, and in every other one a file of up to 100 lines. */
  private static ObjectNode configMap(Dice dice, String name) {
    ObjectNode data = Json.object("{" + pairs(dice, 1, 8) + "}");
    if (dice.oneIn(2)) {
      data.put(
          dice.word() + ".yaml",
          Dice.repeat(
              dice.between(5, 100),
              "\n",
              nth -> dice.pick(Dice.WORDS) + "." + dice.word() + ": " + value(dice)));
    }
    return object(dice, "v1", "ConfigMap", name).set("data", data);
  }

  /** Random bytes: passwords, or in every fourth one as many as a certificate and its key have. */
  private static ObjectNode secret(Dice dice, String name) {
    ObjectNode secret = object(dice, "v1", "Secret", name);
    boolean large = dice.oneIn(4);
    for (int key = large ? 2 : dice.between(1, 4); key > 0; key--) {
      byte[] value = dice.bytes(large ? dice.between(1200, 2000) : dice.between(16, 64));
      secret.withObject("data").put(dice.word(), Base64.getEncoder().encodeToString(value));
    }
    return secret;
  }

  private static ObjectNode route(Dice dice, String name) {
    String spec =
        "{\"hostnames\": [%s], \"rules\": [%s]}"
            .formatted(
                dice.some(1, 3, nth -> "\"%s.example.com\"".formatted(dice.word())),
                dice.some(1, 6, nth -> rule(dice)));
    return object(dice, "bench.lull.dev/v1", "Route", name).set("spec", Json.object(spec));
  }

  private static String rule(Dice dice) {
    return """
        {"path": "/%s", "timeoutSeconds": %d, "headers": {%s}, "backends": [%s]}"""
        .formatted(
            dice.word(),
            dice.between(1, 120),
            pairs(dice, 0, 2),
            dice.some(
                1,
                3,
                nth ->
                    "{\"name\": \"%s\", \"port\": %d, \"weight\": %d}"
                        .formatted(dice.word(), dice.between(80, 9999), dice.between(1, 100))));
  }

  private static ObjectNode object(Dice dice, String apiVersion, String kind, String name) {
    return Json.object(
        """
        {"apiVersion": "%s", "kind": "%s", "metadata": {"namespace": "team-%d", "name": "%s",
         "labels": {"app.kubernetes.io/name": "%s", "app.kubernetes.io/version": "%s", "team": "%s"},
         "annotations": {%s}}}
        """
            .formatted(
                apiVersion,
                kind,
                dice.between(0, UniformPod.NAMESPACES - 1),
                name,
                dice.word(),
                dice.version(),
                dice.pick(Dice.WORDS),
                pairs(dice, 0, 3)));
  }

  private static String pairs(Dice dice, int fewest, int most) {
    return dice.some(fewest, most, nth -> "\"%s\": \"%s\"".formatted(dice.word(), dice.word()));
  }

  private static String value(Dice dice) {
    return switch (dice.between(0, 4)) {
      case 0 -> dice.pick("true", "false");
      case 1 -> "" + dice.between(0, 100_000);
      case 2 -> "http://" + dice.word() + ".svc:" + dice.between(80, 9999);
      case 3 -> dice.uid();
      default -> dice.word();
    };
  }
}
