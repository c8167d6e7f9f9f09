/**
 * Reconciles placements, of both kinds alike. It talks to the hub alone.
 *
 * <p>One {@code Round} reads the record, stores the hub's content as a revision if it is new,
 * schedules, takes the rollout's next {@code Waves wave}, and stores the record. Only then do the
 * members get their orders. {@code StatusComposer} turns their reports into a status, and {@code
 * StatusWriter} decides when that is worth a write.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.placement;

import org.jspecify.annotations.NullMarked;
