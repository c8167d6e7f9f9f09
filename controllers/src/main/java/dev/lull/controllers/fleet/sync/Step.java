package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.model.Reasons;

/**
 * What one object on a member needs.
 *
 * @param state how the object stands if the action is not taken
 */
record Step(Action action, ObjectState state) {
  static final Step DELETE = new Step(Action.DELETE, ObjectState.HEALTHY);
  static final Step DELETE_IF_HARMLESS = new Step(Action.DELETE_IF_HARMLESS, ObjectState.HEALTHY);
  static final Step RELEASE = new Step(Action.RELEASE, ObjectState.HEALTHY);
  static final Step WAIT = new Step(Action.WAIT, ObjectState.HEALTHY);

  enum Action {
    NONE,
    CREATE,
    ADOPT,
    UPDATE,
    /** An update that undoes someone's change on the member. */
    REPAIR,
    /** Deletes it, and creates it again. */
    REPLACE,
    /** The same, but its dependents stay for the new one. */
    REPLACE_ALONE,
    DELETE,
    /**
     * Deletes a Namespace, CRD or custom resource, or releases it, as {@link CascadeCheck} finds.
     */
    DELETE_IF_HARMLESS,
    /** Removes only the marks. */
    RELEASE,
    /** Leaves an unwanted object for now. */
    WAIT
  }

  boolean deletes() {
    return action == Action.DELETE || action == Action.DELETE_IF_HARMLESS;
  }

  boolean replaces() {
    return action == Action.REPLACE || action == Action.REPLACE_ALONE;
  }

  /** Releases an object that a user may have expected to be deleted. */
  static Step leave(String why) {
    return new Step(Action.RELEASE, ObjectState.failed(Reasons.RELEASED, why));
  }

  static Step none(ObjectState state) {
    return new Step(Action.NONE, state);
  }
}
