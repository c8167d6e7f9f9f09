/**
 * Decides which member gets what next. Nothing here does I/O or reads a clock.
 *
 * <p>{@code Decider} is the one way in. {@code Revisions}, {@code Scheduling} and {@code
 * UnknownContent} each accept a change or hold it. {@code Trials} says who has proved what, a
 * {@code RolloutStrategy} says which revision goes to whom first, and {@code Wave} makes the
 * assignments that the {@code Budget} allows.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.rollout;

import org.jspecify.annotations.NullMarked;
