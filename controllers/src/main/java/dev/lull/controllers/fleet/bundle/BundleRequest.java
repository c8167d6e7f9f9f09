package dev.lull.controllers.fleet.bundle;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Authored;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one {@code lull apply} asks for.
 *
 * @param name of the ClusterResourcePlacement
 * @param namespace for objects that name none; if empty, that of the last apply, or else {@code
 *     default}
 * @param createNamespace whether a Namespace object for it is added
 * @param clusterScoped kinds without a namespace, for when no cluster serves them yet
 * @param members if empty, the placement's policy stays as it is
 * @param cascade the new {@code deleteStrategy.cascade}, if it is to change
 */
public record BundleRequest(
    String name,
    List<Document> documents,
    String namespace,
    boolean createNamespace,
    Set<String> clusterScoped,
    Optional<MemberChoice> members,
    Optional<Boolean> cascade) {

  /** Refuses what needs no cluster to be found wrong. */
  public BundleRequest {
    checkArgument(
        name.length() <= 253
            && name.matches("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*"),
        "The name '%s' must be lower-case letters, digits, and inner dots and hyphens",
        name);
    checkArgument(
        namespace.isEmpty() || Authored.isNamespaceName(namespace),
        "The namespace '%s' must be at most 63 lower-case letters, digits and inner hyphens",
        namespace);
    checkArgument(
        !documents.isEmpty(),
        "The input holds no object, so nothing was stored. To remove everything, delete the placement");
    documents = List.copyOf(documents);
    clusterScoped = Set.copyOf(clusterScoped);
  }

  /**
   * One object as a user wrote it.
   *
   * @param where its file and position, for messages
   */
  public record Document(String where, ObjectNode object) {
    /** Refuses an object that cannot be part of a bundle. */
    public Document {
      Optional<String> fault = Authored.fault(object);
      checkArgument(fault.isEmpty(), "%s: %s", where, fault.orElse(""));
      checkArgument(
          !ObjectId.of(object).group().equals(FleetApi.GROUP),
          "%s: a %s belongs on the hub and not in a bundle; give it to kubectl apply",
          where,
          ObjectId.of(object).kind());
    }

    /** Leaves out the object, which may be a Secret. */
    @Override
    public String toString() {
      return where;
    }
  }
}
