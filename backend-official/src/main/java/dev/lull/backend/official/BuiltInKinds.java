package dev.lull.backend.official;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.lull.model.Kind;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The kinds of the client's own classes. Their names give version and kind but mostly not the
 * group, which the client's {@code ModelMapper} can learn only from a server.
 */
final class BuiltInKinds {
  private static final Pattern CLASS_NAME =
      Pattern.compile("([A-Z][a-z]+)?V(\\d+(?:(?:alpha|beta)\\d+)?)([A-Z]\\w+)");

  /** Each group, then its kinds. A class name's prefix counts as part of an ambiguous kind. */
  private static final Map<String, String> GROUP_BY_KIND =
      index(
          """
          : Binding ComponentStatus ConfigMap CoreEvent Endpoints LimitRange Namespace Node
          : PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController
          : ResourceQuota Secret Service ServiceAccount
          admissionregistration.k8s.io: MutatingAdmissionPolicy MutatingAdmissionPolicyBinding
          admissionregistration.k8s.io: ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
          admissionregistration.k8s.io: MutatingWebhookConfiguration ValidatingWebhookConfiguration
          apidiscovery.k8s.io: APIGroupDiscovery
          apiextensions.k8s.io: CustomResourceDefinition
          apiregistration.k8s.io: APIService
          apps: ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet
          authentication.k8s.io: SelfSubjectReview TokenRequest TokenReview
          authorization.k8s.io: LocalSubjectAccessReview SelfSubjectAccessReview
          authorization.k8s.io: SelfSubjectRulesReview SubjectAccessReview
          autoscaling: HorizontalPodAutoscaler Scale
          batch: CronJob Job
          certificates.k8s.io: CertificateSigningRequest ClusterTrustBundle PodCertificateRequest
          coordination.k8s.io: Lease LeaseCandidate
          discovery.k8s.io: EndpointSlice
          events.k8s.io: EventsEvent
          flowcontrol.apiserver.k8s.io: FlowSchema PriorityLevelConfiguration
          internal.apiserver.k8s.io: StorageVersion
          networking.k8s.io: IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR
          node.k8s.io: RuntimeClass
          policy: Eviction PodDisruptionBudget
          rbac.authorization.k8s.io: ClusterRole ClusterRoleBinding Role RoleBinding
          resource.k8s.io: DeviceClass DeviceTaintRule ResourceClaim ResourceClaimTemplate
          resource.k8s.io: ResourcePoolStatusRequest ResourceSlice
          scheduling.k8s.io: PodGroup PriorityClass Workload
          storage.k8s.io: CSIDriver CSINode CSIStorageCapacity StorageClass
          storage.k8s.io: VolumeAttachment VolumeAttributesClass
          storagemigration.k8s.io: StorageVersionMigration
          """);

  private BuiltInKinds() {}

  static Optional<Kind> of(Class<?> type) {
    Matcher name = CLASS_NAME.matcher(type.getSimpleName());
    if (!type.getPackageName().equals(V1ObjectMeta.class.getPackageName()) || !name.matches()) {
      return Optional.empty();
    }
    String kind = name.group(3);
    return Optional.ofNullable(
            GROUP_BY_KIND.getOrDefault(
                Strings.nullToEmpty(name.group(1)) + kind, GROUP_BY_KIND.get(kind)))
        .map(group -> new Kind(group, "v" + name.group(2), kind));
  }

  private static Map<String, String> index(String table) {
    ImmutableMap.Builder<String, String> groups = ImmutableMap.builder();
    for (String line : table.lines().toList()) {
      List<String> parts = Splitter.on(": ").splitToList(line);
      Splitter.on(' ').split(parts.get(1)).forEach(kind -> groups.put(kind, parts.get(0)));
    }
    return groups.buildOrThrow();
  }
}
