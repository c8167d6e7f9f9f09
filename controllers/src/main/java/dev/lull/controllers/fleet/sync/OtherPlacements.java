package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Key;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import tools.jackson.databind.node.ObjectNode;

/** What the hub's other placements need on a member. Any thread may ask. */
public interface OtherPlacements {
  /** For work that deletes nothing. */
  OtherPlacements UNKNOWN = of((member, container) -> true, (member, id) -> new Claim.Unknown());

  /** Whether deleting this Namespace or CRD may take objects of theirs with it. */
  boolean dependOn(String member, ObjectNode container);

  /** Whether one of them wants an object that this placement gives up. */
  Claim claim(String member, ObjectNode object);

  /** Says which objects a pass has just asked about. No others need an answer any more. */
  default void asked(Set<ObjectId> objects) {}

  /** False on a pulling member that is cut off from the hub. Nothing is deleted then. */
  default boolean answers() {
    return true;
  }

  /** Answers by these two functions. */
  static OtherPlacements of(
      BiPredicate<String, ObjectNode> dependOn, BiFunction<String, ObjectId, Claim> claim) {
    return new OtherPlacements() {
      @Override
      public boolean dependOn(String member, ObjectNode container) {
        return dependOn.test(member, container);
      }

      @Override
      public Claim claim(String member, ObjectNode object) {
        return claim.apply(member, ObjectId.of(object));
      }
    };
  }

  /** Who wants an object. */
  sealed interface Claim {
    /** Nobody. */
    record None() implements Claim {}

    /** A placement that may want it has not been read yet. */
    record Unknown() implements Claim {}

    /** The hub has been asked, and its answer will cause another pass. */
    record Asked() implements Claim {}

    /**
     * This placement, now or once its rollout reaches the member; or it cannot be read, and may.
     */
    record By(Key placement) implements Claim {}
  }
}
