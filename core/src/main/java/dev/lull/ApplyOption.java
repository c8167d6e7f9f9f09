package dev.lull;

/** Changes what {@link Cluster#apply} does. */
public enum ApplyOption {
  /** Creates the object without reading first, and fails with 409 if it exists. */
  CREATE_ONLY,
  /** Fails with 409, naming the fields, in place of taking them from another field manager. */
  NO_FORCE,
  /**
   * Applies these fields of an existing object under a second field manager, {@code
   * <manager>-handover}, so that they keep their values when later applies leave them out. It is
   * always sent, and replaces the fields of an earlier hand-over.
   */
  HAND_OVER,
  /**
   * Stores nothing, and returns the intent. It fails if validation or admission would refuse to
   * create the object. An object that has the same name is no obstacle, but counts against quotas.
   */
  DRY_RUN_CREATE
}
