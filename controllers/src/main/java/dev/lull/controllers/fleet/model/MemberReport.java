package dev.lull.controllers.fleet.model;

import dev.lull.controllers.fleet.api.MemberPlacementStatus.Differing;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.model.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * How one member stands with its work.
 *
 * @param obstacle why the work as a whole cannot be done
 * @param problems everything that does not work, for comparing with other times and members
 * @param notApplied the object that best explains why not all are applied or removed
 * @param notAvailable the same for availability
 * @param complete whether every wanted object is applied
 * @param skipped what is neither written nor deleted, on purpose
 * @param statuses of the objects that have one, if the work asks for them
 * @param swept whether nothing is left that the member should not have
 */
public record MemberReport(
    Work work,
    Optional<Obstacle> obstacle,
    Set<Problem> problems,
    Optional<Failed> notApplied,
    Optional<Failed> notAvailable,
    boolean complete,
    Listed<Failed> failed,
    Listed<Differing> drifted,
    Listed<Differing> diffed,
    Listed<Failed> skipped,
    Listed<WorkloadStatus> workloads,
    List<ObjectStatus> statuses,
    boolean swept) {

  /** The obstacle, if it is of this type. */
  public <T extends Obstacle> Optional<T> obstacle(Class<T> type) {
    return obstacle.filter(type::isInstance).map(type::cast);
  }

  /** Why the work as a whole cannot be done. */
  public sealed interface Obstacle {}

  /**
   * Nothing could be looked at, so the report says nothing of how the objects work.
   *
   * @param since when that was first so
   */
  public record NoAccess(Cause cause, String message, Instant since) implements Obstacle {
    /** Why not. */
    public enum Cause {
      REQUEST_FAILED,
      DISCOVERY_FAILED,
      NAMESPACE_NOT_PLACED,
      NOT_ADMITTED
    }
  }

  /** The member's objects of a kind cannot be read. */
  public record KindUnreadable(Kind kind, String message) implements Obstacle {}

  /** The work names no content, so the objects are only watched. */
  public record NoContent() implements Obstacle {}

  /**
   * The work would change objects that an unknown assignment wrote, so they are only watched.
   *
   * @param stamp the time of the latest such assignment
   */
  public record UnknownContent(Instant stamp) implements Obstacle {}

  /**
   * An object's status on the member. Nothing may change the tree.
   *
   * @param generation the object's own on the member, to which the status's generations refer
   */
  public record ObjectStatus(ObjectId object, long generation, ObjectNode status) {}

  /** The first few of something, and how many there are. */
  public record Listed<T>(List<T> first, int total) {
    private static final int MOST = 20;
    private static final Listed<Object> NONE = new Listed<>(List.of(), 0);

    /** Keeps the first of them. */
    @SuppressWarnings("unchecked") // It has no elements.
    public static <T> Listed<T> of(List<T> all) {
      return all.isEmpty()
          ? (Listed<T>) NONE
          : new Listed<>(List.copyOf(all.subList(0, Math.min(MOST, all.size()))), all.size());
    }
  }
}
