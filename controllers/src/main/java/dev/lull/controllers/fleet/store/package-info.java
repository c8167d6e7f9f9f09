/**
 * What the fleet keeps in Secrets on the hub.
 *
 * <p>A revision's {@link dev.lull.controllers.fleet.store.Content} is a list of {@link
 * dev.lull.controllers.fleet.store.Item items}, stored in chunks that are named by their digest, so
 * revisions share what did not change. One {@link dev.lull.controllers.fleet.store.PlacementRecord}
 * says which member is to hold which revision. {@link dev.lull.controllers.fleet.store.Store} reads
 * and writes both.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.store;

import org.jspecify.annotations.NullMarked;
