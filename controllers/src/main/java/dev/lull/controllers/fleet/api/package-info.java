/**
 * The kinds of {@code fleet.lull.dev/v1} as records.
 *
 * <p>{@link dev.lull.controllers.fleet.api.MemberCluster} joins a cluster. A {@link
 * dev.lull.controllers.fleet.api.Placement} says what goes where, and a {@link
 * dev.lull.controllers.fleet.api.OverridePolicy} how it differs between members.
 *
 * <p>The records fill in the schema's defaults themselves, so a manifest read from a file equals
 * the one that the server would return. Enum constants are spelled as in a manifest.
 *
 * <p>Users rely on the CRDs, which {@link dev.lull.controllers.fleet.api.FleetCrds} gives. The
 * other types are internal: they are public only because Java forces it, and any release may change
 * them.
 */
@NullMarked
package dev.lull.controllers.fleet.api;

import org.jspecify.annotations.NullMarked;
