package dev.lull.controllers.fleet.delivery;

import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.model.ApiException;
import java.util.List;

/**
 * How one object stands on a member.
 *
 * @param reason why it is not applied; empty if it is
 * @param drift how an object of Lull's differs
 * @param diff how another's object differs
 * @param foreign whether only a watch of unmarked objects will tell when this changes
 */
record Finding(
    String reason,
    String message,
    Availability availability,
    Differences drift,
    Differences diff,
    boolean foreign) {

  static final Differences SAME = new Differences(List.of(), 0);
  static final Availability AVAILABLE = new Availability(Availability.State.AVAILABLE, "");
  static final Finding HEALTHY = new Finding("", "", AVAILABLE, SAME, SAME, false);

  static Finding applied(Availability availability) {
    return availability.equals(AVAILABLE)
        ? HEALTHY
        : new Finding("", "", availability, SAME, SAME, false);
  }

  static Finding failed(String reason, String message) {
    return new Finding(reason, message, AVAILABLE, SAME, SAME, false);
  }

  static Finding failed(ApiException refusal) {
    // The fields go first, since the server's message may quote a long value before its point.
    String fields = String.join(", ", refusal.fields());
    return failed(
        refusal.reason().isEmpty() ? "Refused" : refusal.reason(),
        (fields.isEmpty() ? "" : fields + ": ") + refusal.getMessage());
  }

  Finding because(String otherReason) {
    return new Finding(otherReason, message, availability, drift, diff, foreign);
  }

  Finding withDrift(Differences differences) {
    return differences.none()
        ? this
        : new Finding(reason, message, availability, differences, diff, foreign);
  }

  Finding withDiff(Differences differences) {
    return new Finding(reason, message, availability, drift, differences, true);
  }

  boolean isApplied() {
    return reason.isEmpty();
  }
}
