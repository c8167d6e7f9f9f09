/**
 * Reconciles placements, of both kinds alike. It talks to the hub alone, and decides nothing.
 *
 * <p>A {@code Reconciliation} reads the record, the hub's content and the members' reports, calls
 * the {@code Decider}, and stores the record. Only then do the members get their work. {@code
 * Deletion} does the same for a placement that is going, and {@code StatusWriter} decides when a
 * status is worth a write.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.placement;

import org.jspecify.annotations.NullMarked;
