/**
 * The watches that placements need on one cluster, hub or member: started when the first placement
 * asks, shared, and stopped when the last one no longer does.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.watch;

import org.jspecify.annotations.NullMarked;
