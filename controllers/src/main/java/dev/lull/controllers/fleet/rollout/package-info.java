/**
 * Decides which member gets what next. Nothing here does I/O or reads a clock.
 *
 * <p>{@code Decider} is the one way in. {@code Revisions}, {@code Scheduling} and {@code
 * UnknownContent} each accept a change or hold it. {@code Trials} says who has proved what, a
 * {@code RolloutStrategy} says which revision goes to whom first, and {@code Wave} makes the
 * assignments that the {@code Budget} allows. {@code DroppedTrials} holds a change whose wave has
 * lost its members.
 *
 * <p>{@code Departures} takes picks away for drains, evictions and failover. {@code Undos} and
 * {@code ProgressDeadline} bring earlier revisions back, {@code Stages} moves a run along, and
 * {@code ReplicaShares} makes each member's share part of what it is assigned.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.rollout;

import org.jspecify.annotations.NullMarked;
