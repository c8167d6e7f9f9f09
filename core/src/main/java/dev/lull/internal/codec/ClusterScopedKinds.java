package dev.lull.internal.codec;

import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Map;

/** The built-in kinds that have no namespace. RBAC is derived with no cluster to ask. */
public final class ClusterScopedKinds {
  private static final Map<String, List<String>> BY_GROUP =
      Map.ofEntries(
          group("", "ComponentStatus", "Namespace", "Node", "PersistentVolume"),
          group(
              "admissionregistration.k8s.io",
              "MutatingAdmissionPolicy",
              "MutatingAdmissionPolicyBinding",
              "MutatingWebhookConfiguration",
              "ValidatingAdmissionPolicy",
              "ValidatingAdmissionPolicyBinding",
              "ValidatingWebhookConfiguration"),
          group("apiextensions.k8s.io", "CustomResourceDefinition"),
          group("apiregistration.k8s.io", "APIService"),
          group("authentication.k8s.io", "SelfSubjectReview", "TokenReview"),
          group(
              "authorization.k8s.io",
              "SelfSubjectAccessReview",
              "SelfSubjectRulesReview",
              "SubjectAccessReview"),
          group("certificates.k8s.io", "CertificateSigningRequest", "ClusterTrustBundle"),
          group("flowcontrol.apiserver.k8s.io", "FlowSchema", "PriorityLevelConfiguration"),
          group("internal.apiserver.k8s.io", "StorageVersion"),
          group("networking.k8s.io", "IngressClass", "IPAddress", "ServiceCIDR"),
          group("node.k8s.io", "RuntimeClass"),
          group("rbac.authorization.k8s.io", "ClusterRole", "ClusterRoleBinding"),
          group("resource.k8s.io", "DeviceClass", "DeviceTaintRule", "ResourceSlice"),
          group("scheduling.k8s.io", "PriorityClass"),
          group(
              "storage.k8s.io",
              "CSIDriver",
              "CSINode",
              "StorageClass",
              "VolumeAttachment",
              "VolumeAttributesClass"),
          group("storagemigration.k8s.io", "StorageVersionMigration"));

  private ClusterScopedKinds() {}

  /** Whether this is one of them, at any version. */
  public static boolean contains(Kind kind) {
    return BY_GROUP.getOrDefault(kind.group(), List.of()).contains(kind.name());
  }

  /** Whether one of them has this resource name. */
  public static boolean containsResource(String group, String plural) {
    return BY_GROUP.getOrDefault(group, List.of()).stream()
        .anyMatch(
            name -> Models.pluralOf(new Kind(group, "v1", name), RawObject.class).equals(plural));
  }

  private static Map.Entry<String, List<String>> group(String name, String... kinds) {
    return Map.entry(name, List.of(kinds));
  }
}
