package dev.lull.controllers.fleet.model;

/** The reasons in status that more than one package writes or reads. */
public final class Reasons {
  /** The object is applied, and may well become available. */
  public static final String NOT_AVAILABLE_YET = "NotAvailableYet";

  /** {@code suspend} holds a write back. */
  public static final String SUSPENDED = "Suspended";

  /** No cluster placement has placed the namespace of a namespaced one. */
  public static final String NAMESPACE_NOT_PLACED = "NamespaceNotPlaced";

  /** An object waits for another placement to take it over. */
  public static final String HANDING_OVER = "HandingOver";

  /** The member's objects of a kind cannot be read. */
  public static final String CANNOT_WATCH = "CannotWatch";

  /** A member holds objects that the record does not account for. */
  public static final String UNKNOWN_CONTENT = "UnknownContent";

  /** A member left the placement before it had proved a change. */
  public static final String UNPROVED = "Unproved";

  /** A revision has missed its progress deadline. */
  public static final String DEADLINE_EXCEEDED = "ProgressDeadlineExceeded";

  /** The record was lost while a release was undone or stopped. */
  public static final String WAS_STOPPED = "WasStopped";

  /** An object was changed on the member. */
  public static final String DRIFTED = "Drifted";

  /** An object that is no longer wanted stays until the member has taken another. */
  public static final String NOT_PRUNED_YET = "NotPrunedYet";

  /** The member does not serve the object's kind. */
  public static final String NOT_SERVED = "NotServed";

  /** An object that is no longer wanted stays on the member, without marks. */
  public static final String RELEASED = "Released";

  /** A picked member should be left, and will be once that is safe. */
  public static final String MOVE_BLOCKED = "MoveBlocked";

  /** A picked member should be left, and the placement has nowhere else to be. */
  public static final String NOT_MOVABLE = "NotMovable";

  private Reasons() {}
}
