package dev.lull.controllers.fleet.sync;

import com.google.common.collect.ImmutableSet;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.model.ApiException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How one object stands on a member.
 *
 * @param reason why it is not applied; empty if it is
 * @param unsettledUntil until when its availability proves nothing
 * @param drift how an object of Lull's differs
 * @param diff how another's object differs
 * @param foreign whether only a watch of unmarked objects will tell when this changes
 */
record ObjectState(
    String reason,
    String message,
    Availability availability,
    Optional<Instant> unsettledUntil,
    Differences drift,
    Differences diff,
    boolean foreign) {

  static final String CONTESTED = "Contested";
  static final String DENIED = "Denied";
  static final String OUT_OF_SCOPE = "OutOfScope";
  static final String NOT_TAKEN_OVER = "NotTakenOver";
  static final String OWNED_BY_ANOTHER = "OwnedByAnother";
  static final Differences SAME = new Differences(List.of(), 0);
  static final Availability AVAILABLE = new Availability(Availability.State.AVAILABLE, "");
  static final ObjectState HEALTHY = failed("", "");

  static ObjectState applied(Availability availability) {
    return availability.equals(AVAILABLE)
        ? HEALTHY
        : new ObjectState("", "", availability, Optional.empty(), SAME, SAME, false);
  }

  static ObjectState failed(String reason, String message) {
    return new ObjectState(reason, message, AVAILABLE, Optional.empty(), SAME, SAME, false);
  }

  static ObjectState failed(ApiException refusal) {
    // The fields go first, since the server's message may quote a long value before its point.
    String fields = String.join(", ", ImmutableSet.copyOf(refusal.fields()));
    return failed(
        refusal.reason().isEmpty() ? "Refused" : refusal.reason(),
        (fields.isEmpty() ? "" : fields + ": ") + refusal.getMessage());
  }

  ObjectState because(String other) {
    return new ObjectState(other, message, availability, unsettledUntil, drift, diff, foreign);
  }

  ObjectState unsettledUntil(Instant end) {
    return new ObjectState(reason, message, availability, Optional.of(end), drift, diff, foreign);
  }

  ObjectState withDrift(Differences found) {
    return found.none()
        ? this
        : new ObjectState(reason, message, availability, unsettledUntil, found, diff, foreign);
  }

  ObjectState withDiff(Differences found) {
    return new ObjectState(reason, message, availability, unsettledUntil, drift, found, true);
  }

  /** Whether it was given the wanted content, whatever has been done to it since. */
  boolean hasContent() {
    return isApplied() || reason.equals(Reasons.DRIFTED) || reason.equals(CONTESTED);
  }

  /** Whether the member has an object of this name that is not this placement's to write. */
  boolean isAnothers() {
    return reason.equals(OWNED_BY_ANOTHER) || reason.equals(NOT_TAKEN_OVER);
  }

  /** Whether it has not been written only because its turn has not come. */
  boolean onlyWaits() {
    return reason.equals(Reasons.SUSPENDED) || reason.equals(Reasons.NOT_AVAILABLE_YET);
  }

  boolean isApplied() {
    return reason.isEmpty();
  }
}
