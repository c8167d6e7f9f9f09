package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.kinds.Edits.removeKeys;

import dev.lull.model.Kind;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Removes from an object all that its cluster set, allocated or generated for itself. */
public final class Cleaning {
  static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private static final List<String> MARK_PREFIXES =
      List.of("lull.dev/", "fleet.lull.dev/", "applied.lull.dev/");
  private static final Set<String> KEPT_METADATA =
      Set.of("name", "generateName", "namespace", "labels", "annotations");
  private static final Set<String> GENERATED_ANNOTATIONS =
      Set.of(
          LAST_APPLIED,
          "deployment.kubernetes.io/revision",
          "deployment.kubernetes.io/revision-history",
          "deployment.kubernetes.io/desired-replicas",
          "deployment.kubernetes.io/max-replicas",
          "deprecated.daemonset.template.generation",
          "batch.kubernetes.io/job-tracking",
          "autoscaling.alpha.kubernetes.io/conditions",
          "autoscaling.alpha.kubernetes.io/current-metrics",
          "endpoints.kubernetes.io/last-change-trigger-time",
          StorageKinds.BOUND_BY_CONTROLLER,
          "pv.kubernetes.io/bind-completed",
          "pv.kubernetes.io/migrated-to",
          "pv.kubernetes.io/provisioned-by",
          "volume.beta.kubernetes.io/storage-provisioner",
          "volume.kubernetes.io/storage-provisioner",
          "volume.kubernetes.io/storage-resizer",
          "volume.kubernetes.io/selected-node");

  /** The beginnings of the labels and annotations that a platform keeps for one cluster. */
  private static final List<String> PLATFORM_KEYS =
      List.of(
          "olm.operatorgroup.uid/",
          "openshift.io/sa.scc.",
          "openshift.io/internal-registry-pull-secret-ref",
          "security.openshift.io/MinimallySufficientPodSecurityStandard",
          "service.alpha.openshift.io/serving-cert-signed-by",
          "service.beta.openshift.io/serving-cert-signed-by",
          "cattle.io/status",
          "field.cattle.io/projectId",
          "field.cattle.io/publicEndpoints",
          "lifecycle.cattle.io/",
          "cloud.google.com/neg-status",
          "metallb.io/ip-allocated-from-pool",
          "metallb.universe.tf/ip-allocated-from-pool");

  private Cleaning() {}

  /** Whether only {@code managedFields} tell what the user chose in objects of this kind. */
  public static boolean needsManagedFields(Kind kind) {
    return Kinds.rules(kind).needsManagedFields;
  }

  static boolean isPlatformKey(String key) {
    return PLATFORM_KEYS.stream().anyMatch(key::startsWith);
  }

  /** Whether a label or annotation with this key is one of Lull's marks. */
  public static boolean isMark(String key) {
    return MARK_PREFIXES.stream().anyMatch(key::startsWith);
  }

  /** A copy that can be sent to another cluster. */
  public static ObjectNode clean(ObjectNode original) {
    ObjectNode object = original.deepCopy();
    Kinds.rules(object).cleaning.accept(object);
    object.remove("status");
    ObjectNode metadata = object.withObjectProperty("metadata").retain(KEPT_METADATA);
    removeKeys(metadata, "labels", key -> isMark(key) || isPlatformKey(key));
    removeKeys(
        metadata,
        "annotations",
        key -> isMark(key) || GENERATED_ANNOTATIONS.contains(key) || isPlatformKey(key));
    return object;
  }
}
