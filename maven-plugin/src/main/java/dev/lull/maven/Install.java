package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import com.google.common.collect.Iterables;
import dev.lull.RbacRule;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects that run an application in a cluster. */
record Install(Application application, Settings settings) {
  private static final String CONTAINER = "operator";
  private static final String NAME_LABEL = "app.kubernetes.io/name";
  static final String DNS_LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";

  private static final String DECIDES_RIGHTS =
      "POD_NAMESPACE|WATCH_NAMESPACES|LULL_(NAMESPACES|LEADER).*|SPRING_PROFILES_.*|QUARKUS_PROFILE";

  /** Beyond the manager's own limits, for releasing the Lease and ending the JVM. */
  private static final int EXIT_SECONDS = 10;

  /** Meets the restricted Pod Security profile. The user is set, since most images run as root. */
  private static final String POD =
      """
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      enableServiceLinks: false
      containers:
        - name: operator
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 512Mi}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
      """;

  Install {
    check(
        application.name().matches(DNS_LABEL),
        "'%s' cannot name Kubernetes objects. Set <name> to lower-case letters, digits and hyphens",
        application.name());
    check(
        application.namespace().matches(DNS_LABEL),
        "'%s' is no namespace's name. Set <namespace> to lower-case letters, digits and hyphens",
        application.namespace());
    check(
        settings.image().matches("([^/\\s]+/)?[a-z0-9][-a-z0-9._/]*(:\\w[-\\w.]*)?(@\\w+:\\w+)?"),
        "'%s' is no image's name. Set <image>, as registry.example.com/team/operator:1.0",
        settings.image());
    check(
        settings.replicas() >= 0, "<replicas> is %d, but cannot be negative", settings.replicas());
  }

  /**
   * In the order to apply them. Webhook configurations come last, so that on a first install they
   * cannot refuse the operator's own objects.
   */
  List<ObjectNode> objects(List<ObjectNode> crds) {
    List<ObjectNode> served;
    try {
      served = application.withWebhooks().apply(crds);
    } catch (IllegalArgumentException e) {
      throw new BuildFailure("%s", String.valueOf(e.getMessage()));
    }
    List<ObjectNode> objects = new ArrayList<>();
    // Deleting the manifests would delete the Namespace, so leave out those of Kubernetes itself.
    if (settings.createNamespace() && !application.namespace().matches("default|kube-.*")) {
      ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
      namespace.putObject("metadata").put("name", application.namespace());
      objects.add(namespace);
    }
    objects.addAll(served.subList(0, crds.size()));
    objects.add(object("v1", "ServiceAccount"));
    Key account = Key.of(application.namespace(), application.name());
    objects.addAll(RbacRule.manifests(roleName(), account, application.rules()));
    objects.add(deployment());
    objects.addAll(served.subList(crds.size(), served.size()));
    return objects;
  }

  /** Names the namespace, so that an install in another one does not take over the bindings. */
  private String roleName() {
    return application.namespace().equals(application.name())
        ? application.name()
        : application.namespace() + ":" + application.name();
  }

  private ObjectNode deployment() {
    ObjectNode deployment = object("apps/v1", "Deployment");
    ObjectNode spec = deployment.putObject("spec").put("replicas", settings.replicas());
    if (!application.elects()) {
      spec.putObject("strategy").put("type", "Recreate"); // With no Lease, Pods must not overlap.
    }
    spec.withObject("/selector/matchLabels").put(NAME_LABEL, application.name());
    spec.withObject("/template/metadata/labels").put(NAME_LABEL, application.name());
    ObjectNode pod =
        spec.withObject("/template/spec")
            .put("serviceAccountName", application.name())
            .put("terminationGracePeriodSeconds", application.shutdown().toSeconds() + EXIT_SECONDS)
            .setAll((ObjectNode) Yaml.read(POD));
    ObjectNode container = ((ObjectNode) pod.at("/containers/0")).put("image", settings.image());
    container.set("env", env());
    Application.Http http = application.http();
    if (http != null) {
      addPort(container, "http", http.port());
      // A JVM on a small share of a CPU may take minutes to start.
      probe(container, "startupProbe", http.liveness())
          .put("periodSeconds", 2)
          .put("failureThreshold", 150);
      probe(container, "livenessProbe", http.liveness());
      probe(container, "readinessProbe", http.readiness()).put("periodSeconds", 5);
    }
    if (application.webhookPort() != 0) {
      addPort(container, "webhooks", application.webhookPort());
    }
    return deployment;
  }

  private ArrayNode env() {
    ArrayNode env = Json.MAPPER.createArrayNode();
    env.addObject()
        .put("name", Settings.POD_NAMESPACE)
        .withObject("/valueFrom/fieldRef")
        .put("fieldPath", "metadata.namespace");
    Map<String, String> values = new TreeMap<>(settings.environment());
    values.remove(Settings.POD_NAMESPACE);
    values.putAll(application.env());
    // By itself the JVM would use a quarter of the container's memory for its heap.
    values.putIfAbsent("JAVA_TOOL_OPTIONS", "-XX:MaxRAMPercentage=50 -XX:+ExitOnOutOfMemoryError");
    values.forEach((name, value) -> env.addObject().put("name", name).put("value", value));
    return env;
  }

  /** Checks the Deployment as the user's patches have left it. */
  void checkDeployment(JsonNode deployment) {
    check(
        application.elects() || deployment.at("/spec/replicas").asInt(1) <= 1,
        "Several replicas with no Lease would all write at once. Call leaderElection on the"
            + " builder, or run one replica");
    JsonNode pod = deployment.at("/spec/template/spec");
    check(
        pod.path("terminationGracePeriodSeconds").asLong(30) >= application.shutdown().toSeconds(),
        "Closing the manager may take %d s. Raise terminationGracePeriodSeconds to that, or shorten"
            + " SHUTDOWN_GRACE and SHUTDOWN_TIMEOUT",
        application.shutdown().toSeconds());
    JsonNode actual = named(pod.path("containers"), CONTAINER).path("env");
    ArrayNode generated = env();
    for (JsonNode variable : Iterables.concat(generated, actual)) {
      String name = variable.path("name").asString("");
      check(
          named(actual, name).equals(named(generated, name))
              || !(name.matches(DECIDES_RIGHTS) || settings.env().containsKey(name)),
          "A patch changes the variable %s, on which the rights may depend. Set it with"
              + " <namespace>, <watchNamespaces> or <env>",
          name);
    }
    for (JsonNode container : pod.path("containers")) {
      check(
          container.has("image"),
          "A patch adds the container '%s' with no image. The generated one is called '%s'",
          container.path("name").asString(""),
          CONTAINER);
    }
  }

  private static JsonNode named(JsonNode list, String name) {
    return list.valueStream()
        .filter(item -> item.path("name").asString("").equals(name))
        .findFirst()
        .orElseGet(Json.MAPPER::missingNode);
  }

  private static void addPort(ObjectNode container, String name, int port) {
    container.withArrayProperty("ports").addObject().put("name", name).put("containerPort", port);
  }

  private static ObjectNode probe(ObjectNode container, String kind, String path) {
    ObjectNode probe = container.putObject(kind);
    probe.putObject("httpGet").put("path", path).put("port", "http");
    return probe.put("timeoutSeconds", 5);
  }

  private ObjectNode object(String apiVersion, String kind) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object
        .putObject("metadata")
        .put("name", application.name())
        .put("namespace", application.namespace())
        .putObject("labels")
        .put(NAME_LABEL, application.name());
    return object;
  }
}
