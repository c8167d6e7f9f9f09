package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.Comparator;
import tools.jackson.databind.node.ObjectNode;

/** The order of writes to a member, so that what an object needs is there before it. */
public final class ApplyOrder {
  /**
   * By stage, then by name. The same object at two API versions compares as equal. The digests of
   * stored revisions depend on it.
   */
  public static final Comparator<ObjectId> APPLY =
      Comparator.<ObjectId, Stage>comparing(id -> stage(id.type()))
          .thenComparing(ObjectId::group)
          .thenComparing(ObjectId::kind)
          .thenComparing(ObjectId::namespace)
          .thenComparing(ObjectId::name);

  /** The reverse. */
  public static final Comparator<ObjectId> DELETE = APPLY.reversed();

  /** As {@link #APPLY}, but within a stage with those kinds first that the others need. */
  public static final Comparator<ObjectId> WRITE =
      Comparator.<ObjectId, Stage>comparing(id -> stage(id.type()))
          .thenComparing(id -> !Kinds.rules(id.type()).writtenFirst)
          .thenComparing(APPLY);

  private ApplyOrder() {}

  private static Stage stage(Kind kind) {
    return Kinds.rules(kind).stage;
  }

  /** The step of a deletion in which a live object goes. */
  public static RemovalStep removalStep(ObjectNode live) {
    if (Kinds.builtInName(live).equals("CustomResourceDefinition")) {
      return RemovalStep.DEFINITIONS;
    }
    KindRules rules = Kinds.rules(live);
    if ((rules.stage == Stage.WORKLOADS || rules.finalizedByWorkloads)
        && !live.at("/metadata/finalizers").isEmpty()) {
      return RemovalStep.FINALIZED;
    }
    return switch (rules.stage) {
      case INTERCEPTORS -> RemovalStep.INTERCEPTORS;
      case CUSTOM_RESOURCES -> RemovalStep.OPERANDS;
      case WORKLOADS -> RemovalStep.WORKLOADS;
      case BINDINGS, ROLES, CONFIGURATION -> RemovalStep.CONFIGURATION;
      case FOUNDATIONS -> RemovalStep.FOUNDATIONS;
    };
  }

  /**
   * Whether the later steps of a deletion wait until this object is gone. They do not for a claim,
   * which may be kept by a Pod that goes only with its Namespace.
   */
  public static boolean holdsLaterSteps(ObjectNode live) {
    return removalStep(live) == RemovalStep.DEFINITIONS
        || (!live.at("/metadata/finalizers").isEmpty() && !Kinds.rules(live).holdsData);
  }

  /** The steps of a deletion. Each is finished before the next begins. */
  public enum RemovalStep {
    INTERCEPTORS,
    /** Custom resources, which a workload of the same placement may have to finalize. */
    OPERANDS,
    /** CRDs, which wait for the finalizers of every object of their kind. */
    DEFINITIONS,
    /** Built-in objects with finalizers, which may be such a workload's too. */
    FINALIZED,
    WORKLOADS,
    CONFIGURATION,
    FOUNDATIONS
  }
}
