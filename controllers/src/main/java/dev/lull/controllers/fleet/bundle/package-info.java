/**
 * Stores what {@code lull apply} is given, and removes it when it is no longer needed. Only {@code
 * source} reads it for the fleet.
 *
 * <p>An apply writes new Secrets, and then names them in the placement, provided that its spec is
 * still the one that the apply began with. That one write is the whole change. It also tells {@code
 * BundleCollector} which Secrets can never be named: those that were written for an earlier spec.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.bundle;

import org.jspecify.annotations.NullMarked;
