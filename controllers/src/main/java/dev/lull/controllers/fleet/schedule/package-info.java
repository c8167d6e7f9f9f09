/**
 * Picks the members for a placement, in pure functions, and says why each was picked or refused.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.schedule;

import org.jspecify.annotations.NullMarked;
