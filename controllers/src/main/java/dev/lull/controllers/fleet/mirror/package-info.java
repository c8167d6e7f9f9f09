/**
 * Copies status to where users asked for it: a member's into the hub's own objects, and a cluster
 * placement's into the namespace that it places.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.mirror;

import org.jspecify.annotations.NullMarked;
