package dev.lull.controllers.fleet.kinds;

import com.google.common.collect.ImmutableMap;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Finds the rules of a kind. */
public final class Kinds {
  public static final String RBAC_GROUP = "rbac.authorization.k8s.io";

  /** Spelled out, since some groups below k8s.io, such as Gateway API's, are custom resources. */
  private static final Set<String> BUILT_IN_GROUPS =
      Set.of(
          "",
          "apps",
          "autoscaling",
          "batch",
          "policy",
          "admissionregistration.k8s.io",
          "apiextensions.k8s.io",
          "apiregistration.k8s.io",
          "certificates.k8s.io",
          "coordination.k8s.io",
          "discovery.k8s.io",
          "flowcontrol.apiserver.k8s.io",
          "networking.k8s.io",
          "node.k8s.io",
          RBAC_GROUP,
          "resource.k8s.io",
          "scheduling.k8s.io",
          "storage.k8s.io");

  private static final Map<String, KindRules> RULES =
      ImmutableMap.<String, KindRules>builder()
          .putAll(AccessKinds.RULES)
          .putAll(ConfigurationKinds.RULES)
          .putAll(ExtensionKinds.RULES)
          .putAll(NetworkKinds.RULES)
          .putAll(StorageKinds.RULES)
          .putAll(WorkloadKinds.RULES)
          .buildOrThrow();

  private static final KindRules CUSTOM = KindRules.in(Stage.CUSTOM_RESOURCES);
  private static final KindRules ADMISSION_POLICY =
      KindRules.in(Stage.INTERCEPTORS).availableAtOnce();
  private static final KindRules CLASS = KindRules.in(Stage.WORKLOADS).availableAtOnce();
  private static final KindRules OTHER = KindRules.in(Stage.WORKLOADS);

  private Kinds() {}

  static KindRules rules(Kind kind) {
    String name = builtInName(kind);
    KindRules listed = RULES.get(name);
    if (listed != null) {
      return listed;
    }
    if (kind.group().equals("admissionregistration.k8s.io")) {
      return ADMISSION_POLICY;
    }
    return name.isEmpty()
        ? CUSTOM
        : name.endsWith("Class") || name.endsWith("Policy") ? CLASS : OTHER;
  }

  static KindRules rules(JsonNode object) {
    return rules(ObjectId.of(object).type());
  }

  /** Whether deleting an object of this kind destroys more than the object. */
  public static boolean holdsData(Kind kind) {
    return rules(kind).holdsData;
  }

  /**
   * Whether an object of this kind may own data unawares. A built-in kind does only if its manifest
   * asks for that, but an operator decides for its custom resources.
   */
  public static boolean mayOwnData(Kind kind) {
    return builtInName(kind).isEmpty();
  }

  /** The kind's name if it is built in, else empty: so no custom "Service" passes for one. */
  public static String builtInName(Kind kind) {
    return BUILT_IN_GROUPS.contains(kind.group()) ? kind.name() : "";
  }

  public static String builtInName(JsonNode object) {
    return builtInName(ObjectId.of(object).type());
  }
}
