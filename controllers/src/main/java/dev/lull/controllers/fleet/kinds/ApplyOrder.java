package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.Comparator;

/** The order of writes to a member, so that what an object needs is there before it. */
public final class ApplyOrder {
  /** By stage, then by name. The same object at two API versions compares as equal. */
  public static final Comparator<ObjectId> APPLY =
      Comparator.<ObjectId, Stage>comparing(id -> stage(id.type()))
          .thenComparing(ObjectId::group)
          .thenComparing(ObjectId::kind)
          .thenComparing(ObjectId::namespace)
          .thenComparing(ObjectId::name);

  /** The reverse. */
  public static final Comparator<ObjectId> DELETE = APPLY.reversed();

  private ApplyOrder() {}

  /** Objects of one stage may be written in any order. */
  static Stage stage(Kind kind) {
    return switch (Kinds.builtInName(kind)) {
      case "Namespace", "PriorityClass" -> Stage.FOUNDATIONS;
      case "CustomResourceDefinition",
          "ConfigMap",
          "Secret",
          "ServiceAccount",
          "IngressClass",
          "RuntimeClass",
          "StorageClass",
          "CSIDriver",
          "VolumeAttributesClass",
          "PersistentVolume",
          "PersistentVolumeClaim",
          "ResourceQuota",
          "LimitRange",
          "NetworkPolicy",
          "PodDisruptionBudget" ->
          Stage.CONFIGURATION;
      case "Role", "ClusterRole" -> Stage.ROLES;
      case "RoleBinding", "ClusterRoleBinding" -> Stage.BINDINGS;
      case "" -> Stage.CUSTOM_RESOURCES;
      case "APIService" -> Stage.INTERCEPTORS;
      default ->
          kind.group().equals("admissionregistration.k8s.io")
              ? Stage.INTERCEPTORS
              : Stage.WORKLOADS;
    };
  }

  /** The stages, first to last. */
  enum Stage {
    FOUNDATIONS,
    /** CRDs, configuration, storage and policy. */
    CONFIGURATION,
    ROLES,
    BINDINGS,
    /** Services, workloads and the remaining built-in kinds. */
    WORKLOADS,
    CUSTOM_RESOURCES,
    /** APIServices and admission: last, since they can block writes until their Pods run. */
    INTERCEPTORS
  }
}
