package dev.lull.controllers.fleet.source;

import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.model.Kind;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a {@link Selection} reads. It asks only for what the placement needs, so an implementation
 * can watch exactly what it was asked for.
 *
 * <p>An implementation that cannot answer yet, because discovery is stale or a cache has not
 * synced, answers with what it has and must remember that: such a selection proves no absence.
 */
public interface Hub {
  /** The kind at exactly this version, if the hub serves it. */
  Optional<Served> find(Kind kind);

  /** Every namespaced kind, once, at its preferred version. */
  List<Served> namespacedKinds();

  /**
   * The objects for which {@link ResourceSelector#matches} holds, with {@code managedFields} where
   * {@link Cleaning#needsManagedFields} says so.
   *
   * @param namespace empty for a cluster-scoped kind
   */
  List<ObjectNode> objects(ResourceSelector selector, String namespace);

  /**
   * A kind as discovery describes it.
   *
   * @param watchable whether it has the verbs list and watch
   */
  record Served(Kind kind, boolean namespaced, boolean watchable) {}
}
