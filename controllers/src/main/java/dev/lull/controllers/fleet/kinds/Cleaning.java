package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Removes from an object all that its cluster set, allocated or generated for itself. */
public final class Cleaning {
  private static final List<String> MARK_PREFIXES =
      List.of("lull.dev/", "fleet.lull.dev/", "applied.lull.dev/");
  private static final Set<String> KEPT_METADATA =
      Set.of("name", "generateName", "namespace", "labels", "annotations");
  private static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";
  private static final Set<String> GENERATED_ANNOTATIONS =
      Set.of(
          "kubectl.kubernetes.io/last-applied-configuration",
          "deployment.kubernetes.io/revision",
          "deployment.kubernetes.io/revision-history",
          "deployment.kubernetes.io/desired-replicas",
          "deployment.kubernetes.io/max-replicas",
          "deprecated.daemonset.template.generation",
          "batch.kubernetes.io/job-tracking",
          "autoscaling.alpha.kubernetes.io/conditions",
          "autoscaling.alpha.kubernetes.io/current-metrics",
          "endpoints.kubernetes.io/last-change-trigger-time",
          BOUND_BY_CONTROLLER,
          "pv.kubernetes.io/bind-completed",
          "pv.kubernetes.io/migrated-to",
          "pv.kubernetes.io/provisioned-by",
          "volume.beta.kubernetes.io/storage-provisioner",
          "volume.kubernetes.io/storage-provisioner",
          "volume.kubernetes.io/storage-resizer",
          "volume.kubernetes.io/selected-node");
  private static final Set<String> JOB_LABELS =
      Set.of(
          "controller-uid",
          "job-name",
          "batch.kubernetes.io/controller-uid",
          "batch.kubernetes.io/job-name");
  private static final List<String> SERVICE_ALLOCATIONS =
      List.of("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort");

  private Cleaning() {}

  /** Whether only {@code managedFields} tell what the user chose in objects of this kind. */
  public static boolean needsManagedFields(Kind kind) {
    return switch (Kinds.builtInName(kind)) {
      case "Service", "PersistentVolumeClaim", "Ingress" -> true;
      default -> false;
    };
  }

  /** Whether a label or annotation with this key is one of Lull's marks. */
  public static boolean isMark(String key) {
    return MARK_PREFIXES.stream().anyMatch(key::startsWith);
  }

  /** A copy that can be sent to another cluster. */
  public static ObjectNode clean(ObjectNode original) {
    ObjectNode object = original.deepCopy();
    Authorship authorship = new Authorship(original);
    JsonNode spec = object.path("spec");
    boolean boundByController = object.at("/metadata/annotations").has(BOUND_BY_CONTROLLER);
    switch (Kinds.builtInName(object)) {
      case "Namespace" -> {
        object.remove("spec");
        remove(object.at("/metadata/labels"), "kubernetes.io/metadata.name");
      }
      case "Service" -> cleanService(spec, authorship);
      case "Job" -> cleanJob(object);
      case "CronJob" -> {
        cleanTemplate(spec.path("jobTemplate"));
        cleanTemplate(spec.at("/jobTemplate/spec/template"));
      }
      case "Deployment", "DaemonSet", "ReplicaSet", "ReplicationController", "StatefulSet" -> {
        cleanTemplate(spec.path("template"));
        spec.path("volumeClaimTemplates").forEach(Cleaning::cleanTemplate);
      }
      case "PersistentVolumeClaim" -> {
        removeIf(spec, "volumeName", boundByController || authorship.injected("volumeName"));
        removeIf(spec, "storageClassName", authorship.injected("storageClassName"));
      }
      case "PersistentVolume" -> {
        remove(spec.path("claimRef"), "uid", "resourceVersion");
        removeIf(spec, "claimRef", boundByController);
      }
      case "Ingress" -> removeIf(spec, "ingressClassName", authorship.injected("ingressClassName"));
      case "ClusterRole" -> removeIf(object, "rules", object.hasNonNull("aggregationRule"));
      case "ServiceAccount" -> cleanServiceAccount(object);
      case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration" ->
          object.path("webhooks").forEach(hook -> cleanCa(object, hook.path("clientConfig")));
      case "CustomResourceDefinition" ->
          cleanCa(object, spec.at("/conversion/webhook/clientConfig"));
      case "APIService" -> cleanCa(object, spec);
      default -> {}
    }
    object.remove("status");
    ObjectNode metadata = object.withObjectProperty("metadata").retain(KEPT_METADATA);
    removeKeys(metadata, "labels", Cleaning::isMark);
    removeKeys(metadata, "annotations", key -> isMark(key) || GENERATED_ANNOTATIONS.contains(key));
    return object;
  }

  private static void cleanService(JsonNode spec, Authorship authorship) {
    for (String field : SERVICE_ALLOCATIONS) {
      boolean headless = field.equals("clusterIP") && spec.path(field).asString("").equals("None");
      removeIf(spec, field, !headless && !authorship.chosen(field));
    }
    spec.path("ports").forEach(port -> removeIf(port, "nodePort", !authorship.choseNodePort(port)));
  }

  private static void cleanJob(ObjectNode job) {
    JsonNode spec = job.path("spec");
    // With its TTL, the Job would be collected on the member, sent again, and run again.
    remove(spec, "ttlSecondsAfterFinished");
    if (!spec.path("manualSelector").asBoolean(false)) {
      remove(spec, "selector");
      removeKeys(job.path("metadata"), "labels", JOB_LABELS::contains);
      removeKeys(spec.at("/template/metadata"), "labels", JOB_LABELS::contains);
    }
    cleanTemplate(spec.path("template"));
  }

  private static void cleanTemplate(JsonNode template) {
    remove(template, "status");
    remove(template.path("metadata"), "creationTimestamp");
    removeIf(template, "metadata", template.path("metadata").isEmpty());
  }

  private static void cleanServiceAccount(ObjectNode account) {
    Pattern generated =
        Pattern.compile(
            Pattern.quote(ObjectId.of(account).name()) + "-(token|dockercfg)-[a-z0-9]{5}");
    for (String field : List.of("secrets", "imagePullSecrets")) {
      if (account.path(field) instanceof ArrayNode secrets) {
        secrets.removeIf(secret -> generated.matcher(secret.path("name").asString("")).matches());
        removeIf(account, field, secrets.isEmpty());
      }
    }
  }

  /** cert-manager injects each cluster's own CA where an annotation asks for it. */
  private static void cleanCa(ObjectNode object, JsonNode holder) {
    Collection<String> annotations = object.at("/metadata/annotations").propertyNames();
    removeIf(
        holder,
        "caBundle",
        annotations.stream().anyMatch(key -> key.startsWith("cert-manager.io/inject-")));
  }

  /** Removes entries of a map, and the map if that leaves it empty. */
  private static void removeKeys(JsonNode parent, String field, Predicate<String> unwanted) {
    if (parent.path(field) instanceof ObjectNode map) {
      map.remove(map.propertyNames().stream().filter(unwanted).toList());
    }
    removeIf(parent, field, parent.path(field).isEmpty());
  }

  private static void removeIf(JsonNode parent, String field, boolean unwanted) {
    if (unwanted) {
      remove(parent, field);
    }
  }

  private static void remove(JsonNode parent, String... fields) {
    if (parent instanceof ObjectNode object) {
      object.remove(List.of(fields));
    }
  }
}
