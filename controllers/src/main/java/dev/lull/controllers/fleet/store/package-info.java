/**
 * What the fleet keeps in Secrets on the hub.
 *
 * <p>A revision's content is stored in chunks that are named by their digest, so revisions share
 * what did not change. One record says which member is to hold which revision. {@code Store} reads
 * and writes both, and {@code Format1Record} migrates the records of the first format.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.store;

import org.jspecify.annotations.NullMarked;
