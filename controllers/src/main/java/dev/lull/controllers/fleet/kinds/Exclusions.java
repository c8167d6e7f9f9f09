package dev.lull.controllers.fleet.kinds;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is never placed. Each method gives the reason, or nothing if the thing may be placed.
 *
 * <p>A kind is written {@code Secret} in the core group, {@code Certificate.cert-manager.io} in
 * another, and {@code *.cert-manager.io} for a whole group.
 *
 * @param deniedKinds skipped too
 * @param allowedKinds placed although a default or {@code deniedKinds} skips them
 * @param deniedNamespaces refused too; a final {@code *} matches any ending
 */
public record Exclusions(
    String agentNamespace,
    Set<String> deniedKinds,
    Set<String> allowedKinds,
    Set<String> deniedNamespaces) {
  /** The reason for an object that every cluster makes for itself. */
  public static final String GENERATED = "each cluster generates its own";

  private static final String CONTROLLED = "it is controlled by ";
  private static final Pattern KIND = Pattern.compile("[A-Z]\\w*|([A-Z]\\w*|\\*)\\.[a-z0-9.-]+");
  private static final Set<String> SKIPPED_KINDS =
      Set.of(
          "Pod",
          "Node",
          "Event",
          "Event.events.k8s.io",
          "Lease.coordination.k8s.io",
          "*.metrics.k8s.io",
          "*.custom.metrics.k8s.io",
          "*.external.metrics.k8s.io");

  /** Refuses a misspelled kind, which would otherwise deny nothing. */
  public Exclusions {
    deniedKinds = Set.copyOf(deniedKinds);
    allowedKinds = Set.copyOf(allowedKinds);
    deniedNamespaces = Set.copyOf(deniedNamespaces);
    for (String kind : Sets.union(deniedKinds, allowedKinds)) {
      checkArgument(
          KIND.matcher(kind).matches(),
          "'%s' is not a kind; write it like Secret, Deployment.apps or *.example.com",
          kind);
    }
  }

  /** With nothing configured. */
  public static Exclusions defaults(String agentNamespace) {
    return new Exclusions(agentNamespace, Set.of(), Set.of(), Set.of());
  }

  /** Why no object of the kind is placed, whatever its verbs. */
  public Optional<String> ofKind(Kind kind) {
    if (kind.group().endsWith(".lull.dev")) {
      return Optional.of("the kind is Lull's own");
    }
    if (lists(allowedKinds, kind)) {
      return Optional.empty();
    }
    return lists(deniedKinds, kind)
        ? Optional.of("the agent's configuration denies the kind")
        : when(lists(SKIPPED_KINDS, kind), "objects of the kind belong to one cluster");
  }

  /** Whether users write objects of this skipped kind, so that status should name them. */
  public boolean isOnlyNamed(Kind kind) {
    return Kinds.builtInName(kind).equals("Pod")
        && !lists(allowedKinds, kind)
        && !lists(deniedKinds, kind);
  }

  private static boolean lists(Set<String> kinds, Kind kind) {
    String suffix = kind.group().isEmpty() ? "" : "." + kind.group();
    return kinds.contains(kind.name() + suffix) || kinds.contains("*" + suffix);
  }

  /** Why neither this namespace of the hub nor anything in it is selected. */
  public Optional<String> ofNamespace(String name) {
    if (name.equals("default") || name.startsWith("kube-") || name.equals(agentNamespace)) {
      return Optional.of("the namespace " + name + " is reserved");
    }
    return denial(name);
  }

  /** Why the agent's configuration keeps an object from every member, wherever it comes from. */
  public Optional<String> denial(ObjectId id) {
    if (lists(deniedKinds, id.type()) && !lists(allowedKinds, id.type())) {
      return ofKind(id.type());
    }
    String namespace =
        Kinds.builtInName(id.type()).equals("Namespace") ? id.name() : id.namespace();
    return namespace.isEmpty() ? Optional.empty() : denial(namespace);
  }

  private Optional<String> denial(String name) {
    return when(
        deniedNamespaces.stream().anyMatch(denied -> names(denied, name)),
        "the agent's configuration denies the namespace " + name);
  }

  private static boolean names(String pattern, String name) {
    return pattern.endsWith("*")
        ? name.startsWith(pattern.substring(0, pattern.length() - 1))
        : name.equals(pattern);
  }

  /** Why this hub object is not placed, although its kind may be. */
  public Optional<String> ofObject(ObjectNode object) {
    JsonNode metadata = object.path("metadata");

    for (JsonNode owner : metadata.path("ownerReferences")) {
      if (owner.path("controller").asBoolean(false)) {
        return Optional.of(
            CONTROLLED + owner.path("kind").asString("") + " " + owner.path("name").asString(""));
      }
    }
    if (terminating(object)) {
      return Optional.of("it is being deleted");
    }
    return Kinds.builtInName(object).equals("Namespace")
        ? ofNamespace(metadata.path("name").asString(""))
        : Kinds.rules(object).exclusion.apply(object);
  }

  /** Whether the controller of this StatefulSet gives the claims that it generates such a name. */
  public static boolean isClaimOf(ObjectNode statefulSet, String claim) {
    return StorageKinds.isClaimOf(statefulSet, claim);
  }

  static Optional<String> generatedIf(boolean generated) {
    return when(generated, GENERATED);
  }

  /** Whether a reason says that a controller made the object, so that no user will miss it. */
  public static boolean isGenerated(String reason) {
    return reason.equals(GENERATED) || reason.startsWith(CONTROLLED);
  }

  public static boolean terminating(ObjectNode object) {
    return object.path("metadata").hasNonNull("deletionTimestamp");
  }

  private static Optional<String> when(boolean excluded, String reason) {
    return excluded ? Optional.of(reason) : Optional.empty();
  }
}
