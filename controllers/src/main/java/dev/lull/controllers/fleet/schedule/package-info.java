/**
 * Decides where a placement goes and how fast, in pure functions.
 *
 * <p>{@link dev.lull.controllers.fleet.schedule.Scheduler} picks members. {@link
 * dev.lull.controllers.fleet.schedule.Rollout} then moves the fleet towards those picks and the
 * newest revision, one step within the budget at a time.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.schedule;

import org.jspecify.annotations.NullMarked;
