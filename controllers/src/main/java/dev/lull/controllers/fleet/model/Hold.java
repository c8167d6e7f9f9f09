package dev.lull.controllers.fleet.model;

import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.model.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A change that looks like an accident, and goes ahead only once it is confirmed.
 *
 * @param subjects the selectors, names or members that it is about
 * @param token the value of the annotation {@link FleetApi#CONFIRM} that confirms it, and no later
 *     accident
 */
public record Hold(Cause cause, List<String> subjects, String token) {
  /** What has happened. */
  public enum Cause {
    /** An edit drops objects, and a selector newly finds nothing. */
    EMPTY_SELECTOR,
    /** An edit drops members, and the policy or one of its terms newly matches none. */
    EMPTY_POLICY,
    /** A Namespace or CRD was deleted on the hub, with objects that are still selected. */
    DELETED_CONTAINER,
    /** The placement has been restored, and some of its objects or overrides have not. */
    INCOMPLETE_RESTORE,
    /** The placement has been restored, and some of its members have not. */
    MISSING_MEMBERS,
    /** Members hold content that the record does not know. */
    UNKNOWN_CONTENT,
    /** A wave lost its members before they had proved the revision. */
    DROPPED_TRIAL,
    /** The record was lost while the release of the hub's content was undone or stopped. */
    STOPPED_RELEASE,
    /** An edit leaves what was undone as it is on the hub, and so would release that again. */
    UNDONE_CONTENT
  }

  /** A hold whose token is made from what tells this accident from others. */
  public static Hold of(Cause cause, List<String> subjects, Object... identity) {
    JsonNode parts = Json.MAPPER.valueToTree(List.of(cause, List.of(identity)));
    return new Hold(cause, subjects, Json.digest(parts).substring(0, 10));
  }
}
