/**
 * What a server serves, and which parts of that are in doubt.
 *
 * <p>An {@link dev.lull.discovery.ApiCatalog} is one cluster's list of {@link
 * dev.lull.discovery.ApiGroupVersion group-versions}. Each is current or stale on its own, and a
 * stale one keeps its last good {@link dev.lull.discovery.ApiResource resources}. A {@link
 * dev.lull.discovery.DiscoverySource} fetches the same from a server that is no cluster.
 */
@NullMarked
package dev.lull.discovery;

import org.jspecify.annotations.NullMarked;
