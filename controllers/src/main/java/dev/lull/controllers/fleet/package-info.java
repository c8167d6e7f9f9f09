/**
 * Places objects of a hub cluster on member clusters. {@link dev.lull.controllers.fleet.Fleet} is
 * the way in. With the CRDs and {@link dev.lull.controllers.fleet.config.FleetSettings}, it is all
 * that an application needs.
 *
 * <p>Read them in the order in which an edit travels: {@code hub} notices it and {@code content}
 * cleans it; {@code placement} has {@code store} keep it as a revision, and asks {@code schedule}
 * who gets it when; {@code delivery} writes it over the connections that {@code member} keeps.
 */
@NullMarked
package dev.lull.controllers.fleet;

import org.jspecify.annotations.NullMarked;
