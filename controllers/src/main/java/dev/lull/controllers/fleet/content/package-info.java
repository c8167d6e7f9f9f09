/**
 * Decides what a member is sent and how it stands there, in pure functions over JSON trees. No
 * function changes a tree that it is given.
 *
 * <p>On the way out: {@link dev.lull.controllers.fleet.content.Selection} finds a placement's
 * objects, without the {@link dev.lull.controllers.fleet.kinds.Exclusions}; {@link
 * dev.lull.controllers.fleet.kinds.Cleaning} removes what belongs to the hub; {@link
 * dev.lull.controllers.fleet.content.Overrides} makes each member's variant; {@link
 * dev.lull.controllers.fleet.kinds.ApplyOrder} orders the writes.
 *
 * <p>On the way back: {@link dev.lull.controllers.fleet.kinds.Availability} and {@link
 * dev.lull.controllers.fleet.kinds.Differences} judge the live object, and {@link
 * dev.lull.controllers.fleet.kinds.IgnoredFields} leaves parts of it to the member.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.content;

import org.jspecify.annotations.NullMarked;
