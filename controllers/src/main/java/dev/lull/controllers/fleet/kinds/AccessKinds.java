package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.kinds.Edits.removeIf;
import static dev.lull.controllers.fleet.kinds.Edits.removeValue;
import static dev.lull.controllers.fleet.kinds.Exclusions.generatedIf;

import dev.lull.controllers.fleet.api.ObjectId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** ServiceAccounts and RBAC. */
final class AccessKinds {
  private static final Set<String> OPENSHIFT_BINDINGS =
      Set.of("system:image-pullers", "system:image-builders", "system:deployers");

  static final Map<String, KindRules> RULES =
      Map.of(
          // A token Secret is deleted at once if its account is not there.
          "ServiceAccount",
          KindRules.in(Stage.CONFIGURATION)
              .first()
              .excluding(AccessKinds::excludeAccount)
              .cleanedBy(AccessKinds::cleanAccount)
              .normalizedBy(account -> PodSpecs.dropRepeatedNames(account.path("secrets")))
              .sharing("imagePullSecrets")
              .availableAtOnce(),
          "Role",
          KindRules.in(Stage.ROLES).availableAtOnce(),
          "ClusterRole",
          KindRules.in(Stage.ROLES)
              .cleanedBy(AccessKinds::dropAggregatedRules)
              .normalizedBy(AccessKinds::dropAggregatedRules)
              .availableAtOnce(),
          "RoleBinding",
          binding()
              .excluding(it -> generatedIf(OPENSHIFT_BINDINGS.contains(ObjectId.of(it).name()))),
          "ClusterRoleBinding",
          binding());

  private AccessKinds() {}

  private static KindRules binding() {
    return KindRules.in(Stage.BINDINGS)
        .normalizedBy(AccessKinds::normalizeBinding)
        .availableAtOnce()
        .immutable("roleRef");
  }

  /** The server takes an empty group for an absent one, and fills it in. */
  private static void normalizeBinding(ObjectNode binding) {
    removeValue(binding.path("roleRef"), "apiGroup", "");
    binding.path("subjects").forEach(subject -> removeValue(subject, "apiGroup", ""));
  }

  private static Optional<String> excludeAccount(ObjectNode account) {
    String name = ObjectId.of(account).name();
    if (name.equals("default")) {
      ObjectNode chosen = Cleaning.clean(account);
      return Optional.of(
          chosen.has("imagePullSecrets")
                  || chosen.has("automountServiceAccountToken")
                  || chosen.path("metadata").has("annotations")
              ? "each cluster generates its own, which does not get the settings of the hub's"
              : Exclusions.GENERATED);
    }
    // Only OpenShift gives an account such a Secret, and it makes these two in every namespace.
    return generatedIf(
        (name.equals("builder") || name.equals("deployer"))
            && account
                .path("imagePullSecrets")
                .valueStream()
                .anyMatch(it -> it.path("name").asString("").startsWith(name + "-dockercfg-")));
  }

  private static void cleanAccount(ObjectNode account) {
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

  private static void dropAggregatedRules(ObjectNode role) {
    removeIf(role, "rules", role.hasNonNull("aggregationRule"));
  }
}
