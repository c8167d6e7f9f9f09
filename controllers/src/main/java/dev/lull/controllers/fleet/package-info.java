/**
 * Places objects of a hub cluster on member clusters. {@link dev.lull.controllers.fleet.Fleet} is
 * the way in. With the CRDs and {@link dev.lull.controllers.fleet.config.FleetSettings}, it is all
 * that an application needs.
 *
 * <p>Read them in the order in which an edit travels: {@code source} notices and cleans it; {@code
 * placement} has {@code store} keep it as a revision, and asks {@code rollout} who gets it when;
 * {@code sync} writes it over the connections that {@code member} keeps. Where another process does
 * that, {@code remote} carries the work and the reports, and {@code pull} is the member's side.
 */
@NullMarked
package dev.lull.controllers.fleet;

import org.jspecify.annotations.NullMarked;
