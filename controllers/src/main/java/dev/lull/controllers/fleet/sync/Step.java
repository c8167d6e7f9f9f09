package dev.lull.controllers.fleet.sync;

/**
 * What one object on a member needs.
 *
 * @param state how the object stands if the action is not taken
 */
record Step(Action action, ObjectState state) {
  static final Step DELETE = new Step(Action.DELETE, ObjectState.HEALTHY);
  static final Step RELEASE = new Step(Action.RELEASE, ObjectState.HEALTHY);
  static final Step WAIT = new Step(Action.WAIT, ObjectState.HEALTHY);

  enum Action {
    NONE,
    CREATE,
    ADOPT,
    UPDATE,
    /** An update that undoes someone's change on the member. */
    REPAIR,
    DELETE,
    /** Removes only the marks. */
    RELEASE,
    /** Leaves an unwanted object for now. */
    WAIT
  }

  static Step none(ObjectState state) {
    return new Step(Action.NONE, state);
  }
}
