/**
 * Reads what placements select from the hub.
 *
 * <p>The {@link dev.lull.controllers.fleet.hub.ChangeDetector} follows discovery, watches what the
 * selectors need, and waits for a burst of edits to end. A {@link
 * dev.lull.controllers.fleet.hub.Snapshot} is what it found, and what it could not find out: only a
 * snapshot can say that an object is certainly gone.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.hub;

import org.jspecify.annotations.NullMarked;
