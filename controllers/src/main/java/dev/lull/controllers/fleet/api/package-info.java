/**
 * The kinds of {@code fleet.lull.dev/v1} as records. This package belongs to the agent and is no
 * API: the CRDs are what users rely on.
 *
 * <p>{@link dev.lull.controllers.fleet.api.MemberCluster} joins a cluster. A {@link
 * dev.lull.controllers.fleet.api.Placement} says what goes where, and a {@link
 * dev.lull.controllers.fleet.api.OverridePolicy} how it differs between members.
 *
 * <p>The records fill in the schema's defaults themselves, so a manifest read from a file equals
 * the one that the server would return. Enum constants are spelled as in a manifest.
 */
@NullMarked
package dev.lull.controllers.fleet.api;

import org.jspecify.annotations.NullMarked;
